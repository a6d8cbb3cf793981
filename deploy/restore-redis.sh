#!/bin/sh
# Makes a snapshot, or a backup by samedeal-admin, the data of a STOPPED Redis that has `appendonly yes`:
#   restore-redis.sh REDIS_DIR < backup
# Copying it to dump.rdb is not enough: such a Redis ignores that file, and starts empty.
# REDIS_SERVER names the program that will serve the data, if it isn't the first on PATH.
set -eu
server=${REDIS_SERVER:-$(command -v redis-server || command -v valkey-server || true)}
refuse() {
    echo "$1 Nothing was changed." >&2
    exit 1
}
[ -n "$server" ] || refuse "Found no redis-server or valkey-server to try the snapshot on: set REDIS_SERVER."
cd "${1:?usage: restore-redis.sh REDIS_DIR < backup}"
umask 077

staged=$(mktemp -d restoring.XXXXXX)
trial=
trap '[ -z "$trial" ] || kill "$trial" 2> /dev/null || true; rm -rf "$staged"' EXIT
trap 'exit 1' HUP INT TERM
mkdir "$staged/appendonlydir"
base=$staged/appendonlydir/appendonly.aof.1.base.rdb
cat > "$staged/given"
parts=$(tar -tf "$staged/given" 2> /dev/null) || parts=
if snapshot=$(echo "$parts" | grep -E '(^|/)redis\.rdb$'); then
    tar -xOf "$staged/given" "$snapshot" > "$base" 2> /dev/null || refuse "That backup is damaged or cut short."
else
    mv "$staged/given" "$base"
fi
case $(head -c 5 "$base" | tr -cd A-Z) in
REDIS | VALKE) ;;
*) refuse "That is not a whole backup or snapshot." ;;
esac
echo "file appendonly.aof.1.base.rdb seq 1 type b" > "$staged/appendonlydir/appendonly.aof.manifest"

# The server itself tries it, since Valkey's checker passes snapshots that its server can't load.
: > "$staged/log"
"$server" --dir "$staged" --port 0 --unixsocket trial.sock --appendonly yes --save "" >> "$staged/log" 2>&1 &
trial=$!
until grep -qi "ready to accept connections" "$staged/log"; do
    kill -0 "$trial" 2> /dev/null || refuse "That is not a whole snapshot that $server can read."
    sleep 0.1
done
kill "$trial"
wait "$trial" || true
trial=
chown -R "$(ls -nd . | awk '{ print $3 ":" $4 }')" "$staged"

if [ -e appendonlydir ]; then
    replaced=$(mktemp -d replaced.XXXXXX)
    mv appendonlydir "$replaced"
    echo "The data that this replaces is kept in $PWD/$replaced."
fi
mv "$staged/appendonlydir" appendonlydir
case $parts in
*archive.sqlite*) echo "The backup's finished races are in its archive.sqlite: see samedeal-admin copy-archive." ;;
esac
echo "Restored. Start Redis, then the nodes."
