"""Arenas."""

from tests.rig.waiting import eventually

from .evening import event_when, organise, play, points


async def race(club, winner, loser, moves=30):
    for player in winner, loser:
        await player.dealt()
    assert winner.race == loser.race
    await play(club.redis, loser, 0)
    await play(club.redis, winner, moves)
    await winner.result()


async def test_wins_double_stopping_earns_nothing_and_the_last_race_counts(club, join):
    host, ada, bo = [await join(club) for _ in range(3)]
    id = await organise(host, ada, bo, format="arena", minutes=2)
    assert (await host.do("start_event", event=id))["state"] == "running"
    for moves in 0, 30, 30, 30:
        await race(club, ada, bo, moves)
    for player in ada, bo:
        await player.dealt()
    line = (await host.do("get_event", event=id))["standings"][0]
    assert (line["by_round"], line["doubled"]) == ([0, 2, 2, 4], True)

    for player in ada, bo:
        await player.move("draw")
    club.redis.advance(121)
    assert (await host.do("get_event", event=id))["state"] == "running"
    await ada.stop()
    await bo.play(["draw"] * 10)
    await bo.play_to(3)
    await bo.stop()
    assert points(await event_when(host, id, state="finished")) == {ada.id: 8, bo.id: 2}


async def test_players_join_late_pause_and_avoid_their_last_opponent(club, join):
    host, ada, bo, cy = [await join(club) for _ in range(4)]
    id = await organise(host, ada, bo, format="arena")
    await host.do("start_event", event=id)
    await eventually(lambda: ada.race and bo.race)
    await cy.do("join_event", code=id)
    assert (await bo.do("leave_event", event=id))["own"]["status"] == "paused"
    await race(club, ada, bo)

    # Cy never moves: that pauses her, and costs her nothing in the rated queue.
    for player in ada, cy:
        await player.dealt()
    await ada.move("draw")
    await bo.do("join_event", code=id)
    club.redis.advance(31)
    await ada.expect("progress", player=cy.id, outcome="absent")
    assert (await cy.do("get_event", event=id))["own"]["status"] == "paused"
    assert not club.redis.db.hexists(f"sd:player:{cy.id}", "no_shows")
    await ada.stop()
    assert {player["id"] for player in (await bo.dealt())["players"]} == {ada.id, bo.id}
    await host.do("cancel_event", event=id)
