"""A race, as one of its players or a watcher sees it."""

import inspect
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from functools import lru_cache

from samedeal_protocol import messages, pasted
from samedeal_protocol.games import GAMES, UNDO, Advice, Memory, View
from samedeal_protocol.messages import Message, Player, RaceEnd

from .errors import NotFound, NotStarted, RunOver, checked
from .link import RECHECK_S, Link
from .own_run import OwnRun


@lru_cache(maxsize=32)
def _first_score(game: str) -> int:
    """The score of an opening board, which is the same on every deal of a game."""
    return GAMES[game].deal("").score if game in GAMES else 0


class Scoreboard:
    """What everyone may know of a race."""

    def __init__(self, link: Link, header: messages.RaceStart | messages.Watching) -> None:
        #: The message that announced the race: commitment, ratings, date and so on.
        self.header = header
        self.id = header.race
        self.game = header.game
        self.mode = header.mode
        self.players: list[Player] = header.players
        self.starts_at = header.starts_at
        self.ends_at = header.ends_at
        #: The latest known score of each player, by id.
        self.scores = dict.fromkeys(
            (player.id for player in header.players), _first_score(self.game)
        )
        #: How each run that is over ended, by player id.
        self.outcomes: dict[str, str] = {}
        #: The result, once there is one.
        self.end: RaceEnd | None = None
        self._link = link

    def _apply(self, message: Message) -> None:
        match message:
            case messages.Progress():
                self.scores[message.player] = message.score
                if message.outcome:
                    self.outcomes[message.player] = message.outcome
            case RaceEnd():
                self.end = message
                for standing in message.standings:
                    self.scores[standing.player.id] = standing.score
                    self.outcomes[standing.player.id] = standing.outcome


class Race(Scoreboard):
    """Your seat in a race. It keeps itself current, across lost connections too."""

    header: messages.RaceStart

    def __init__(self, link: Link, header: messages.RaceStart, player_id: str) -> None:
        super().__init__(link, header)
        #: The time credited for waiting on the network. Your clock runs out at `ends_at + lag_ms`.
        self.lag_ms = 0
        #: When your latest move was acknowledged, by `time.monotonic()`; None before the first.
        self.moved_at: float | None = None
        self._me = player_id
        self._run = OwnRun(link, self.id, self.game)

    @property
    def board(self) -> View:
        """Your board after the last stored move. Each change makes a new `View`."""
        if self._run.board is None:
            raise NotStarted("There is no board yet: `await race.started()` waits for it.")
        return self._run.board

    @property
    def memory(self) -> Memory:
        """All that this object has been shown of your run. Its `guess` is a board to search on."""
        return self._run.memory

    @property
    def playing(self) -> bool:
        """Whether there is a board with a move to make on it."""
        return not self._run.over and bool(self._run.board and self._run.board.legal)

    @property
    def seq(self) -> int:
        """How many of your moves are stored."""
        return self._run.seq

    @property
    def pending(self) -> int:
        """How many of your moves are on their way to being stored."""
        return self._run.pending

    @property
    def history(self) -> Mapping[int, str]:
        """The moves made through this object that the server has stored, by `seq`."""
        return dict(self._run.history)

    @property
    def outcome(self) -> str | None:
        """How your run ended, or None until it has."""
        return self.outcomes.get(self._me)

    async def started(self) -> None:
        """Wait out the countdown."""
        await self._until(lambda: self._run.board or self._run.over)

    async def move(self, move: str, *more: str) -> bool:
        """Make a move, or several in a row, and return True once all are stored.

        False means that the run ended first, or that the server put the board back. Calls need
        not wait for each other: moves are made in the order of the calls.
        """
        for text in (move, *more):
            checked(messages.Move, race=self.id, seq=1, move=text)
        await self.started()
        return await self._run.play((move, *more))

    async def undo(self, moves: int = 1) -> bool:
        """In practice, take back the last move, or as many as one gesture made."""
        return moves < 1 or await self.move(*[UNDO] * moves)

    async def hint(self) -> str | None:
        """In practice, what a good player would do, or None when nothing in sight helps."""
        advice = await self.advice()
        return advice.moves[0] if advice else None

    async def advice(self) -> Advice | None:
        """The hint, with the rest of its gesture and the reason for it."""
        try:
            hint = await self._link.ask(messages.GetHint(race=self.id), messages.Hint)
        except RunOver:
            return None
        return Advice(hint.moves or [hint.move], hint.why or "") if hint.move else None

    async def stop(self) -> None:
        """End your run and keep its score. Nothing happens if it is over already."""
        await self.started()
        await self._run.settled()
        if not self._run.over:
            try:
                await self._link.ask(messages.Stop(race=self.id), Message)
            except RunOver:
                self._run.end()
            except NotFound as error:
                self._run.end(error)

    async def sync(self) -> None:
        """Read what the server has stored. The library does so itself whenever it is in doubt."""
        try:
            with suppress(NotStarted):
                await self._link.ask(messages.Sync(race=self.id), Message)
        except NotFound as error:
            self._run.end(error)

    async def result(self) -> RaceEnd:
        """Wait until every run has ended. Raises `NotFound` if the server has lost the race."""
        await self._until(lambda: self._closed)
        if self.end is None:
            raise NotFound(f"The server no longer has race {self.id}.")
        return self.end

    async def play(self, strategy: Callable[[View], str | Awaitable[str | None] | None]) -> RaceEnd:
        """Make the moves that `strategy` picks, stop when it gives None, and await the result."""
        # A failover can bring a run that had ended back to life.
        while not self._closed:
            await self._until(lambda: self.playing or self._closed)
            while self.playing:
                seq = self.seq
                move = strategy(self.board)
                if inspect.isawaitable(move):
                    move = await move
                if self.seq == seq:
                    await (self.stop() if move is None else self.move(move))
        return await self.result()

    def __repr__(self) -> str:
        state = self.outcome or ("playing" if self.playing else "waiting")
        return f"<Race {self.id} {self.game} {self.mode} score={self.scores[self._me]} {state}>"

    @property
    def _closed(self) -> bool:
        return bool(self.end or self._run.lost)

    async def _until(self, holds: Callable[[], object]) -> None:
        while not await self._link.until(holds, RECHECK_S):
            await self.sync()

    def _apply(self, message: Message) -> None:
        super()._apply(message)
        match message:
            case messages.RaceStart():
                self.header = message
                self.ends_at = message.ends_at
                self.outcomes.clear()
                self._run.over = False
            case messages.Moved():
                self._run.apply_moved(message)
                self.moved_at = time.monotonic()
                self.lag_ms = message.lag_ms or 0
                self.scores[self._me] = message.score
            case messages.Board():
                # The server pushes a board only to a live run: if this one had ended, a
                # failover has lost that ending.
                if message.ref is None:
                    self.outcomes.pop(self._me, None)
                    self._run.over = False
                self._run.apply_board(message)
                self.lag_ms = message.lag_ms or 0
                self.scores[self._me] = message.score
                self.ends_at = message.ends_at
        if self.outcome:
            self._run.end()


def race_id(race: Scoreboard | str) -> str:
    """The id of a race that a caller gives as an object, or as an id or a link that was pasted."""
    if isinstance(race, Scoreboard):
        return race.id
    return pasted.race_id(race) if isinstance(race, str) else race
