"""House opponents and recorded runs."""

import pytest

from samedeal_protocol.games import GAMES, LEVELS, Run, get_game, house_run
from tests.features.results import beat, outcomes, rating_of, sent, standing
from tests.rig.races import in_room, secret_line, secret_seed, verified, winnable
from tests.rig.waiting import eventually

BOBBY = get_game("bobby")


def ghost_in(start):
    (ghost,) = (player for player in start["players"] if player.get("ghost"))
    return ghost


async def recorded(club, player, moves, pause_s=0):
    """A practice run that pauses before its last move, and its record."""
    await player.begin("practice", game="bobby", seed=winnable("bobby")[0])
    await player.play(moves[:-1])
    if pause_s:
        club.redis.advance(pause_s)
    await player.play(moves[-1:])
    await player.ask("stop", race=player.race)
    await player.result()
    return await verified(player, player.race)


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("game", GAMES)
async def test_a_house_opponent_is_labelled_and_unrated(shared_server, join, game, level):
    ada = await join(shared_server)
    start = await ada.begin("race_house", game=game, level=level)
    house = {"id": f"house-{level}", "name": f"House ({level})", "bot": True, "ghost": "house"}
    assert (start["mode"], start["players"]) == ("house", [ada.player, house])
    await ada.move("draw")
    await ada.stop()

    end = await ada.result()
    assert not end["rated"] and (await rating_of(ada, ada, game))["races"] == 0
    record = await verified(ada, ada.race)
    (run,) = (run for run in record.runs if run.player.ghost)
    assert (run.moves, run.times_ms) == house_run(get_game(game), record.seed, level)
    assert record.solution
    assert (await ada.do("get_profile"))["races"][0]["opponent"] == house
    await ada.refused("not_found", "get_profile", player=house["id"])


async def test_one_who_comes_back_finds_the_house_where_its_pace_puts_it(club, join):
    ada = await join(club)
    start = await ada.begin("race_house", game="bobby", level="hard")
    seed = secret_seed(club.redis, ada.race)
    moves, times_ms = house_run(BOBBY, seed, "hard")

    def score_at(now):
        made = sum(ms <= now - start["starts_at"] for ms in times_ms)
        return Run(BOBBY, seed, moves[:made]).score

    club.redis.advance(40)
    back = await join(club, token=ada.token)
    assert (await back.dealt())["players"] == start["players"]
    shown = (await back.expect("progress", player="house-hard"))["score"]
    listed = (await back.do("list_races"))["races"][0]["scores"]["house-hard"]
    assert (
        1 < score_at(start["starts_at"] + 35_000) <= shown <= listed <= score_at(club.redis.now())
    )


async def test_a_ghost_scores_at_its_recorded_pace(club, join, wire):
    line = winnable("bobby")[1]
    third = next(n for n in range(99) if Run(BOBBY, winnable("bobby")[0], line[:n]).score == 3)
    record = await recorded(club, await join(club, name="Ada"), line[:third], pause_s=1)
    bo, watcher = await join(club), await wire(club)
    start = await bo.begin("race_ghost", race=record.race)
    await watcher.do("watch", race=bo.race)
    ghost = ghost_in(start)
    assert (start["mode"], ghost["name"], ghost["ghost"]) == ("ghost", "Ada", "run")
    assert start["chosen_seed"] and start["commitment"] == record.commitment

    await bo.expect("progress", player=ghost["id"], score=3, outcome="stopped")
    # The node's copy of the clock is good to a few milliseconds.
    assert club.redis.now() - start["starts_at"] >= record.runs[0].time_ms - 20
    await watcher.expect("progress", player=ghost["id"], score=3, outcome="stopped")
    await bo.play_to(4)
    await bo.stop()
    assert outcomes(await bo.result()) == [(bo.id, "stopped"), (ghost["id"], "stopped")]


async def test_a_ghosts_clear_beats_you(club, join):
    line = winnable("bobby")[1]
    record = await recorded(club, await join(club), line, pause_s=100)
    bo = await join(club)
    ghost = ghost_in(await bo.begin("race_ghost", race=record.race))
    await bo.play(line[:-1])
    club.redis.advance(record.runs[0].time_ms / 1000)

    await bo.refused("run_over", "move", race=bo.race, seq=len(line), move=line[-1])
    end = await bo.result()
    assert outcomes(end) == [(ghost["id"], "cleared"), (bo.id, "beaten")] and not end["rated"]
    assert end["standings"][0]["time_ms"] == record.runs[0].time_ms
    await verified(bo, bo.race)


