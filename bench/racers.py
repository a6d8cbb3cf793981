"""Players of Samedeal: in rooms on lines worked out beforehand, or through the queue."""

import json
from collections.abc import Callable, Iterator
from time import perf_counter
from typing import Any

from bench.lines import Line
from bench.wire import Player, Tally
from samedeal_protocol.games import Strategy, View, get_game

Message = dict[str, Any]

MOVE = b'{"type":"move","race":"%b","seq":%d,"move":"%b"}'
_MOVED = b'{"type":"moved"'
_PROGRESS = b'{"type":"progress"'
_VIEW_FIELDS = ("piles", "stock", "redeals", "base", "score", "legal", "hidden")
_NEW_ROOM = "new room"


class Guest(Player):
    """Says hello, and keeps its token to come back with."""

    def __init__(self, tally: Tally) -> None:
        super().__init__(tally)
        self.token: str | None = None
        self.race = b""
        self.seq = 0

    def say(self, type: str, **fields: object) -> None:
        self.send(json.dumps({"type": type, **fields}).encode())

    def opened(self) -> None:
        self.say("hello", protocol=1, **({"token": self.token} if self.token else {}))

    def received(self, message: bytes) -> None:
        if not message.startswith(_PROGRESS):
            self.heard(json.loads(message))

    def heard(self, message: Message) -> None:
        match message["type"]:
            case "welcome":
                self.token = message["token"]
            case "board":
                self.race, self.seq = message["race"].encode(), message["seq"]
                self.dues.clear()
                self.playing = True
            case "race_end":
                self.playing = False
                self.tally.runs += 1
            # An opponent's clear ends the run under a move that is on its way.
            case "error" if message["code"] != "run_over":
                self.tally.errors.append(f"{message['code']}: {message['message']}")

    def stop(self) -> None:
        self.playing = False
        self.say("stop", race=self.race.decode())


class Racer(Guest):
    """Follows its table's line, and parses nothing while it does."""

    def __init__(self, tally: Tally, table: "Table") -> None:
        super().__init__(tally)
        self.table = table
        self.ready = False

    def move(self, due: float) -> None:
        line, seq = self.table.line, self.seq
        self.seq = seq + 1
        self.dues.append(due)
        self.send(MOVE % (self.race, seq + 1, line.moves[seq]))
        if seq + 1 == len(line.moves):
            self.playing = False
            if not line.ends_itself:
                self.stop()

    def received(self, message: bytes) -> None:
        if message.startswith(_MOVED):
            self.answered()
        else:
            super().received(message)

    def heard(self, message: Message) -> None:
        super().heard(message)
        match message["type"]:
            case "moved":
                self.answered()
            case "room" if message.get("ref") == _NEW_ROOM:
                self.table.guest.say("join_room", code=message["code"])
            case "board" if self.eager:
                self.move(perf_counter())
            case "welcome" if message["race"] is None:
                self.table.sit(self)
            case "race_end":
                self.table.sit(self)


class Table:
    """Two racers who meet in a new room for each line."""

    def __init__(self, tally: Tally, lines: Iterator[Line]) -> None:
        self.host, self.guest = Racer(tally, self), Racer(tally, self)
        #: Called in place of the next race, when one has ended.
        self.instead: Callable[[Table], None] | None = None
        self.line: Line
        self._lines = lines

    def sit(self, racer: Racer) -> None:
        racer.ready = True
        if not (self.host.ready and self.guest.ready):
            return
        self.host.ready = self.guest.ready = False
        if self.instead and racer.race:
            self.instead(self)
            return
        line = self.line = next(self._lines)
        self.host.say(
            "create_room", game=line.game, seed=line.seed, time_limit_s=3600, ref=_NEW_ROOM
        )


class Contender(Guest):
    """Plays rated races. Their seeds are secret, so it has to read the board and think."""

    def __init__(self, tally: Tally, game: str) -> None:
        super().__init__(tally)
        self.game = get_game(game)
        #: Each one is good for a place in the queue. Players may share them.
        self.tickets: Iterator[object] = iter(())
        self.stop_at: int | None = None
        self.hold_at: int | None = None
        self.waiting = False
        self._board: Message = {}
        self._strategy: Strategy

    def queue(self) -> None:
        if next(self.tickets, None) is not None:
            self.say("queue", game=self.game.id)

    def heard(self, message: Message) -> None:
        super().heard(message)
        match message["type"]:
            case "queued":
                self.waiting = True
            case "board":
                self.waiting = False
                self._board = {"hidden": {}} | message
                self._strategy = self.game.player("medium", self.token or "")
                self.move(perf_counter())
            case "moved":
                self.answered()
                self._board["piles"] |= message.pop("piles")
                self._board["hidden"] |= message.pop("hidden", {})
                self._board |= message
                self.move(perf_counter())
            case "race_end":
                self.queue()

    def move(self, due: float) -> None:
        board = self._board
        if not board["legal"] or self.seq == self.hold_at:
            return
        shown = (board[name] for name in _VIEW_FIELDS)
        move = None if self.seq == self.stop_at else self._strategy(View(self.game.id, *shown))
        if move is None:
            self.stop()
        else:
            self.seq += 1
            self.dues.append(due)
            self.send(MOVE % (self.race, self.seq, move.encode()))
