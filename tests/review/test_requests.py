"""`get_analysis` on real nodes. A job is held up by suspending the process that has it."""

import pytest

import samedeal_client as sd
from samedeal_protocol.games import Run, get_game
from samedeal_server.analysis.cache import State
from samedeal_server.analysis.requests import MOST_AWAITED, MOST_QUEUED, NEW_ANALYSES
from tests.archive.moving import let_go
from tests.rig.races import in_room, secret_line, verified, winnable
from tests.rig.waiting import eventually

from .runs import finished

MADE = "samedeal_analyses_total"


async def test_an_analysis_is_made_once_for_all_nodes_and_holds_nothing_up(
    start_server, join, wire, suspend_analysis
):
    first, second = start_server(), start_server()
    process = await suspend_analysis(first)
    ada, visitor = await join(first), await wire(second)
    run, later, unwanted = await finished(ada), await finished(ada), await finished(ada)

    for ref in "one", "two":
        await ada.send("get_analysis", **run, ref=ref)
    await ada.expect("analysis_progress", **run, stage="queued", ahead=0)
    await ada.send("get_analysis", **later, ref="later")
    await ada.expect("analysis_progress", **later, ahead=1)
    await visitor.send("get_analysis", **run, ref="elsewhere")
    await visitor.expect("analysis_progress", **run)
    leaver = await wire(first)
    await leaver.send("get_analysis", **unwanted)
    await leaver.expect("analysis_progress", ahead=2)
    await leaver.close()
    await eventually(lambda: first.metric("samedeal_analyses_queued") == 2, "a job to be dropped")
    await ada.begin("race_house", game="bobby", level="easy")
    await ada.move("draw")

    process.resume()
    answers = [await ada.expect("analysis", ref=ref) for ref in ("one", "two")]
    answers += [await visitor.expect("analysis", ref="elsewhere")]
    answers += [await visitor.do("get_analysis", **run)]
    await ada.expect("analysis", ref="later", **later)
    assert all(answer | {"ref": "one"} == answers[0] for answer in answers)
    assert (first.metric(MADE), second.metric(MADE)) == (3, 0)
    seed, line = winnable("bobby")
    moves = line[: answers[0]["winnable_until"]] + answers[0]["line"]
    assert Run(get_game("bobby"), seed, moves).outcome == "cleared"


async def test_a_failed_job_fails_alone_and_a_dead_nodes_job_is_taken_over(
    start_server, redis, join, wire, suspend_analysis
):
    first, second = start_server(), start_server()
    process = await suspend_analysis(first)
    ada = await join(first)
    doomed, other = await finished(ada), await finished(ada)
    await ada.send("get_analysis", **doomed, ref="doomed")
    await ada.send("get_analysis", **other, ref="other")
    await ada.expect("analysis_progress", **other, ahead=1)
    await ada.do("get_profile")
    process.kill()
    await ada.expect("error", ref="doomed", code="analysis_failed")
    await ada.expect("analysis", ref="other")

    await suspend_analysis(first)
    await ada.send("get_analysis", **doomed)
    await eventually(lambda: redis.db.keys(f"sd:analysis:*:{doomed['race']}:0"), "the claim")
    visitor = await wire(second)
    await visitor.send("get_analysis", **doomed)
    await visitor.expect("analysis_progress")
    first.kill()
    await visitor.expect("analysis", **doomed)


async def test_new_work_is_limited_for_a_player_an_address_and_a_connection(
    start_server, join, wire, suspend_analysis
):
    maker, server = start_server(), start_server(no_rate_limits=False)
    process = await suspend_analysis(server)
    ada, bo = await join(maker), await join(server)
    runs = [await finished(ada) for _ in range(NEW_ANALYSES.per_address.burst + 10)]

    async def ask(client, run):
        await client.send("get_analysis", **run)
        return await client.expect()

    bo.unread.clear()
    for run in runs[: NEW_ANALYSES.per_player.burst]:
        assert (await ask(bo, run))["type"] == "analysis_progress"
    refusal = await bo.refused("rate_limited", "get_analysis", **runs[-1])
    assert "Too many analyses:" in refusal["message"] and refusal["retry_at"]
    for _ in range(MOST_AWAITED - NEW_ANALYSES.per_player.burst):
        assert (await ask(bo, runs[0]))["type"] == "analysis_progress"
    refusal = await bo.refused("rate_limited", "get_analysis", **runs[0])
    assert f"waiting for {MOST_AWAITED}" in refusal["message"]

    answers = [await ask(await wire(server), run) for run in runs[NEW_ANALYSES.per_player.burst :]]
    assert answers[0]["type"] == "analysis_progress"
    assert "from your address" in answers[-1]["message"]
    server.stop()
    assert not process.is_running() or process.status() == "zombie"


