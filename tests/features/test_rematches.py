"""Rematches and their offers."""

import asyncio

import pytest

import samedeal_client as samedeal
from tests.features.results import beat, rating_of
from tests.rig.races import in_room, ranked, verified
from tests.rig.waiting import eventually


@pytest.fixture
async def rivals(club, join):
    ada, bo = await join(club), await join(club)
    await beat(ada, bo)
    return ada, bo


async def test_a_rematch_is_a_new_deal_and_unrated(rivals):
    ada, bo = rivals
    first = ada.start
    assert (await ada.do("rematch", race=ada.race))["players"] == [ada.id]
    await bo.expect("rematch_offer", race=first["race"], players=[ada.id])
    await bo.do("rematch", race=first["race"])

    start = await ada.dealt()
    assert start == await bo.dealt() and ada.board == bo.board
    assert start["mode"] == "rematch" and start["commitment"] != first["commitment"]
    await bo.play_to(2)
    for player in rivals:
        await player.stop()
    assert not (await ada.result())["rated"]
    assert (await rating_of(ada, ada))["races"] == 1
    assert (await verified(ada, ada.race)).solution
    await ada.refused("not_allowed", "rematch", race=first["race"])


@pytest.mark.parametrize("how", ["cancel_rematch", "queue", "practice", "create_room", "drop"])
async def test_an_offer_that_is_withdrawn_starts_nothing(rivals, how):
    ada, bo = rivals
    race = ada.race
    await ada.do("rematch", race=race)
    await bo.expect("rematch_offer", players=[ada.id])
    if how == "drop":
        ada.cut()
    else:
        await ada.do(how, race=race, game="bobby")
    await bo.expect("rematch_offer", players=[])
    assert (await bo.do("rematch", race=race))["players"] == [bo.id]
    await bo.begin("practice", game="bobby")


async def test_an_offer_is_there_for_one_who_comes_back(club, join, rivals):
    ada, bo = rivals
    await ada.do("rematch", race=ada.race)
    bo = await join(club, token=bo.token)
    await bo.expect("rematch_offer", race=ada.race, players=[ada.id])
    await bo.do("rematch", race=ada.race)
    assert await ada.dealt() == await bo.dealt()


async def test_asking_twice_and_together_starts_one_race(club, rivals):
    race = rivals[0].race
    await asyncio.gather(*(player.ask("rematch", race=race) for player in rivals * 2))
    starts = [await player.dealt() for player in rivals]
    assert club.redis.db.zrange("sd:unfinished", 0, -1) == [starts[0]["race"]]
    assert starts[0] == starts[1]


async def test_a_rematch_needs_a_finished_race_of_ones_own_with_a_live_opponent(club, join):
    ada, bo, stranger = [await join(club) for _ in range(3)]
    await ranked(ada, bo)
    await ada.stop()
    await ada.refused("not_allowed", "rematch", race=ada.race)
    await bo.stop()
    await stranger.refused("not_found", "rematch", race=ada.race)
    await stranger.refused("not_found", "rematch", race="nothing")
    await stranger.begin("race_house", game="bobby", level="easy")
    await stranger.stop()
    await stranger.refused("not_allowed", "rematch", race=stranger.race)


def answers(*pairs):
    return [{"player": client.player, "answer": answer} for client, answer in pairs]


async def test_the_one_who_offers_is_told_what_the_other_does(club, join, rivals):
    ada, bo = rivals
    race = ada.race

    async def told(answer):
        await ada.expect("rematch_offer", answers=answers((ada, "wants"), (bo, answer)))

    for _ in range(2):
        assert (await ada.do("rematch", race=race))["players"] == [ada.id]
    bo.cut()
    await told("away")
    club.redis.advance(61)
    await told("left")
    bo = await join(club, token=bo.token)
    await told("undecided")
    await bo.do("decline_rematch", race=race)
    await told("declined")
    await bo.do("rematch", race=race)
    assert await ada.dealt() == await bo.dealt()


@pytest.mark.parametrize("how", ["queue", "practice", "create_room", "close"])
async def test_the_one_who_offers_is_told_that_the_other_has_left(rivals, how):
    ada, bo = rivals
    await ada.do("rematch", race=ada.race)
    await (bo.close() if how == "close" else bo.do(how, game="bobby"))
    await ada.expect("rematch_offer", answers=answers((ada, "wants"), (bo, "left")))


async def test_in_a_room_the_answers_say_who_is_missing(club, join):
    players = ada, bo, cy, di = [await join(club) for _ in range(4)]
    await in_room(*players)
    for player in players:
        await player.stop()
    await ada.do("rematch", race=ada.race)
    cy.cut()
    await di.do("leave_room")
    expected = answers((ada, "wants"), (bo, "undecided"), (cy, "away"), (di, "left"))
    await ada.expect("rematch_offer", answers=expected)


async def test_the_library_declines_and_gives_up(club, rivals):
    race, (ada, bo) = rivals[0].race, rivals
    async with (
        samedeal.connect(club.ws, token=ada.token) as offering,
        samedeal.connect(club.ws, token=bo.token) as declining,
    ):
        offer = asyncio.create_task(offering.rematch(race, give_up=True))
        await eventually(lambda: declining.rematch_offer)
        await declining.decline_rematch(race)
        with pytest.raises(samedeal.Withdrawn, match="declined the rematch"):
            await offer
        await eventually(lambda: not declining.rematch_offer.players)
