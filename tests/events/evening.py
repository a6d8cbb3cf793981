"""Short ways through an event."""

from tests.rig.races import secret_line
from tests.rig.waiting import eventually


async def organise(organiser, *players, format="rounds", games=("bobby",), **terms):
    """Create an event that these players join, and return its id."""
    event = await organiser.do(
        "create_event", name="Club night", format=format, games=list(games), **terms
    )
    for player in players:
        await player.do("join_event", code=event["code"])
    return event["event"]


async def play(redis, player, moves):
    """Play so many moves of the winning line, and stop unless they clear."""
    line = secret_line(redis, player.race)
    await player.play(line[:moves])
    if moves < len(line):
        await player.stop()


async def event_when(reader, id, **fields):
    async def reached():
        event = await reader.do("get_event", event=id)
        return event if fields.items() <= event.items() else None

    return await eventually(reached, f"the event to have {fields}")


def points(event):
    return {line["player"]["id"]: line["points"] for line in event["standings"]}
