"""Looking at a node or the store from outside."""

import asyncio

from tests.rig.waiting import eventually


async def health_becomes(node, status):
    async def has_status():
        return (await asyncio.to_thread(node.get, "/healthz"))[0] == status

    await eventually(has_status, f"/healthz to say {status}")


def stored_moves(redis, wire):
    """The moves of an unsettled run."""
    return (redis.db.get(f"sd:log:{wire.race}:{wire.id}") or "").replace("@", " ").split()[0::2]


async def outcome(redis, wire):
    """How the run has ended, if it has, once every deadline that is due has been swept."""
    served_ms = redis.now() - int(redis.db.hget("sd:clock", "down") or 0)
    await eventually(lambda: not redis.db.zcount("sd:due:service", "-inf", served_ms), "a sweep")
    return redis.db.hget(f"sd:run:{wire.race}:{wire.id}", "outcome")


def outcomes(end):
    return {standing["player"]["id"]: standing["outcome"] for standing in end["standings"]}
