"""Every game gets every feature, and an operator chooses which games are on offer."""

import asyncio
from collections import Counter

import pytest
from pydantic import ValidationError

from samedeal_protocol.games import GAMES, Run, get_game, house_run
from samedeal_server.app.settings import Settings
from tests.rig.races import in_room, ranked, secret_line, verified, winnable
from tests.rig.waiting import eventually


async def test_each_game_has_ratings_dailies_boards_ghosts_the_house_and_replays(
    redis, server, join
):
    ada, bo = await join(server), await join(server)
    for game in GAMES.values():
        race = (await ranked(ada, bo, game.id))["race"]
        opening = game.deal("any").score
        assert (ada.board["score"], "hidden" in ada.board) == (opening, bool(ada.view().hidden))
        told = [f["score"] for f in ada.frames if (f["type"], f.get("race")) == ("progress", race)]
        assert told == ([] if opening == 1 else [opening])
        line = secret_line(redis, race)
        await bo.play(line[:-1])
        await ada.play(line)
        end = await ada.result()
        assert (end["rated"], end["standings"][0]["score"]) == (True, game.cards)
        assert end["standings"][0]["rating_change"] > 0
        assert (await verified(bo, race)).runs[0].moves == line

        await bo.result()
        await ada.begin("daily", game=game.id)
        await ada.play(secret_line(redis, ada.race))
        assert (await ada.result())["daily"]["rank"] == 1
        for board in "rating", "daily", "season", "fastest":
            page = await bo.do("get_leaderboard", game=game.id, board=board)
            assert page["entries"][0]["player"]["id"] == ada.id, (game.id, board)

        for start, fields in (
            ("race_ghost", {"race": race}),
            ("race_house", {"game": game.id, "level": "hard"}),
        ):
            await bo.begin(start, **fields)
            await bo.stop()
            await bo.result()
            record = await verified(bo, bo.race)
            # On some deals the house scores nothing, so either run may be first.
            own, opponent = sorted(record.runs, key=lambda run: bool(run.player.ghost))
            expected = line if start == "race_ghost" else house_run(game, record.seed, "hard")[0]
            assert opponent.player.ghost and (opponent.moves, own.score) == (expected, opening)
    ratings = (await ada.do("get_profile"))["ratings"]
    assert [(rating["game"], rating["races"]) for rating in ratings] == [(id, 1) for id in GAMES]


async def test_face_down_cards_are_counted_for_players_and_watchers(shared_server, join, wire):
    ada, bo, watcher = (
        await join(shared_server),
        await join(shared_server),
        await wire(shared_server),
    )
    await in_room(ada, bo, game="klondike", seed="example-0", open_table=True)
    assert (list(ada.board["hidden"].values()), ada.board["redeals"]) == ([*range(7)], -1)
    assert "hidden" not in await ada.move("draw")
    assert (await ada.move("t7-f3"))["hidden"] == {"t7": 5}
    await ada.refused("bad_message", "move", race=ada.race, seq=3, move="t2-t4:1")
    await ada.refused("illegal_move", "move", race=ada.race, seq=3, move="t2-t4:2")
    await watcher.do("watch", race=ada.race)
    watched = await watcher.expect("watch_board", player=ada.id)
    view = Run(get_game("klondike"), "example-0", ["draw", "t7-f3"]).view()
    assert (ada.view(), watched["hidden"]) == (view, view.hidden)


async def test_a_hint_says_why(shared_server, join):
    ada = await join(shared_server)
    await ada.begin("practice", game="klondike", seed="example-0")
    hint = await ada.do("get_hint", race=ada.race)
    assert (hint["move"], hint["moves"]) == ("t7-f3", ["t7-f3"])
    assert hint["why"].startswith("Move A♥: that turns up a card")


async def test_the_games_are_listed_without_hello(shared_server, wire):
    games = (await (await wire(shared_server)).do("list_games"))["games"]
    assert [game["id"] for game in games] == list(GAMES)
    assert games[4] == {
        "id": "klondike_3",
        "name": "Klondike, draw 3",
        "cards": 52,
        "time_limit_s": 600,
        "family": "Klondike",
        "variant": "Draw 3",
    }


