"""Two days on a server, played so as to leave every kind of key behind.

What the players were told is kept beside the store, so a later release is held to what the
recording one said while it ran, not to its own reading.
"""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from tests.archive.moving import archived
from tests.events.evening import event_when, organise
from tests.features.results import contest
from tests.rig.races import FIRST_GAMES, in_room, ranked, secret_line
from tests.rig.server_process import ServerProcess
from tests.rig.wire import Wire

from .command_line import run

# Races are left under way in the other game, so that their ends change none of this one's boards.
FINISHED, LIVE = "bobby", "blondes_and_brunettes"
DAY_S = 86_400
BO = 'Бо "柏" \\ 🂡'
PASSWORD = "a frozen password"


class Story:
    def __init__(self, server, redis):
        self.server, self.redis = server, redis
        self.wires = {}
        # Races whose replays are open, by what they show.
        self.replays = {}
        self.dates = []
        self.event_id = None

    async def join(self, *names, **hello):
        for name in names:
            self.wires[name] = await (await Wire.open(self.server.ws)).hello(name=name, **hello)
        return [self.wires[name] for name in names]

    def admin(self, *arguments):
        run("samedeal-admin", *arguments, "--redis-url", self.redis.url)

    async def finish(self, title, *players):
        for player in players:
            await player.stop()
        await players[0].result()
        if title:
            self.replays[title] = players[0].race

    async def clear(self, title, winner, loser, game=FINISHED):
        await ranked(winner, loser, game)
        await loser.play(["draw", "draw"])
        await winner.play(secret_line(self.redis, winner.race))
        await loser.result()
        self.replays[title] = winner.race

    async def establish(self):
        """One player wins a race and loses one against each of five others."""
        regular, *others = await self.join(*(f"Regular {number}" for number in range(6)))
        for other in others:
            await contest(self, regular, other)
            await contest(self, other, regular)

    async def daily(self, title, player, moves):
        start = await player.begin("daily", game=FINISHED)
        await player.play(secret_line(self.redis, player.race)[:moves])
        await self.finish(title, player)
        return start["date"]

    async def settled(self):
        """Play what is over by the end. Returns the players who took part."""
        ada, bo, cy, cheat = await self.join("Ada", BO, "Cy", "Cheat")
        bots = await self.join("Bot 1", "Bot 2", bot=True)
        await ada.do("register", handle="ada", password=PASSWORD)
        await self.clear("ranked", ada, bo)
        for player in ada, bo:
            await player.do("rematch", race=player.race)
        for player in ada, bo:
            await player.dealt()
        await self.finish("rematch", ada, bo)
        await self.clear("ranked_bots", *bots)
        await self.clear("ranked_two_decks", bo, cy, LIVE)

        await in_room(ada, bo, cy, seed="Ünïcode seed", time_limit_s=600)
        await cy.play_to(5)
        await self.finish("room_with_a_tie", ada, bo, cy)
        await ada.begin("practice", game=LIVE)
        await ada.play(["draw", "draw"])
        await ada.do("undo", race=ada.race, seq=3)
        await self.finish("practice_with_undo", ada)
        of_ada = {"race": ada.race, "player": ada.id}
        await ada.do("get_analysis", race=self.replays["ranked"], player=bo.id)
        await ada.begin("practice_from", **of_ada, seq=2)
        await ada.move("draw")
        await self.finish("practice_from_a_position", ada)
        await bo.begin("race_house", game=FINISHED, level="medium")
        await self.finish("house", bo)
        await cy.begin("race_ghost", race=self.replays["room_with_a_tie"])
        await self.finish("ghost", cy)

        self.dates.append(await self.daily("daily", ada, 30))
        for player, moves in (bo, 20), (cheat, 60), (bots[0], 40):
            await self.daily(None, player, moves)
        self.redis.advance(DAY_S)
        self.dates.append(await self.daily(None, ada, 25))
        await self.daily(None, cy, 50)
        await bo.begin("past_daily", game=FINISHED, date=self.dates[0])
        await self.finish("past_daily", bo)

        await bo.do("follow", player=ada.id)
        await self.establish()
        await self.event(*await self.join("Member 1", "Member 2"))

        self.admin("strike", cy.race, cy.id)
        self.admin("rename", cy.id, "Renamed")
        self.admin("ban", cheat.id)
        self.admin("issue-key", "Club site")
        for bot in bots:
            await bot.close()
        return [ada, bo, cy, *bots]

    async def event(self, *players):
        """One round of a series, played to its end."""
        id = await organise(players[0], *players, games=[FINISHED], rounds=1, series="Winter")
        await players[0].do("start_event", event=id)
        for player in players:
            await player.dealt()
        await players[0].play_to(3)
        await self.finish("event", *players)
        await event_when(players[0], id, state="finished")
        self.event_id = id

    async def arena(self):
        """Leave an arena running, with two players racing and one waiting."""
        players = await self.join("Arena 1", "Arena 2", "Arena 3")
        id = await organise(players[0], *players, format="arena", games=[LIVE], listed=True)
        await players[0].do("start_event", event=id)
        await event_when(players[0], id, racing=True)

    async def use_a_quota(self, archive_url):
        """Only a node with its limits on counts anything."""
        with tempfile.TemporaryDirectory() as folder:
            node = ServerProcess(
                Path(folder),
                redis_url=self.redis.url,
                archive_url=archive_url,
                no_rate_limits=False,
            )
            try:
                organiser = await (await Wire.open(node.start().ws)).hello(name="Organiser")
                await organise(organiser)
                await organiser.close()
            finally:
                node.stop()

    async def reads(self, players):
        """Questions about what is settled, each with its answer."""
        requests = [{"type": "get_profile", "player": player.id} for player in players]
        requests += [{"type": "get_replay", "race": race} for race in self.replays.values()]
        of_events = "get_event", "get_event_results", "get_series", "get_event_csv"
        requests += [{"type": type, "event": self.event_id} for type in of_events]
        boards = [{"board": "rating"}, {"board": "fastest"}]
        boards += [
            {"board": name, "date": day} for name in ("daily", "season") for day in self.dates
        ]
        requests += [
            {"type": "get_leaderboard", "game": game, "bots": bots, **board}
            for game in FIRST_GAMES
            for bots in (False, True)
            for board in boards
        ]
        reader = self.wires["reader"] = await Wire.open(self.server.ws)
        return [[request, _unasked(await reader.do(**request))] for request in requests]

    async def without_archive(self, file):
        """Put the archive out of reach, so that work for it waits. Returns where it is."""
        await archived(self.redis)
        away = file.with_name("away.sqlite")
        with closing(sqlite3.connect(file)) as database:
            database.execute("VACUUM INTO ?", [str(away)])
        file.unlink()
        (late,) = await self.join("Late")
        await late.begin("practice", game=LIVE)
        await late.move("draw")
        await self.finish(None, late)
        self.redis.db.zadd("sd:erasures", {late.id: 0})
        del self.wires["Late"]
        await late.finish()
        return away

    async def under_way(self):
        """Leave people racing and waiting. Returns what each would need to come back."""
        names = "Racer", "Rival", "Daily", "Practice", "House", "Host", "Guest", "Queued"
        racer, rival, daily, practice, house, host, guest, queued = await self.join(*names)
        await daily.begin("daily", game=LIVE)
        await practice.begin("practice", game=LIVE, seed="example-0")
        await house.begin("race_house", game=LIVE, level="easy")
        await ranked(racer, rival, LIVE)
        runs = []
        for player in racer, rival, daily, practice, house:
            await player.play(moves := ["draw"] * (2 + len(runs)))
            board = _unasked(await player.do("sync", race=player.race))
            start = _unasked(player.start)
            runs.append({"token": player.token, "start": start, "board": board, "moves": moves})
        room = await host.do("create_room", game=LIVE, seats=3, seed="kept", open_table=True)
        room = _unasked(await guest.do("join_room", code=room["code"]))
        await queued.do("queue", game=LIVE)
        await self.arena()
        return {"runs": runs, "room": room}


def _unasked(frame):
    return {field: value for field, value in frame.items() if field != "ref"}
