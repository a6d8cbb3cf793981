"""Listing and watching races."""

from tests.features.results import sent
from tests.rig.races import in_room, ranked, secret_line, winnable

TABLE = "seq", "piles", "stock", "redeals", "base", "score"


def table(board):
    return [board[name] for name in TABLE]


async def test_anyone_can_list_the_public_races_newest_first(club, join, wire):
    ada, bo, cy, host, guest, alone, daily = [await join(club) for _ in range(7)]
    await ranked(ada, bo)
    await ada.play_to(3)
    await cy.begin("race_house", game="blondes_and_brunettes", level="easy")
    await in_room(host, guest, open_table=True)
    await alone.begin("practice", game="bobby")
    await daily.begin("daily", game="bobby")

    stranger = await wire(club)

    async def listed(**ask):
        found = await stranger.do("list_races", **ask)
        return found["total"], [race["race"] for race in found["races"]]

    assert await listed() == (2, [cy.race, ada.race])
    assert await listed(limit=1) == (2, [cy.race])
    (race,) = (await stranger.do("list_races", game="bobby"))["races"]
    assert race.pop("scores") == {ada.id: 3, bo.id: 1}
    deadlines = {"first_move_by": race["starts_at"] + 30_000, "reconnect_ms": 60_000}
    assert race | {"type": "race_start", **deadlines} == ada.start
    for player in ada, bo:
        await player.stop()
    assert await listed() == (1, [cy.race])
    assert await listed(game="bobby") == (0, [])
    await stranger.refused("bad_message", "list_races", game="chess")


async def test_a_watcher_gets_live_scores_and_the_boards_once_every_run_has_ended(club, join, wire):
    ada, bo, watcher = await join(club), await join(club), await wire(club)
    await ranked(ada, bo)
    await ada.play_to(2)
    watching = await watcher.do("watch", race=ada.race)
    assert watching["players"] == ada.start["players"] and not watching["open_table"]
    await watcher.expect("progress", player=ada.id, score=2)
    await watcher.expect("progress", player=bo.id, score=1)
    await ada.play_to(4)
    await watcher.expect("progress", player=ada.id, score=4, outcome=None)
    await ada.stop()
    await watcher.expect("progress", player=ada.id, outcome="stopped")
    await watcher.do("ping")
    assert {frame["type"] for frame in watcher.frames} == {"watching", "progress", "pong"}

    await bo.play(secret_line(club.redis, bo.race))
    assert await watcher.result(ada.race) == await ada.result()
    boards = {board["player"]: table(board) for board in sent(watcher, "watch_board")}
    assert boards == {player.id: table(player.board) for player in (ada, bo)}

    latecomer = await wire(club)
    await latecomer.do("watch", race=ada.race)
    await latecomer.result(ada.race)
    assert sent(latecomer, "watch_board") == sent(watcher, "watch_board")


async def test_a_watcher_has_no_seat(shared_server, join):
    ada, bo, watcher = [await join(shared_server) for _ in range(3)]
    await in_room(ada, bo)
    await watcher.do("watch", race=ada.race)
    for request in "sync", "stop", "get_hint", "move":
        await watcher.refused("not_found", request, race=ada.race, seq=1, move="draw")
    await ada.play_to(2)
    await watcher.expect("progress", player=ada.id, score=2)


async def test_a_room_is_watched_by_its_code_from_race_to_race(shared_server, join, wire):
    ada, bo, watcher = (
        await join(shared_server),
        await join(shared_server),
        await wire(shared_server),
    )
    code = (await ada.do("create_room", game="bobby"))["code"]
    room = await watcher.do("watch_room", code=f"{code[:3]}-{code[3:]}".lower())
    assert (room["code"], room["players"]) == (code, [ada.player])
    await bo.do("join_room", code=code)
    await watcher.expect("watching_room", players=[ada.player, bo.player])

    for round in range(3):
        if round:
            await ada.do("start_room")
        for player in ada, bo:
            await player.dealt()
        await watcher.expect("watching", race=ada.race)
        await bo.play_to(2)
        await watcher.expect("progress", race=ada.race, player=bo.id, score=2)
        assert len(sent(watcher, "watch_board")) == 2 * round
        for player in ada, bo:
            await player.stop()
        assert await watcher.result(ada.race) == await ada.result()
    for player in ada, bo:
        await player.do("leave_room")
    await watcher.expect("room_closed", code=code)
    await watcher.refused("not_found", "watch_room", code=code)


async def test_an_open_table_shows_the_boards_live_and_its_players_are_told(
    shared_server, join, wire
):
    ada, bo, watcher = (
        await join(shared_server),
        await join(shared_server),
        await wire(shared_server),
    )
    seed, line = winnable("blondes_and_brunettes")
    code = await in_room(ada, bo, game="blondes_and_brunettes", seed=seed, open_table=True)
    assert all(frame["open_table"] for frame in (*sent(bo, "room"), bo.start))
    await ada.play(line[:5])

    assert (await watcher.do("watch_room", code=code))["open_table"]
    assert table(await watcher.expect("watch_board", player=bo.id)) == table(bo.board)
    for move in line[5:15]:
        await ada.move(move)
        shown = await watcher.expect("watch_board", player=ada.id, seq=ada.board["seq"])
        assert table(shown) == table(ada.board)
    assert seed not in str(watcher.frames) and not sent(bo, "watch_board")


async def test_an_open_table_shows_no_card_during_the_countdown(start_server, join, wire):
    server = start_server(countdown=60)
    ada, bo, watcher = await join(server), await join(server), await wire(server)
    code = (await ada.do("create_room", game="bobby", open_table=True))["code"]
    await watcher.do("watch_room", code=code)
    await bo.do("join_room", code=code)
    await watcher.expect("watching")
    await watcher.do("ping")
    assert not sent(watcher, "watch_board")


async def test_watching_another_race_or_nothing_ends_the_watch(shared_server, join, wire):
    ada, bo, watcher = (
        await join(shared_server),
        await join(shared_server),
        await wire(shared_server),
    )
    for player in ada, bo:
        await player.begin("practice", game="bobby")
        await watcher.do("watch", race=player.race)
    await watcher.refused("not_found", "watch", race="nothing")
    for player in ada, bo:
        await player.play_to(2)
    await watcher.expect("progress", player=bo.id, score=2)
    await watcher.do("unwatch")
    await bo.play_to(3)
    await watcher.do("ping")
    rises = [(frame["player"], frame["score"]) for frame in sent(watcher, "progress")]
    assert rises == [(ada.id, 1), (bo.id, 1), (bo.id, 2)]
