"""The terminal client, driven by Textual's pilot at 80×24 against a real server."""

import asyncio
import itertools

import pytest
from textual import events

from samedeal_client import Replaced
from samedeal_client.terminal import waiting
from samedeal_client.terminal.gestures import Gesture, NoMove, moves_for
from samedeal_client.terminal.table import pile_keys
from samedeal_protocol.games import STOCK, Run, card_name
from tests.client.screen import BLONDES, BOBBY, MARKUP, keys_for, terminal
from tests.rig.races import secret_line, winnable
from tests.rig.waiting import eventually


@pytest.mark.parametrize("game", [BOBBY, BLONDES], ids=lambda game: game.id)
async def test_a_rated_race_by_keyboard_to_the_result_and_a_rematch(server, redis, player, game):
    client, rival = await player(server, name="Ada"), await player(server, name=MARKUP)
    async with terminal(client, game) as screen:
        await screen.sees("Race now", "your rating is 1500")
        await screen.press("r")
        theirs = await rival.queue(game.id)
        race = await screen.table()
        line = secret_line(redis, race.id)
        for move in line:
            if theirs.board.score < 3:
                await theirs.move(move)
        await screen.sees(MARKUP, f"3/{game.cards}")
        await race.move(*line[:-30])
        screen.type_ahead(keys_for(game, line[-30:]))
        change = (await theirs.result()).standings[0].rating_change
        await screen.sees("You win!", "cleared", f"+{change}", MARKUP, "Deal verified")
        offer = asyncio.create_task(rival.rematch(theirs))
        await screen.sees("Accept the rematch", f"from {MARKUP}")
        await screen.press("a")
        assert (await screen.table()).id == (await offer).id
        await screen.press("q", "y")
        await screen.sees("Waiting for the others")
        await screen.press("escape", "l")
        await screen.sees("Established", "you still need", "On their way", MARKUP)
        await screen.press("right")
        await screen.sees("Your rank: 1 of 2", MARKUP)


