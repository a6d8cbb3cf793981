"""A program that uses most of release 1.0.0's library. It is run on that release's own code.

Usage: program_of_1_0.py SERVER PLAYER RACE, where the player and the race are of a later release.
"""

import asyncio
import sys

import samedeal_client as sd
from samedeal_protocol.games import get_game
from samedeal_protocol.verify import verify


def briefly(race):
    strategy = get_game(race.game).player("hard")
    return race.play(lambda board: strategy(board) if race.seq < 20 else None)


async def main(server, later_player, later_race):
    assert not hasattr(sd.Client, "join_event"), "this isn't release 1.0.0"
    async with (
        sd.connect(server, name="Ada") as ada,
        sd.connect(server, name="Bo") as bo,
        sd.connect(server, anonymous=True) as reader,
    ):
        races = await asyncio.gather(ada.queue("bobby"), bo.queue("bobby"))
        assert races[0].id in [listed.race for listed in (await reader.list_races()).races]
        watched = await reader.watch(races[0].id)
        end, _ = await asyncio.gather(*map(briefly, races))
        assert end.rated and (await watched.result()).standings == end.standings
        verify(await reader.replay(end.race))

        rematches = await asyncio.gather(ada.rematch(races[0]), bo.rematch(races[1]))
        await asyncio.gather(*map(briefly, rematches))

        room = await ada.create_room("blondes_and_brunettes", open_table=True)
        await bo.join_room(room.code)
        races = await asyncio.gather(ada.next_race(), bo.next_race())
        watched = await reader.watch(races[0].id)
        await asyncio.gather(*map(briefly, races))
        await watched.result()
        assert watched.boards[ada.player.id].piles == races[0].board.piles
        await asyncio.gather(ada.leave_room(), bo.leave_room())

        verify(await reader.replay((await briefly(await ada.race_house("bobby", "easy"))).race))
        await briefly(await ada.race_ghost(end.race, bo.player.id))
        assert (await briefly(await ada.daily("bobby"))).daily.streak == 1
        practice = await ada.practice("bobby", seed="old")
        await practice.move("draw")
        await practice.undo()
        assert await practice.hint() in practice.board.legal
        await practice.stop()

        for board in "rating", "daily", "season":
            entries = (await reader.leaderboard("bobby", board)).entries
            assert ada.player.id in [entry.player.id for entry in entries]
        assert (await reader.profile(ada.player.id)).total >= 6
        assert (await reader.profile(later_player)).races[0].race == later_race
        assert (await reader.replay(later_race)).game == "klondike"


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
