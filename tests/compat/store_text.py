"""A store as the commands that rebuild it, which `redis-cli < store.txt` runs on any Redis."""

import json
import re
import subprocess
from itertools import chain

from samedeal_protocol.games import GAMES
from samedeal_server.storage.embedded.binary import find_redis
from tests.spec.pages import ROOT

# So that no key expires while a test reads the store back.
_SHORTEST_LIFE_MS = 60_000
_WORD = re.compile(r'"(?:[^"\\]|\\.)*"')
_PLACEHOLDERS = {"POOL": "[^:]+:(?:humans|bots)", "BOARD": ".+", "GAME": f"(?:{'|'.join(GAMES)})"}


def dump(db):
    """Lifetimes are kept as time left, so the text doesn't age."""
    lines = []
    for key in sorted(db.scan_iter()):
        commands = _rebuild(db, key)
        if (left_ms := db.pttl(key)) > 0:
            commands.append(("PEXPIRE", max(left_ms, _SHORTEST_LIFE_MS)))
        lines += [" ".join([name, *map(_quote, [key, *rest])]) for name, *rest in commands]
    return "\n".join(lines) + "\n"


def _rebuild(db, key):
    match db.type(key):
        case "string":
            return [("SET", db.get(key))]
        case "hash":
            return [("HSET", *pair) for pair in sorted(db.hgetall(key).items())]
        case "list":
            return [("RPUSH", item) for item in db.lrange(key, 0, -1)]
        case "set":
            return [("SADD", member) for member in sorted(db.smembers(key))]
        case "zset":
            members = db.zrange(key, 0, -1, withscores=True)
            return [("ZADD", f"{score:.17g}", member) for member, score in members]
        case "stream":
            groups = db.xinfo_groups(key)
            entries = [("XADD", id, *chain(*fields.items())) for id, fields in db.xrange(key)]
            # Each group gets its entries again, which it must take in its stride.
            return entries + [("XGROUP CREATE", group["name"], 0, "MKSTREAM") for group in groups]
        case "none":
            # It has expired since it was listed.
            return []
        case other:
            raise ValueError(f"{key} is a {other}, which can't be dumped yet.")


def _quote(value):
    # Without control characters, JSON's quoting is also redis-cli's.
    assert not re.search(r"[\x00-\x1f]", str(value)), value
    return json.dumps(str(value), ensure_ascii=False)


def load(redis, file):
    command = [find_redis().with_name("redis-cli"), "-h", "127.0.0.1", "-p", str(redis.port)]
    replies = subprocess.run(command, input=file.read_bytes(), capture_output=True, check=True)
    assert re.fullmatch(rb"((OK|[\d-]+)\n)+", replies.stdout), replies


def keys(file):
    lines = file.read_text("utf-8").split("\n")[:-1]
    return {json.loads(_WORD.search(line)[0]) for line in lines}


def kinds_of_key():
    """A pattern for each kind of key that the store documents, such as `sd:race:RACE`."""
    listing = "".join(file.read_text("utf-8") for file in sorted((ROOT / "server").rglob("*.lua")))
    return {
        kind: re.compile(re.sub(r"[A-Z]\w+", lambda m: _PLACEHOLDERS.get(m[0], "[^:]+"), kind))
        for kind in re.findall(r"^-- (sd:\S+) ", listing, re.MULTILINE)
    }
