"""Whole races, from the queue to the result."""

import asyncio
import json
import re

import pytest

from samedeal_protocol.games import GAMES, Run, commitment, get_game
from tests.rig.races import (
    FIRST_GAMES,
    in_room,
    ranked,
    secret_line,
    secret_seed,
    verified,
    winnable,
)

first_games = pytest.mark.parametrize("game", FIRST_GAMES)


def results(end):
    return [(s["player"]["id"], s["place"], s["outcome"]) for s in end["standings"]]


@first_games
async def test_a_clear_wins_and_ends_the_other_run(server, redis, join, game):
    ada, bo = await join(server, name="Ada"), await join(server, name="Bo")
    start = await ranked(ada, bo, game)
    assert ada.board == bo.board
    assert start["mode"] == "ranked" and not start["chosen_seed"]
    assert start["ends_at"] - start["starts_at"] == {"bobby": 300_000}.get(game, 600_000)

    await bo.play_to(3)
    await ada.play(secret_line(redis, ada.race))

    end = await ada.result()
    assert end == await bo.result()
    assert results(end) == [(ada.id, 1, "cleared"), (bo.id, 2, "beaten")]
    assert end["rated"] and commitment(game, end["seed"]) == start["commitment"]
    assert [frame["type"] for frame in ada.frames[-4:]] == ["moved", *["progress"] * 2, "race_end"]
    seen = [f["score"] for f in bo.frames if f["type"] == "progress" and f["player"] == ada.id]
    assert seen == sorted(seen) and len(seen) > 2 and seen[-1] == GAMES[game].cards
    record = await verified(bo, ada.race)
    assert [len(run.moves) for run in record.runs] == [ada.board["seq"], bo.board["seq"]]


@first_games
async def test_when_the_clock_runs_out_the_higher_score_wins(shared_server, join, game):
    ada, bo = await join(shared_server), await join(shared_server)
    seed, line = winnable(game)
    await in_room(ada, bo, game=game, time_limit_s=5, seed=seed)
    await bo.play(line[:30])

    end = await ada.result()
    assert results(end) == [(bo.id, 1, "timeout"), (ada.id, 2, "timeout")]
    assert (end["seed"], end["rated"]) == (seed, False)
    late = await bo.refused("run_over", "move", race=bo.race, seq=31, move=line[30])
    assert (late["race"], late["seq"]) == (bo.race, 30)
    assert (await verified(ada, ada.race)).solution is None


async def test_equal_scores_go_by_time_and_equal_runs_share_a_place(shared_server, join):
    players = first, second, idle, idle_too = [await join(shared_server) for _ in range(4)]
    seed, line = winnable("bobby")
    await in_room(*players, seed=seed)
    await first.play(line[:20])
    await second.play(line[:20])
    for player in players:
        await player.stop()

    places = {id: place for id, place, _ in results(await first.result())}
    assert places == {first.id: 1, second.id: 2, idle.id: 3, idle_too.id: 3}


async def test_with_three_seats_a_clear_leaves_the_others_playing(shared_server, join):
    players = ada, bo, cy = [await join(shared_server) for _ in range(3)]
    seed, line = winnable("bobby")
    await in_room(*players, seed=seed)
    await ada.play(line)
    await bo.play(line)
    await cy.move("draw")
    await cy.stop()
    assert [outcome for *_, outcome in results(await ada.result())] == [
        "cleared",
        "cleared",
        "stopped",
    ]


async def test_a_run_with_no_legal_move_is_stuck(shared_server, join):
    game = get_game("bobby")
    for seed in map(str, range(200)):
        run, strategy = Run(game, seed), game.player("easy")
        while not run.outcome and (move := strategy(run.view())):
            run.play(move)
        if run.outcome == "stuck":
            break
    ada = await join(shared_server)
    await ada.begin("practice", game="bobby", seed=seed)
    await ada.play(run.moves)
    assert results(await ada.result()) == [(ada.id, 1, "stuck")]


