"""The store as the rest of the server uses it: one method a script.

Any of them may raise `Unavailable`, and `Refused` where its script has a reason to.
"""

import asyncio
import base64
import secrets
import time
import zlib
from typing import Any, NamedTuple, TypeVar

from pydantic_core import from_json

from samedeal_protocol.messages import Player, Record

from . import state
from .endpoint import Endpoint
from .hints import Hints
from .link import FAULTS, TIMEOUT_S, Link

S = TypeVar("S", bound=state.State)


class Caller(NamedTuple):
    """A player, and the connection that claims to be theirs."""

    player: str
    conn: str


class Store:
    def __init__(self, url: str, node: str) -> None:
        self.node = node
        self._endpoint = Endpoint(url)
        self.link = Link(self._endpoint, node)
        self.hints = Hints(self._endpoint, node)
        self._clock_offset_ms = time.time() * 1000 - time.monotonic() * 1000
        # By Redis's clock. Unlike `now`, it stands still while this node is paused.
        self.last_beat_at = 0

    async def close(self) -> None:
        await self.link.close()
        await self._endpoint.close()

    def now(self) -> int:
        """Redis's clock as last read, carried forward. Only scripts decide what is late."""
        return int(time.monotonic() * 1000 + self._clock_offset_ms)

    async def _do(self, script: str, **args: Any) -> Any:
        return from_json(await self.link.call(script, args))

    async def _read(self, model: type[S], script: str, **args: Any) -> S:
        return model.model_validate_json(await self.link.call(script, args))

    # The node

    async def dangers(self) -> list[str]:
        """How this Redis is set up to lose data, as far as it will say."""
        try:
            async with asyncio.timeout(TIMEOUT_S):
                connection = await self._endpoint.connect()
                try:
                    names = "maxmemory-policy", "appendonly", "appendfsync"
                    await connection.send_command("CONFIG", "GET", *names)
                    flat = [text.decode() for text in await connection.read_response()]
                finally:
                    await connection.disconnect(nowait=True)
        except FAULTS:
            return ["Redis won't show its configuration: see that it persists and never evicts."]
        config = dict(zip(flat[0::2], flat[1::2], strict=True))
        found = []
        if (policy := config.get("maxmemory-policy")) != "noeviction":
            found.append(f"Redis may evict keys (maxmemory-policy {policy}): set noeviction.")
        if config.get("appendonly") != "yes":
            found.append("Redis doesn't persist each write (appendonly no): a crash loses moves.")
        elif (fsync := config.get("appendfsync")) != "always":
            found.append(f"Redis persists late (appendfsync {fsync}): a crash can lose moves.")
        return found

    async def lease(self) -> state.Beat:
        sent = time.monotonic() * 1000
        reply = await self.link.call("lease", {"node": self.node}, urgent=True)
        beat = state.Beat.model_validate_json(reply)
        # Redis read its clock at some point of the round trip, so a slow one proves little.
        least, most = beat.now - time.monotonic() * 1000, beat.now - sent
        self._clock_offset_ms = min(max(self._clock_offset_ms, least), most)
        self.last_beat_at = beat.now
        return beat

    async def resign(self) -> None:
        await self.link.call("resign", {"node": self.node}, urgent=True)

    async def sweep(self) -> state.Swept:
        return await self._read(state.Swept, "sweep")

    async def present(self) -> list[str]:
        return list((await self._do("read_present", node=self.node))["conns"])

    async def exact_now(self) -> int:
        return int((await self._do("read_now"))["now"])

    # Players

    async def hello(
        self, conn: str, token_hash: str, name: str | None, new: Player | None, asked_at: int
    ) -> state.Greeted:
        return await self._read(
            state.Greeted,
            "hello",
            conn=conn,
            token=token_hash,
            name=name,
            new=new and new.model_dump(),
            asked_at=asked_at,
        )

    async def goodbye(self, conn: str, for_good: bool) -> None:
        await self._do("goodbye", conn=conn, for_good=for_good)

    async def player(self, player: str) -> state.PlayerState:
        return await self._read(state.PlayerState, "read_player", player=player)

    async def set_name(self, caller: Caller, name: str) -> Player:
        return Player(**await self._do("set_name", **caller._asdict(), name=name))

    async def profile(
        self, player: str, games: list[str], offset: int, limit: int
    ) -> state.ProfileState:
        return await self._read(
            state.ProfileState,
            "read_profile",
            player=player,
            games=games,
            offset=offset,
            limit=limit,
        )

    # The queue

    async def queue_entry(self, player: str, game: str) -> state.QueueEntry:
        return await self._read(state.QueueEntry, "read_queue_entry", player=player, game=game)

    async def join_queue(self, caller: Caller, game: str, rating: int) -> None:
        await self._do("join_queue", **caller._asdict(), game=game, rating=rating)

    async def leave_queue(self, caller: Caller) -> None:
        await self._do("leave_queue", **caller._asdict())

    async def neighbours(self, caller: Caller, game: str) -> state.Neighbours:
        return await self._read(state.Neighbours, "read_neighbours", **caller._asdict(), game=game)

    # Rooms and rematches

    async def create_room(self, caller: Caller, code: str, **room: Any) -> state.RoomState:
        return await self._read(
            state.RoomState, "create_room", **caller._asdict(), code=code, room=room
        )

    async def join_room(self, caller: Caller, code: str) -> state.RoomState:
        return await self._read(state.RoomState, "join_room", **caller._asdict(), code=code)

    async def leave_room(self, caller: Caller) -> None:
        await self._do("leave_room", **caller._asdict())

    async def start_room(self, caller: Caller) -> state.RoomState:
        return await self._read(state.RoomState, "start_room", **caller._asdict())

    async def watched_room(self, code: str) -> state.RoomState:
        reply = await self.link.call("read_room", {"code": code, "node": self.node}, share=True)
        return state.RoomState.model_validate_json(reply)

    async def rematch(self, caller: Caller, race: str, wanted: bool) -> list[str]:
        reply = await self._do("rematch", **caller._asdict(), race=race, wanted=wanted)
        return list(reply["offers"])

    # Races

    async def seat(
        self, how: str, race: str, plan: state.Plan, countdown_ms: int, **who: Any
    ) -> None:
        """Run scripts/seat_`how`.lua, which `who` tells whom to seat."""
        await self._do(
            f"seat_{how}", race=race, plan=plan.model_dump(), countdown_ms=countdown_ms, **who
        )

    async def daily_deal(
        self, game: str, date: str, day: int, offer: tuple[str, str] | None = None
    ) -> state.DailyDeal:
        return await self._read(
            state.DailyDeal,
            "daily_deal",
            game=game,
            date=date,
            day=day,
            deal=offer and {"seed": offer[0], "solution": offer[1]},
            secret=secrets.token_hex(32),
        )

    async def race(self, race: str) -> state.RaceState:
        reply = await self.link.call("read_race", {"race": race}, share=True)
        return state.RaceState.model_validate_json(reply)

    async def own_race(self, caller: Caller, race: str, known_seq: int | None) -> state.RaceState:
        return await self._read(
            state.RaceState,
            "read_race",
            **caller._asdict(),
            race=race,
            node=self.node,
            seq=known_seq,
        )

    async def watched_race(self, race: str) -> state.RaceState:
        args = {"race": race, "node": self.node, "table": True}
        reply = await self.link.call("read_race", args, share=True)
        return state.RaceState.model_validate_json(reply)

    async def live_races(self, game: str | None, limit: int) -> state.LiveRaces:
        return await self._read(state.LiveRaces, "list_races", game=game, limit=limit)

    async def stop(self, caller: Caller, race: str) -> int:
        return int((await self._do("stop", **caller._asdict(), race=race))["score"])

    async def settle(
        self, record: Record, result: state.Result, runs: list[state.SettledRun], keep_days: int
    ) -> bool:
        """False if the race was settled already."""
        packed = base64.b64encode(zlib.compress(record.model_dump_json().encode(), 3))
        reply = await self._do(
            "settle",
            race=record.race,
            record=packed.decode(),
            result=result.model_dump_json(),
            runs=[run.model_dump() for run in runs],
            keep_s=str(keep_days * 86400),
        )
        return bool(reply["settled"])

    async def record(self, race: str) -> Record:
        packed = (await self._do("read_record", race=race))["record"]
        return Record.model_validate_json(zlib.decompress(base64.b64decode(packed)))

    # Leaderboards

    async def page(
        self,
        game: str,
        bots: bool,
        board: str,
        *,
        offset: int = 0,
        limit: int = 0,
        around: str | None = None,
        player: str | None = None,
    ) -> state.Page:
        return await self._read(
            state.Page,
            "read_board",
            game=game,
            bots=bots,
            board=board,
            offset=offset,
            limit=limit,
            around=around,
            player=player,
        )