@pytest.mark.parametrize("game", [BOBBY, BLONDES], ids=lambda game: game.id)
async def test_fast_keys_over_a_slow_line_that_drops_act_as_slow_ones_would(
    shared_server, relay, player, game
):
    line = await relay(shared_server)
    client = await player(line)
    race = await client.practice(game.id, seed="fast")
    keys, expected = [], Run(game, "fast")
    taps = [pile for pile in pile_keys(game) if len(pile_keys(game)[pile]) == 1]
    ranks = itertools.cycle("A23456789TJQK")
    for pile in [STOCK, STOCK, STOCK, *taps] * (40 // len(taps)):
        rank = next(ranks) if game.kinds.get(pile) == "chain" else None
        keys += [pile_keys(game)[pile], *(rank or "")]
        try:
            for move in moves_for(game, expected.view(), Gesture(pile, rank=rank)):
                expected.play(move)
        except NoMove:
            pass
    async with terminal(client, game) as screen:
        await screen.table()
        line.delay_s = 0.03
        line.cut_at("moved")
        screen.type_ahead([*keys, "q", "y"])
        await screen.sees("Deal verified")
    assert list(race.history.values()) == expected.moves
    assert len(set(expected.moves)) > 2


async def test_a_chain_slides_to_the_card_named_and_is_undone_whole(shared_server, player):
    client = await player(shared_server)
    seed, line = winnable("bobby")
    run = Run(BOBBY, seed)
    while len(slide := BOBBY.slide(run.view(), "f1")) < 4:
        run.play(line[run.seq])
    race = await client.practice("bobby", seed=seed)
    await race.move(*run.moves)
    async with terminal(client) as screen:
        await screen.sees("Your run has resumed")
        await screen.press("1")
        await screen.sees("Slide to which card?")
        await screen.press(*["right"] * (len(slide) - 1), "enter")
        await eventually(lambda: list(race.history.values()) == run.moves + slide)
        there = len(race.board.piles["f2"])
        await screen.sees(f"2 · foundation ({there})")
        await screen.click(screen.cell("f2", there - 3))
        await screen.sees(f"2 · foundation ({there - 3})")
        await screen.press("right")
        await screen.sees(f"2 · foundation ({there - 2})")
        await screen.click(screen.cell("f2"))
        await screen.sees(f"2 · foundation ({there - 3})")
        await screen.press("u", "u", "u", "u")
        await eventually(lambda: race.seq == run.seq + 2 * (len(slide) + 5))
        assert race.board.piles == run.view().piles
        chain = run.view().piles["f1"]
        await screen.press("1", chain[-2][0].lower())
        await eventually(lambda: race.board.top("f2") == chain[-2])


async def test_the_mouse_alone_starts_plays_and_stops(shared_server, player):
    async with terminal(await player(shared_server), BLONDES) as screen:
        await screen.click_on("Bobby")
        await screen.click_on("Practice")
        race = await screen.table()
        await screen.click(screen.cell(STOCK))
        await screen.sees("waste (1)")
        screen.pause()
        await screen.pilot.mouse_down(offset=screen.cell("w"))
        await screen.pilot.mouse_up(offset=screen.cell("f2"))
        await screen.sees("2 · foundation (1)")
        await screen.click_on("undo")
        await screen.sees("waste (1)")
        await screen.click(screen.cell("w"), button=3)
        await screen.sees("To which pile?")
        await screen.click(screen.cell("f2"))
        await screen.click_on("stop")
        await screen.sees("keep your score of 2?")
        await screen.click_on("y stop")
        await screen.sees("You scored 2.")
        assert list(race.history.values()) == ["draw", "w-f2", "undo", "w-f2"]
        await screen.click_on("Practise this deal")
        assert (await screen.table()).header.commitment == race.header.commitment


async def test_practice_hints_explains_spreads_and_nudges(shared_server, player):
    client = await player(shared_server)
    race = await client.practice(BLONDES.id, seed="nudge")
    async with terminal(client, BLONDES) as screen:
        await screen.sees("Base ", "Last pass", " 84 ", "reserve (10)")
        await screen.press("h")
        await screen.sees("Hint: ")
        await screen.press("m", "r", "1")
        await screen.sees(f"{card_name(race.board.top('r'))} can't go on")
        await screen.press("question_mark")
        await screen.sees("How to play Blondes and Brunettes", "Back")
        await screen.press("escape", "s", "space")
        await screen.sees("The waste, from its bottom card")
        while move := BLONDES.hint(race.board):
            await race.move(move)
        await screen.sees("The stock is spent")


async def test_an_empty_queue_offers_the_house(server, relay, player, monkeypatch):
    monkeypatch.setattr(waiting, "HOUSE_OFFER_S", 0.5)
    line = await relay(server)
    async with terminal(await player(line)) as screen:
        await screen.press("r")
        await eventually(lambda: line.requests["queue_any"])
        await screen.press("escape")
        await eventually(lambda: line.requests["leave_queue"])
        await screen.press("r")
        await screen.sees("Looking for an opponent", "House: easy")
        await screen.press("e")
        first = await screen.table()
        await screen.sees("House (", "2 more passes")
        await screen.press("u")
        await screen.sees("Undo and hints are for practice.")
        await screen.press("q", "y")
        await screen.sees("wins.", "Race again")
        await screen.press("enter")
        await eventually(lambda: screen.app.client.race)
        assert (await screen.table()).players[-1].name == first.players[-1].name


async def test_a_result_reaches_a_player_who_has_gone_home(server, player):
    rival = await player(server, name=MARKUP)
    async with terminal(await player(server)) as screen:
        await screen.press("r")
        theirs = await rival.queue("bobby")
        await screen.table()
        await screen.press("space", "q", "y")
        await screen.sees("Waiting for the others")
        await screen.press("escape")
        await screen.sees("your rating is 1500")
        await theirs.move("draw", "w-f2")
        await theirs.stop()
        rating = (await theirs.result()).standings[1].rating
        await screen.sees("Your last race", MARKUP, "wins.", f"your rating is {rating}")


async def test_a_daily_reaches_the_board(server, player):
    async with terminal(await player(server, name="Ada")) as screen:
        await screen.sees("one attempt")
        await screen.press("d")
        await screen.table()
        await screen.press("q", "y")
        await screen.sees("Rank 1 of 1 so far. Streak: 1 day.", "when the day has ended")
        await screen.press("l")
        await screen.sees("Bobby · Daily", "Ada", "Your rank: 1 of 1")
        await screen.press("e")
        await screen.sees("Nobody is on this board yet.")
        await screen.press("escape")
        await screen.sees("rank 1 of 1 · streak 1")


async def test_a_host_opens_a_room_starts_early_and_leaves(shared_server, player):
    client, friend = await player(shared_server), await player(shared_server, name=MARKUP)
    async with terminal(client) as screen:
        await screen.press("f", "9", "9", "enter")
        await screen.sees("Seats must be a whole number from 2 to 16.")
        await screen.press("backspace", "backspace", "3", "tab", "tab", "x", "enter")
        await screen.sees("1 of 3", "The host chose the deal")
        await screen.sees(f"/room/{client.room.code}")
        await friend.join_room(client.room.code)
        await screen.sees(MARKUP, "Start now")
        await screen.press("s")
        await screen.sees("A player chose this deal")
        await screen.table()
        await (await friend.next_race()).stop()
        await screen.press("q", "y")
        await screen.sees("A dead heat.", "Back to the room")
        await screen.press("escape")
        await screen.sees("Start now", "Leave the room")
        await screen.press("escape")
        await screen.sees("Race now")
        assert client.room is None


async def test_a_room_is_joined_by_its_link_after_a_wrong_code(shared_server, player):
    room = await (await player(shared_server)).create_room(BLONDES.id)
    async with terminal(await player(shared_server)) as screen:
        await screen.press("j", *"[b]", "enter")
        await screen.sees("no room")
        await screen.press("ctrl+u")
        screen.app.post_message(events.Paste(f"{shared_server.http}/#/room/{room.code}"))
        await screen.press("enter")
        assert (await screen.table()).game == BLONDES.id


async def test_a_name_is_changed_and_stays_text(shared_server, player):
    async with terminal(await player(shared_server)) as screen:
        await screen.press("n", "n", "ctrl+u", "backspace", "enter")
        await screen.sees("1 to 24 characters")
        await screen.press(*MARKUP, "enter")
        await screen.sees(f"You are {MARKUP}")
        await screen.press("escape")
        await screen.sees("Race now", MARKUP)


async def test_a_lost_connection_is_told_and_a_takeover_ends_the_app(shared_server, relay, player):
    line = await relay(shared_server)
    client = await player(line)
    async with terminal(client) as screen:
        await screen.press("p")
        await screen.table()
        line.block()
        await screen.sees("Reconnecting…")
        line.unblock()
        await screen.sees("your run has resumed")
        await player(shared_server, token=client.token)
        await eventually(lambda: isinstance(screen.app.return_value, Replaced))
