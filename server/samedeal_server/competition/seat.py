"""A player's connection to one of their races. Its board is a cache of the stored log."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from pydantic_core import to_json

from samedeal_protocol import messages as m
from samedeal_protocol.games import UNDO, MalformedMove, MoveError, Run, get_game
from samedeal_protocol.messages.fields import Ref
from samedeal_server.storage.link import Refused
from samedeal_server.storage.slot import Slot
from samedeal_server.storage.state import RaceState
from samedeal_server.storage.store import Caller

from . import views
from .follower import START, Follower
from .line import Line
from .refusals import Refusal

if TYPE_CHECKING:
    from .hall import Hall


class Seat(Follower):
    __slots__ = (
        "_answer",
        "_done",
        "_ended",
        "_ends_at",
        "_rose",
        "_slot",
        "caller",
        "practice",
        "resumed",
        "run",
        "seq",
    )

    def __init__(self, hall: "Hall", line: Line, race: str, caller: Caller, resumed: bool) -> None:
        super().__init__(hall, line, race, caller.player)
        self.caller = caller
        self.resumed = resumed
        self.practice = False
        # None unless the run is under way and this is known to match the store.
        self.run: Run | None = None
        self._slot: Slot
        # The board that the client has been sent, if any.
        self.seq: int | None = None
        self._ends_at = 0
        # The move that is on its way to the store.
        self._answer = b""
        self._rose = self._ended = False
        self._done: Callable[[bool | None], None] | None = None

    # Following the race

    async def _update(self) -> None:
        self.show(await self.read())

    async def read(self) -> RaceState:
        known = None if self.run is None else self.run.seq
        return await self.hall.store.own_race(self.caller, self.race, known)

    def announce(self, state: RaceState, ref: Ref | None = None) -> None:
        start = m.RaceStart(ref=ref, **views.header(state))
        self.line.send(start)
        self.told = {} if self.resumed else {player.id: START for player in start.players}
        self.seq = None

    def show(self, state: RaceState) -> None:
        """Send whatever the client lacks."""
        own = state.runs.get(self.caller.player)
        if self.told is None:
            if self.resumed and (own is None or own.outcome):
                self.told = {}
            else:
                self.announce(state)
        if state.result:
            self.run = None
            self.leave()
            if self.told:
                self._report(state)
            self.line.send(views.race_end(state))
            return
        assert own is not None and self.told is not None
        revived = own.outcome is None and self.told.get(self.caller.player, START)[1]
        self._report(state)
        if own.outcome or own.conn != self.caller.conn or state.now < state.starts_at:
            self.run = None
            return
        if own.log is not None:
            self.run = Run(get_game(state.game), state.seed, own.moves())
            self._slot = Slot(state, self.caller)
            self.practice = state.mode == "practice"
        if self.run and (revived or (self.seq, self._ends_at) != (own.seq, state.ends_at)):
            self.seq, self._ends_at = own.seq, state.ends_at
            self.line.send(self._board(self.run))

    def _board(self, run: Run, ref: Ref | None = None) -> m.Board:
        table = views.table(self.race, run)
        return m.Board(ref=ref, **table, legal=run.board.legal(), ends_at=self._ends_at)

    # The player's requests

    async def check(self) -> Run:
        """Read the run again, and return it if it can be played."""
        state = await self.read()
        self.catch_up(state)
        if self.run is not None:
            return self.run
        player = self.caller.player
        outcome: str | None
        if state.result:
            outcome = next(s.outcome for s in state.result.standings if s.player.id == player)
            seq = state.result.seqs[player]
        else:
            outcome, seq = state.runs[player].outcome, state.runs[player].seq
        if outcome:
            message = f"Your run in this race has ended ({outcome})."
            raise Refusal(m.ErrorCode.RUN_OVER, message, race=self.race, seq=seq)
        if state.now < state.starts_at:
            message = f"The race starts in {state.starts_at - state.now} ms: wait for the board."
            raise Refusal(m.ErrorCode.NOT_STARTED, message, race=self.race, seq=0)
        raise Refused("replaced")

    def catch_up(self, state: RaceState) -> None:
        """Like `show`, but a request about a race long over doesn't bring its end again."""
        if state.result and self.told is None:
            self.leave()
        else:
            self.show(state)

    async def sync(self, ref: Ref | None) -> None:
        state = await self.read()
        if state.result:
            if self.told:
                self._report(state)
            self.leave()
            self.line.send(views.race_end(state, ref))
            return
        own = state.runs[self.caller.player]
        if own.outcome is None and own.conn != self.caller.conn:
            # Its board wouldn't count as dealt, so the player could look and stay away unrated.
            raise Refused("replaced")
        if state.now < state.starts_at:
            self.show(state)
            raise Refused("not_started")
        # The log comes only if the cached run doesn't match it.
        cached = self.run if own.log is None else None
        if self.told is not None:
            # The answer is the board, so `show` needn't send one.
            self.seq, self._ends_at = own.seq, state.ends_at
        self.show(state)
        self._ends_at = state.ends_at
        run = cached or self.run or Run(get_game(state.game), state.seed, own.moves())
        self.line.send(self._board(run, ref))

    async def stop(self, ref: Ref | None) -> None:
        # Whoever can stop has been dealt in, so stopping is no way out of a rated race.
        if self.run is None:
            await self.check()
        try:
            score = await self.hall.store.stop(self.caller, self.race)
        except Refused:
            await self.check()
            raise
        assert self.told is not None
        self.run = None
        player, outcome = self.caller.player, m.Outcome.STOPPED.value
        self.told[player] = score, outcome
        self.line.send(
            m.Progress(ref=ref, race=self.race, player=player, score=score, outcome=outcome)
        )

    async def hint(self, ref: Ref | None) -> None:
        run = self.run or await self.check()
        if not self.practice:
            raise Refusal(m.ErrorCode.NOT_ALLOWED, "Only practice has hints.")
        move = run.game.hint(run.view())
        self.line.send(m.Hint(ref=ref, race=self.race, seq=run.seq, move=move))

    def play(self, ask: m.Move | m.Undo, done: Callable[[bool | None], None]) -> None:
        """Check a move and hand it to the store, or raise its refusal with nothing changed.

        `done` gets True once it is stored and acknowledged, False if the store turned it away, and
        None if the store didn't answer.
        """
        run = self.run
        assert run is not None
        seq, best = len(run.moves) + 1, run.score
        if ask.seq != seq:
            message = f"The next `seq` is {seq}, not {ask.seq!s:.20}."
            raise Refusal(m.ErrorCode.BAD_SEQ, message, race=self.race, seq=seq - 1)
        try:
            if ask.type == "move":
                move = ask.move
                self._answer = self._moved(run, run.play(move), ask)
            else:
                move = UNDO
                self._answer = self._undone(run, ask)
        except MoveError as error:
            malformed = isinstance(error, MalformedMove)
            code = m.ErrorCode.BAD_MESSAGE if malformed else m.ErrorCode.ILLEGAL_MOVE
            raise Refusal(code, str(error), race=self.race, seq=seq - 1) from None
        score, outcome = run.score, run.outcome
        self._rose, self._ended, self._done = score > best, outcome is not None, done
        self.hall.store.link.append(
            self._slot.entry(seq, move, score if self._rose else None, outcome), self._stored
        )

    def _moved(self, run: Run, changed: tuple[str, ...], ask: m.Move) -> bytes:
        # Building a `Moved` would double the cost. The tests hold this frame to the schema.
        board = run.board
        piles = board.piles
        frame: dict[str, Any] = {
            "type": "moved",
            "race": self.race,
            "seq": ask.seq,
            "piles": {name: piles[name] for name in changed},
            "stock": board.stock,
            "redeals": board.redeals,
            "score": run.score,
            "legal": board.legal(),
        }
        if ask.ref is not None:
            frame["ref"] = ask.ref
        return to_json(frame)

    def _undone(self, run: Run, ask: m.Undo) -> bytes:
        if not self.practice:
            message = "Only practice has undo."
            raise Refusal(m.ErrorCode.NOT_ALLOWED, message, race=self.race, seq=run.seq)
        run.undo()
        return m.encode(self._board(run, ask.ref))

    def _stored(self, verdict: bool | None) -> None:
        run, done = self.run, self._done
        assert run is not None and done is not None
        self._done = None
        if verdict:
            self.line.send_frame(self._answer)
            self.seq = len(run.moves)
            if self._rose:
                self.hall.rise(self.race, self.caller.player, run.score)
        if not verdict or self._ended:
            self.run = None
        done(verdict)