async def test_a_run_ends_at_5000_moves(shared_server, join):
    ada = await join(shared_server)
    await ada.begin("practice", game="bobby")
    for _ in range(50):
        await ada.play(["f1-f2", "f2-f1"] * 50)
    assert results(await ada.result()) == [(ada.id, 1, "move_limit")]
    await verified(ada, ada.race)


async def test_no_card_comes_before_the_start(start_server, redis, join):
    server = start_server(countdown=None)
    ada, bo = await join(server), await join(server)
    for player in ada, bo:
        await player.do("queue", game="bobby")
    start = await ada.expect("race_start")
    assert 0 < start["starts_at"] - redis.now() <= 3000

    early = await ada.refused("not_started", "move", race=ada.race, seq=1, move="draw")
    assert (early["race"], early["seq"]) == (ada.race, 0)
    await ada.refused("not_started", "sync", race=ada.race)
    await ada.refused("not_started", "stop", race=ada.race)
    ada = await join(server, token=ada.token)
    await ada.expect("board", seq=0)
    assert redis.now() >= start["starts_at"]


@first_games
async def test_no_frame_holds_a_stock_card_or_the_seed_before_its_time(
    server, redis, join, wire, game
):
    ada, bo, watcher = await join(server), await join(server), await wire(server)
    race = (await ranked(ada, bo, game))["race"]
    seed = secret_seed(redis, race)
    await watcher.do("watch", race=race)
    await ada.play(secret_line(redis, race)[:60])
    await bo.play(["draw"] * 3)
    returned = await join(server, token=bo.token)
    await returned.dealt()
    for client in returned, watcher:
        await client.do("list_races")
        await client.do("get_profile", player=ada.id)
        await client.refused("not_revealed", "get_replay", race=race)
    await returned.do("sync", race=race)
    await returned.refused("not_revealed", "race_ghost", race=race)
    await returned.ask("move", race=race, seq=4, move="f2-f1")
    await ada.stop()
    await watcher.expect("progress", player=ada.id, outcome="stopped")

    def cards_in(frames):
        return set(re.findall(r"\b[A2-9TJQK][CDHS]\b", json.dumps(frames)))

    def turned_up(moves):
        run, seen = Run(get_game(game), seed), set()
        for move in None, *moves:
            if move:
                run.play(move)
            seen |= cards_in(run.board.piles)
        return seen

    assert cards_in(watcher.frames) == set()
    assert cards_in(bo.frames + returned.frames) == turned_up(["draw"] * 3)
    assert cards_in(ada.frames) == turned_up(secret_line(redis, race)[:60])
    everything = json.dumps([client.frames for client in (ada, bo, returned, watcher)])
    assert seed not in everything + server.log() + server.get("/metrics")[1]


async def test_both_players_moving_in_the_same_instant_are_acknowledged(shared_server, join):
    players = await join(shared_server), await join(shared_server)
    await in_room(*players)
    for seq in range(1, 30):
        answers = await asyncio.gather(*(player.move("draw") for player in players))
        assert [answer["seq"] for answer in answers] == [seq, seq]


async def test_a_player_may_start_again_while_the_old_race_finishes(shared_server, join):
    ada, bo = await join(shared_server), await join(shared_server)
    await in_room(ada, bo)
    old = ada.race
    await ada.refused("busy", "practice", game="bobby")
    await ada.stop()
    await ada.begin("practice", game="bobby")
    assert (await ada.do("sync", race=old))["type"] == "board"
    await bo.stop()
    await ada.result(old)
    await ada.move("draw")
    assert (await ada.do("sync", race=old))["type"] == "race_end"


async def test_starting_anything_else_ends_a_practice(shared_server, join):
    ada = await join(shared_server)
    start = await ada.begin("practice", game="bobby")
    assert start["ends_at"] - start["starts_at"] == 3_600_000
    await ada.do("create_room", game="bobby")
    assert results(await ada.result()) == [(ada.id, 1, "stopped")]
