#!/bin/sh
# Makes a snapshot the data of a STOPPED Redis that has `appendonly yes`:
#   restore-redis.sh REDIS_DIR < backup.rdb
# Copying it to dump.rdb is not enough: such a Redis ignores that file, and starts empty.
set -eu
cd "${1:?usage: restore-redis.sh REDIS_DIR < backup.rdb}"
umask 077

staged=$(mktemp -d restoring.XXXXXX)
trap 'rm -rf "$staged"' EXIT
cat > "$staged/appendonly.aof.1.base.rdb"
if ! redis-check-rdb "$staged/appendonly.aof.1.base.rdb" > /dev/null; then
    echo "That is not a whole snapshot that this Redis can read. Nothing was changed." >&2
    exit 1
fi
echo "file appendonly.aof.1.base.rdb seq 1 type b" > "$staged/appendonly.aof.manifest"
chown -R "$(ls -nd . | awk '{ print $3 ":" $4 }')" "$staged"

if [ -e appendonlydir ]; then
    replaced=$(mktemp -d replaced.XXXXXX)
    mv appendonlydir "$replaced"
    echo "The data that this replaces is kept in $PWD/$replaced."
fi
mv "$staged" appendonlydir
echo "Restored. Start Redis, then the nodes."
