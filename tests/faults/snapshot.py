"""Everything in Redis, as plain values, with the archive's races under the keys that they had."""

import base64
import json
import zlib
from dataclasses import dataclass

import psycopg

from samedeal_protocol.messages import Record


@dataclass
class Snapshot:
    values: dict
    in_redis: set
    expiring: set

    @classmethod
    def take(cls, db, archive_url):
        keys = db.keys("sd:*")
        reads = {
            "string": lambda pipe, key: pipe.get(key),
            "hash": lambda pipe, key: pipe.hgetall(key),
            "list": lambda pipe, key: pipe.lrange(key, 0, -1),
            "zset": lambda pipe, key: pipe.zrange(key, 0, -1, withscores=True),
            "set": lambda pipe, key: pipe.smembers(key),
            "stream": lambda pipe, key: pipe.xrange(key),
            # It has expired since it was listed.
            "none": lambda pipe, key: pipe.get(key),
        }
        pipe = db.pipeline(transaction=False)
        for key in keys:
            pipe.type(key).ttl(key)
        replies = pipe.execute()
        kinds, lives = replies[0::2], replies[1::2]
        for key, kind in zip(keys, kinds, strict=True):
            reads[kind](pipe, key)
        values = {
            key: dict(value) if kind == "zset" else value
            for key, kind, value in zip(keys, kinds, pipe.execute(), strict=True)
            if value
        }
        expiring = {key for key, life in zip(keys, lives, strict=True) if life != -1}
        return cls(_archived(archive_url) | values, set(values), expiring)

    def under(self, kind):
        """The keys of one kind, by the rest of their names."""
        prefix = f"sd:{kind}:"
        return {
            key.removeprefix(prefix): value
            for key, value in self.values.items()
            if key.startswith(prefix)
        }

    def records(self):
        return {
            race: Record.model_validate_json(zlib.decompress(base64.b64decode(fields["record"])))
            for race, fields in self.under("race").items()
            if "record" in fields
        }


def _archived(archive_url):
    with psycopg.connect(archive_url) as archive:
        rows = archive.execute("SELECT race, record, fields FROM races").fetchall()
    return {
        f"sd:race:{race}": json.loads(zlib.decompress(fields))
        | {"record": base64.b64encode(record)}
        for race, record, fields in rows
    }