async def test_a_full_queue_refuses_new_work_and_play_goes_on(server, join, wire, suspend_analysis):
    await suspend_analysis(server)
    ada = await join(server)
    runs = [await finished(ada) for _ in range(MOST_QUEUED + 1)]
    for ahead, run in enumerate(runs[:-1]):
        if ahead % MOST_AWAITED == 0:
            visitor = await wire(server)
        await visitor.send("get_analysis", **run)
        await visitor.expect("analysis_progress", **run, ahead=ahead)
    refusal = await ada.refused("rate_limited", "get_analysis", **runs[-1])
    assert "too many runs to analyse" in refusal["message"] and refusal["retry_at"]
    await ada.send("get_analysis", **runs[0])
    await ada.expect("analysis_progress", **runs[0])
    await ada.begin("practice", game="bobby")
    await ada.move("draw")


async def test_an_archived_race_is_analysed_and_played_on_from(start_server, redis, join, tmp_path):
    server = start_server(archive_url=f"sqlite:///{tmp_path}/archive.sqlite")
    ada = await join(server)
    run = await finished(ada, 3)
    await let_go(redis, f"sd:race:{run['race']}")
    analysis = await ada.do("get_analysis", **run)
    seq, line = analysis["winnable_until"], analysis["line"]
    await ada.begin("practice_from", **run, seq=seq, line_moves=1)
    await ada.play(line[1:])
    assert (await ada.result())["standings"][0]["outcome"] == "cleared"
    await let_go(redis, f"sd:race:{ada.race}")
    assert (await verified(ada, ada.race)).head_start == seq + 1
    assert (await ada.do("get_analysis", race=ada.race, player=ada.id))["line"] == []


async def test_a_closed_daily_shows_the_field_as_it_is_now(club, join):
    players = [await join(club) for _ in range(4)]
    for player, score in zip(players, (1, 1, 3, 52), strict=True):
        await player.begin("daily", game="bobby")
        if score == 52:
            await player.play(secret_line(club.redis, player.race))
        else:
            for move in secret_line(club.redis, player.race):
                if player.board["score"] < score:
                    await player.move(move)
            await player.stop()
        await player.result()
    date = players[0].start["date"]
    club.next_day()
    third = players[2]
    field = (await third.do("get_analysis", race=third.race, player=third.id))["field"]
    assert (field["date"], field["rank"], field["total"]) == (date, 2, 4)
    scores = [score for score, count in enumerate(field["counts"]) for _ in range(count)]
    assert scores == [1, 1, 3, 52]

    await third.begin("past_daily", game="bobby", date=date)
    await third.stop()
    await third.result()
    later = (await third.do("get_analysis", race=third.race, player=third.id))["field"]
    assert later == field | {"rank": None}


async def test_the_library_asks_and_plays_on_and_the_cache_names_nobody(club, join):
    ada, bo = await join(club, name="Ada"), await join(club, name="Bo")
    seed, line = winnable("bobby")
    await in_room(ada, bo, seed=seed)
    await bo.play(line[:3])
    await bo.stop()
    await ada.play(line)
    await bo.result()

    async with sd.connect(club.address, token=bo.token) as client:
        told = []
        analysis = await client.analysis(bo.race, on_progress=told.append)
        assert (told[0].stage, analysis.player) == ("queued", bo.id)
        assert [each.percent for each in told] == sorted(each.percent for each in told)
        assert (analysis.opponent.player.id, analysis.opponent.player.name) == (ada.id, "Ada")
        race = await client.practice_from(bo.race, seq=analysis.winnable_until)
        await race.move(*analysis.line)
        assert (await race.result()).standings[0].outcome == "cleared"
        with pytest.raises(sd.NotFound):
            await client.analysis(bo.race, "nobody")

    (key,) = club.redis.db.keys(f"sd:analysis:*:{bo.race}:*")
    kept = State(packed=club.redis.db.hget(key, "packed")).analysis.model_dump_json()
    assert not any(text in key + kept for text in (ada.id, bo.id, "Ada"))
