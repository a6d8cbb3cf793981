"""Going on without an archive, or without old races."""

from samedeal_protocol.messages import ErrorCode
from samedeal_server.days import DAY_MS
from samedeal_server.refusals import Refusal
from samedeal_server.storage.archive.shapes import Mark
from samedeal_server.storage.store import Store


async def check_archive(store: Store, keep_days: int) -> None:
    """Raises `StartupError` if a node started like this would hide the store's finished races."""
    mark = await store.fetch(Mark, "storage.archive.read_mark")
    store.archive.check_is_there(mark)
    if mark.name and store.archive.location is None:
        # No node ever reached that archive, so Redis has everything.
        await forget_archive(store, keep_days, unless_used=True)


async def forget_archive(store: Store, keep_days: int, unless_used: bool = False) -> None:
    """The next archive that a node reaches becomes the store's, with whatever it holds."""
    args = {"keep_s": str(keep_days * 86400), "unless_used": unless_used}
    while (await store.call("archiving.queue.forget_archive", **args))["more"]:
        pass


async def forget_races(store: Store, older_than_days: int) -> int:
    """Delete old replays from a store that has no archive. Returns how many."""
    if (mark := await store.fetch(Mark, "storage.archive.read_mark")).name:
        message = f"Races leave this Redis by themselves once the archive {mark.name} has them."
        raise Refusal(ErrorCode.NOT_ALLOWED, message)
    before = await store.exact_now() - older_than_days * DAY_MS
    steps = store.scan("archiving.queue.forget_races", before=before)
    return sum([step["count"] async for step in steps])
