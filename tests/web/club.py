"""A store with one of everything that the API serves."""

from types import SimpleNamespace

from tests.events.evening import event_when, organise, play
from tests.features.results import daily_run


async def evening(server, redis, join):
    """Ada beats =Bo at the daily, and in an event of Klondike."""
    ada, bo = await join(server, name="Ada"), await join(server, name="=Bo")
    await daily_run(ada, 4)
    await bo.begin("daily", game="bobby")
    await bo.stop()
    sealed = (await bo.result())["race"]
    event = await organise(ada, ada, bo, games=["klondike"], rounds=1, series="Winter")
    await ada.do("start_event", event=event)
    for player, moves in (ada, 60), (bo, 0):
        await player.dealt()
        await play(redis, player, moves)
    code = (await event_when(ada, event, state="finished"))["code"]
    return SimpleNamespace(ada=ada, bo=bo, event=event, code=code, race=ada.race, sealed=sealed)
