"""Events in the terminal."""

from tests.client.screen import MARKUP, terminal


async def test_an_organiser_plays_a_round_removes_a_player_and_cancels(shared_server, player):
    client, bo = await player(shared_server, name="Ada"), await player(shared_server, name=MARKUP)
    async with terminal(client) as screen:
        await screen.press("v", "o", *"Night", "enter")
        await screen.sees("Night", "3 rounds · Bobby", "Not started. You are in.")
        (event,) = (await client.list_events()).own
        await bo.join_event(event.code)
        await screen.sees(MARKUP)
        await screen.press("s")
        await screen.table()
        await screen.sees("round 1")
        await (await bo.next_event_race(event)).stop()
        await screen.press("space", "down", "q", "y")
        await screen.sees("You win!", "Back to the event")
        await screen.press("escape")
        await screen.sees("Round 2 of 3", "Your rank: 1 of 2", "Start the next round")
        await screen.press("p")
        await screen.sees("You are paused", "Come back")
        await screen.press("x")
        await screen.sees("can't join again")
        await screen.press("2", "y")
        await screen.sees("Your rank: 1 of 1")
        await screen.press("c", "y")
        await screen.sees("Called off.")
        await screen.press("escape")
        await screen.sees("Race now")


async def test_a_best_of_three_starts_when_a_friend_opens_its_link(shared_server, player):
    host, friend = await player(shared_server), await player(shared_server)
    async with terminal(host) as screen:
        await screen.press("v", "b")
        await screen.sees("Best of three", "You are in.")
        await screen.press("escape", "v")
        await screen.sees("1 player · not started")
    (event,) = (await host.list_events()).own
    async with terminal(friend, link=f"<{shared_server.http}/#/event/{event.code}>") as screen:
        await screen.sees("Best of three", "Join")
        await screen.press("j")
        assert (await screen.table()).id == (await host.next_event_race(event)).id
    await host.cancel_event(event)
