"""A client with no more than a websocket. It holds every frame to the published schema."""

import asyncio
import itertools
import json
from functools import cache
from pathlib import Path

from jsonschema_rs import Draft202012Validator
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from samedeal_protocol.games import View, get_game
from samedeal_protocol.spec.catalogue import SERVER_MESSAGES

from .waiting import PATIENCE_S

_SCHEMA = Path(__file__).parents[2] / "protocol" / "schema.json"
_MERGED = ("piles", "hidden")
_refs = itertools.count(1)


@cache
def _validator(kind, schema):
    definitions = json.loads(schema.read_text())["$defs"]
    name = SERVER_MESSAGES[kind].__name__
    return Draft202012Validator({"$ref": f"#/$defs/{name}", "$defs": definitions})


def check_frame(frame, schema=_SCHEMA):
    """Raise unless a server's frame, as a dict, is what the schema in that file says."""
    _validator(frame["type"], schema).validate(frame)


class Wire:
    """`frames` is all that has come. `expect` takes each frame once, in any order of types."""

    def __init__(self, socket, schema=_SCHEMA):
        self.socket, self.schema = socket, schema
        self.frames = []
        self.unread = []
        self.player = self.id = self.token = self.welcome = None
        # The latest race_start, and its board kept current.
        self.start = self.board = None
        self._changed = asyncio.Event()
        self._reader = asyncio.create_task(self._read())

    @classmethod
    async def open(cls, url, schema=_SCHEMA, **options):
        socket = await connect(url, proxy=None, max_size=None, open_timeout=30, **options)
        return cls(socket, schema)

    async def _read(self):
        try:
            async for text in self.socket:
                frame = json.loads(text)
                check_frame(frame, self.schema)
                self._track(json.loads(text))
                self.frames.append(frame)
                self.unread.append(frame)
                self._changed.set()
        except ConnectionClosed:
            pass
        finally:
            self._changed.set()

    def _track(self, frame):
        if frame["type"] == "race_start":
            self.start, self.board = frame, None
        elif frame["type"] == "board" and frame["race"] == self.race:
            self.board = frame
            self.board.pop("ref", None)
        elif frame["type"] == "moved" and self.board and frame["race"] == self.race:
            merged = {name: self.board[name] | frame[name] for name in _MERGED if name in frame}
            self.board |= frame | merged | {"type": "board"}
            self.board.pop("ref", None)

    @property
    def race(self):
        return self.start and self.start["race"]

    def view(self):
        fields = ("piles", "stock", "redeals", "base", "score", "legal")
        shown = (self.board[name] for name in fields)
        return View(self.start["game"], *shown, self.board.get("hidden", {}))

    async def send(self, type, **fields):
        await self.socket.send(json.dumps({"type": type, **fields}))

    async def expect(self, type=None, **fields):
        """Take the first unread frame with this type and these fields, waiting if need be."""
        wanted = fields | ({"type": type} if type else {})
        try:
            async with asyncio.timeout(PATIENCE_S):
                while True:
                    for position, frame in enumerate(self.unread):
                        if all(frame.get(name, ...) == value for name, value in wanted.items()):
                            return self.unread.pop(position)
                    if self._reader.done():
                        self._reader.result()
                        raise ConnectionError(f"closed ({self.socket.close_code}) before {wanted}")
                    self._changed.clear()
                    await self._changed.wait()
        except TimeoutError:
            raise AssertionError(f"no {wanted} came; unread: {self.unread[-10:]}") from None

    async def ask(self, type, **fields):
        """Send a request, and return its answer or its error."""
        ref = next(_refs)
        await self.send(type, ref=ref, **fields)
        return await self.expect(ref=ref)

    async def do(self, type, **fields):
        """Send a request that must succeed."""
        answer = await self.ask(type, **fields)
        assert answer["type"] != "error", answer
        return answer

    async def refused(self, code, type, /, **fields):
        """Send a request that must get this error."""
        answer = await self.ask(type, **fields)
        assert (answer["type"], answer.get("code")) == ("error", code), answer
        return answer

    async def hello(self, **fields):
        self.welcome = await self.do("hello", protocol=1, **fields)
        self.player, self.token = self.welcome["player"], self.welcome["token"]
        self.id = self.player["id"]
        return self

    async def dealt(self):
        """Wait for the next race_start and its board, and return the race_start."""
        start = await self.expect("race_start")
        await self.expect("board", race=start["race"])
        return start

    async def begin(self, type, **fields):
        """Start a race that needs nobody else, such as `practice`, and wait for its board."""
        start = await self.do(type, **fields)
        await self.expect("board", race=start["race"])
        return start

    async def move(self, move):
        return await self.do("move", race=self.race, seq=self.board["seq"] + 1, move=move)

    async def play(self, moves):
        """Send these moves without waiting, then take every acknowledgement."""
        race, first = self.race, self.board["seq"] + 1
        for seq, move in enumerate(moves, first):
            await self.send("move", race=race, seq=seq, move=move, ref=f"{race}:{seq}")
        for seq in range(first, first + len(moves)):
            answer = await self.expect(ref=f"{race}:{seq}")
            assert answer["type"] == "moved", answer

    async def play_to(self, score):
        """Play from what is on the table until the score is at least this."""
        strategy = get_game(self.start["game"]).player("hard")
        while self.board["score"] < score:
            await self.move(strategy(self.view()))

    async def stop(self):
        return await self.do("stop", race=self.race)

    async def result(self, race=None):
        return await self.expect("race_end", race=race or self.race)

    async def closed(self):
        """Wait for the server to close the connection, and return the code."""
        await asyncio.wait_for(asyncio.shield(self._reader), PATIENCE_S)
        return self.socket.close_code

    def cut(self):
        """Drop the connection with no goodbye."""
        self.socket.transport.abort()

    async def close(self):
        await self.socket.close()
        await self._reader

    async def finish(self):
        """At the end of a test: let go, and raise if any frame broke the schema."""
        self.cut()
        await self._reader