async def test_your_clear_beats_your_own_ghost(club, join):
    ada, line = await join(club), winnable("bobby")[1]
    record = await recorded(club, ada, line, pause_s=100)
    ghost = ghost_in(await ada.begin("race_ghost", race=record.race))
    assert ghost["id"] != ada.id
    await ada.refused("not_allowed", "undo", race=ada.race, seq=1)
    await ada.play(line)

    assert outcomes(await ada.result()) == [(ada.id, "cleared"), (ghost["id"], "beaten")]
    assert len((await verified(ada, ada.race)).runs[1].moves) < len(line)
    assert (await ada.do("get_profile"))["total"] == 2


async def test_any_run_of_a_race_can_be_the_ghost_and_the_winners_is_the_default(club, join):
    ada, bo, cy = [await join(club) for _ in range(3)]
    source = await beat(ada, bo)
    for ask, original in ({}, ada), ({"player": bo.id}, bo):
        start = await cy.begin("race_ghost", race=source["race"], **ask)
        assert ghost_in(start)["name"] == original.player["name"] and not start["chosen_seed"]
        await cy.stop()
        (ghost,) = (s for s in (await cy.result())["standings"] if s["player"].get("ghost"))
        assert ghost["score"] == standing(source, original)["score"] and "rating" not in ghost
        assert (await verified(cy, cy.race)).solution
    assert (await ada.do("get_profile"))["total"] == 1
    await cy.refused("not_found", "race_ghost", race=source["race"], player=cy.id)
    await cy.refused("not_found", "race_ghost", race="nothing")


async def test_a_ghost_race_has_its_sources_clock_and_can_be_raced_in_turn(shared_server, join):
    ada, bo = await join(shared_server), await join(shared_server)
    await in_room(ada, bo, time_limit_s=77)
    await ada.play_to(3)
    for player in ada, bo:
        await player.stop()
    await bo.result()
    ghosts = []
    for _ in range(2):
        start = await bo.begin("race_ghost", race=bo.race)
        assert start["ends_at"] - start["starts_at"] == 77_000
        ghosts.append(ghost_in(start))
        await bo.stop()
        await bo.result()
        await verified(bo, bo.race)
    assert ghosts[0] == ghosts[1]


async def test_a_practice_with_undos_races_as_the_line_to_its_best_score(shared_server, join):
    ada, (seed, line) = await join(shared_server), winnable("bobby")
    await ada.begin("practice", game="bobby", seed=seed)
    for moves, undos in (line[:10], 4), (line[6:30], 25):
        await ada.play(moves)
        for _ in range(undos):
            await ada.do("undo", race=ada.race, seq=ada.board["seq"] + 1)
    await ada.stop()
    best = standing(await ada.result(), ada)

    await ada.begin("race_ghost", race=ada.race)
    await ada.stop()
    await ada.result()
    ghost = (await verified(ada, ada.race)).runs[0]
    assert (ghost.moves, ghost.score, ghost.time_ms) == (line[:30], best["score"], best["time_ms"])


async def test_leaving_a_house_race_is_absence_and_its_clock_runs_out(club, join):
    ada, bo = await join(club), await join(club)
    for player in ada, bo:
        await player.begin("race_house", game="bobby", level="easy")
    await bo.play(secret_line(club.redis, bo.race)[:-1])
    ada.cut()
    await eventually(lambda: not club.redis.db.hexists(f"sd:player:{ada.id}", "conn"))
    club.redis.advance(61)
    await eventually(lambda: club.redis.db.hexists(f"sd:race:{ada.race}", "result"))
    assert (await verified(bo, ada.race)).runs[1].outcome == "absent"
    assert not sent(bo, "race_end")

    club.redis.advance(240)
    assert standing(await bo.result(), bo)["outcome"] in ("timeout", "beaten")
    await verified(bo, bo.race)


async def test_an_unknown_level_or_a_busy_player_is_refused(shared_server, join):
    ada = await join(shared_server)
    refusal = await ada.refused("bad_message", "race_house", game="bobby", level="grandmaster")
    assert "easy, medium, hard" in refusal["message"]
    await ada.begin("race_house", game="bobby", level="easy")
    await ada.refused("busy", "race_house", game="bobby", level="easy")
