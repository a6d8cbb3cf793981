"""No frame, for a player, an opponent or a watcher, depends on a card that hasn't been seen."""

import asyncio
import re

from samedeal_protocol.games import GAMES
from tests.features import twin_server
from tests.rig.races import in_room
from tests.rig.server_process import ServerProcess

# What differs between any two races, whatever their cards. Twelve characters are a player's id.
INCIDENTAL = re.compile(
    r"ref|race|code|id|player|name|token|seed|commitment|now|[a-z0-9]{12}|.*_(at|by|ms)"
)
REFUSED = ["redeal", "t7-t1:2", "t7-t1:6", "t2-f1", "w-t1", "f1-w", "t3-t3"]


def essence(value):
    if isinstance(value, dict):
        return {key: essence(part) for key, part in value.items() if not INCIDENTAL.fullmatch(key)}
    return [essence(part) for part in value] if isinstance(value, list) else value


def heard(client):
    """Each different frame. Pushes that may be merged are left out, bar the boards waited for."""
    merged = ("progress", "room", "watch_board")
    kept = (
        frame
        for frame in client.frames
        if frame["type"] not in merged or "ref" in frame or frame.get("seq", 1) % 8 == 0
    )
    return {repr(essence(frame)) for frame in kept}


async def try_refused_moves(client):
    for move in set(REFUSED) - set(client.board["legal"]):
        await client.ask("move", race=client.race, seq=client.board["seq"] + 1, move=move)


async def all_heard(server, join, wire, game, seed):
    ada, bo, alone, watcher = *[await join(server) for _ in range(3)], await wire(server)
    await in_room(ada, bo, game=game.id, seed=seed, open_table=True)
    await watcher.do("watch", race=ada.race)
    await watcher.expect("watch_board", player=ada.id, seq=0)
    await alone.begin("practice", game=game.id, seed=seed)
    moves = twin_server.line(game)
    for start in range(0, len(moves), 8):
        for client in ada, alone:
            await client.play(moves[start : start + 8])
            await try_refused_moves(client)
        await alone.do("get_hint", race=alone.race)
        await watcher.expect("watch_board", player=ada.id, seq=start + 8)
    await alone.do("undo", race=alone.race, seq=len(moves) + 1)
    await ada.do("sync", race=ada.race)
    for client in ada, bo, alone:
        await client.stop()
    for client in ada, bo, alone:
        await client.result()
    await watcher.result(ada.race)
    return [heard(client) for client in (ada, bo, alone, watcher)]


async def test_shuffling_the_unseen_cards_changes_no_frame(monkeypatch, start_server, join, wire):
    monkeypatch.setattr(ServerProcess, "main", f"{twin_server.__name__}:serve")
    server = start_server()
    for game in GAMES.values():
        original, twin, other = await asyncio.gather(
            *(
                all_heard(server, join, wire, game, seed)
                for seed in (twin_server.ORIGINAL, twin_server.TWIN)
            ),
            first_board(server, join, game),
        )
        for in_twin, in_original in zip(twin, original, strict=True):
            assert in_twin ^ in_original == set()
        assert repr(essence(other)) not in original[2]


async def first_board(server, join, game):
    """Another deal's, to show that the comparison does see cards."""
    client = await join(server)
    await client.begin("practice", game=game.id, seed="another")
    return client.board