async def test_a_game_that_is_withdrawn_starts_nothing_new_but_can_be_read(start_server, join):
    before = start_server()
    ada, bo = await join(before), await join(before)
    seed, line = winnable("bobby")
    await in_room(ada, bo, seed=seed)
    await ada.play(line)
    race = (await ada.result())["race"]
    before.stop()

    server = start_server(games=" Spider-1, klondike,klondike,")
    ada, bo, cy = [await join(server, token=token) for token in (ada.token, bo.token, None)]
    assert [game["id"] for game in (await cy.do("list_games"))["games"]] == ["spider_1", "klondike"]
    assert len((await cy.do("list_queues"))["queues"]) == 2
    for start in "queue", "create_room", "daily", "past_daily", "practice", "race_house":
        refusal = await cy.refused(
            "not_allowed", start, game="bobby", date="2026-01-01", level="easy"
        )
        assert refusal["message"].endswith("offer Bobby. It has: Spider, 1 suit; Klondike.")
    await cy.refused("not_allowed", "queue_any", games=["klondike", "bobby"])
    await cy.refused("not_allowed", "race_ghost", race=race)
    assert (await verified(cy, race)).game == "bobby"
    await cy.do("get_leaderboard", game="bobby", board="rating")
    assert (await cy.do("get_profile", player=ada.id))["races"][0]["game"] == "bobby"
    await cy.begin("practice", game="spider_1")

    # The room was made before, and isn't left waiting for a deal.
    for member in ada, bo:
        await member.do("rematch", race=race)
    assert (await ada.dealt())["game"] == "bobby"


@pytest.mark.parametrize(
    ("games", "cause"), [("bobby,spider", "no game 'spider'"), (",", "at least 1")]
)
def test_a_bad_list_of_games_is_named(games, cause):
    with pytest.raises(ValidationError, match=cause):
        Settings(games=games)


async def test_waiting_for_several_games_and_seeing_where_others_wait(redis, start_server, join):
    async def waiting(client):
        queues = (await client.do("list_queues"))["queues"]
        return {q["game"]: (q["people"], q["bots"]) for q in queues if q["people"] + q["bots"]}

    one, two = start_server(), start_server()
    ada, bo, cy, bot = await join(one), await join(two), await join(two), await join(one, bot=True)
    await ada.do("queue", game="signora")
    queued = await ada.do("queue_any", games=["spider_1", "klondike", "spider_1", "bobby"])
    assert (queued["game"], queued["games"]) == ("spider_1", ["spider_1", "klondike", "bobby"])
    await bot.do("queue_any", games=["klondike"])
    await ada.refused("bad_message", "queue_any", games=["bobby", "no_such_game"])
    await ada.refused("bad_message", "queue_any", games=[])
    await ada.refused("busy", "practice", game="bobby")
    assert await waiting(bo) == {"bobby": (1, 0), "klondike": (1, 1), "spider_1": (1, 0)}
    assert await waiting(ada) == {"klondike": (0, 1)}

    assert "games" not in await bo.do("queue", game="klondike")
    assert (await ada.dealt())["game"] == (await bo.dealt())["game"] == "klondike"
    await ada.refused("busy", "queue_any", games=["bobby"])
    assert await waiting(cy) == {"klondike": (0, 1)}

    await cy.do("queue_any", games=list(GAMES))
    await cy.do("leave_queue")
    await bot.close()
    await eventually(lambda: not redis.db.keys("sd:queue:*"))

    # Players who wait for the same several games get one race each.
    crowd = [await join(server) for server in (one, two) * 3]
    await asyncio.gather(*(each.do("queue_any", games=list(GAMES)[:4]) for each in crowd))
    races = Counter([(await each.dealt())["race"] for each in crowd])
    assert (list(races.values()), await waiting(cy)) == ([2, 2, 2], {})
