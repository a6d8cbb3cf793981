"""A player's place in one race, on one connection. Its board is a cache of the stored log."""

from samedeal_protocol import messages as m
from samedeal_protocol.games import MalformedMove, MoveError, Run, get_game
from samedeal_protocol.messages.fields import Ref
from samedeal_protocol.modes import Flag
from samedeal_server.connection import Connection
from samedeal_server.errors import StoreUnavailable
from samedeal_server.refusals import Refusal, check_release_has

from . import lag, views
from .move_log import MoveLog
from .shapes import RaceState
from .stages import SENDS, Send, Stage, stage_of
from .subscriber import Progress, Subscriber, Subscribers
from .voiding import voiding_if_damaged


class Seat(Subscriber):
    __slots__ = ("_ends_at", "_log", "_may_undo", "_run", "_seq", "_stage")

    player: str

    def __init__(
        self, subscribers: Subscribers, connection: Connection, race: str, stage: Stage
    ) -> None:
        super().__init__(subscribers, connection, race, connection.player_id)
        self._stage = stage
        # None unless the run is being played here and this is known to match the store.
        self._run: Run | None = None
        self._log: MoveLog
        self._may_undo = False
        # Of the board that the client has.
        self._seq = self._ends_at = 0

    # A move

    async def move(self, ask: m.Move | m.Undo) -> None:
        if self._run is not None:
            # The cached run may be behind the store, so a refusal is only final after a read.
            try:
                await self._play(self._run, ask)
                return
            except Refusal:
                pass
        await self._play(await self._reload(), ask)

    async def _play(self, run: Run, ask: m.Move | m.Undo) -> None:
        """Check the move on the cached board, store it, and only then acknowledge it."""
        score_before, unseen_before = run.score, run.unseen
        changed = self._apply(run, ask)
        score, outcome = run.score, run.outcome
        new_score = score if score > score_before else None
        shows_new_card = run.unseen < unseen_before
        owed_ms = lag.owed_ms(self.connection.round_trips_ms) if shows_new_card else 0
        # The cache is ahead of the store until the move is known to be there.
        self._run = None
        try:
            lag_ms = await self._log.append(ask.seq, run.moves[-1], owed_ms, new_score, outcome)
        except BaseException:
            # It may be stored all the same, and the others on this node haven't been told.
            self.subscribers.race_changed(self.race)
            raise
        if lag_ms is False:
            raise Refusal(m.ErrorCode.UNAVAILABLE, "The store turned the move away: send `sync`.")
        self._run, self._seq = None if outcome else run, ask.seq
        if shows_new_card:
            self.connection.measure_round_trip()
        if ask.type == "move":
            self.connection.send_frame(views.moved(self.race, run, changed, lag_ms, ask.ref))
        else:
            self.connection.send(views.board(self.race, run, self._ends_at, lag_ms, ask.ref))
        if new_score:
            self.subscribers.score_rose(self.race, self.player, new_score)

    def _apply(self, run: Run, ask: m.Move | m.Undo) -> tuple[str, ...]:
        """Play on the cached run and name the piles that changed, or refuse and change nothing."""
        seq = run.seq
        if ask.seq != seq + 1:
            message = f"The next `seq` is {seq + 1}, not {ask.seq!s:.20}."
            raise Refusal(m.ErrorCode.BAD_SEQ, message, race=self.race, seq=seq)
        try:
            if ask.type == "move":
                return run.play(ask.move)
            if not self._may_undo:
                message = "Only practice has undo."
                raise Refusal(m.ErrorCode.NOT_ALLOWED, message, race=self.race, seq=seq)
            run.undo()
            return tuple(run.board.piles)
        except MoveError as error:
            malformed = isinstance(error, MalformedMove)
            code = m.ErrorCode.BAD_MESSAGE if malformed else m.ErrorCode.ILLEGAL_MOVE
            raise Refusal(code, str(error), race=self.race, seq=seq) from None

    # The player's other requests

    async def sync(self, ref: Ref | None) -> None:
        state = await self.read(with_run=True)
        stage = stage_of(state, self.player, self.connection.id)
        if stage is Stage.SETTLED:
            self.show(state, withhold=Send.END)
            self.connection.send(views.race_end(state, ref))
            return
        if stage is Stage.TAKEN_OVER:
            # Its board wouldn't count as dealt, so the player could look and stay away unrated.
            raise _taken_over()
        if not state.has_started:
            self.show(state)
            raise Refusal(m.ErrorCode.NOT_STARTED, "The race hasn't started: wait for the board.")
        assert state.own_run is not None
        self.show(state, withhold=Send.BOARD | Send.BOARD_IF_CHANGED)
        self._send_board(state.own_run, state, ref)

    async def stop(self, ref: Ref | None) -> m.Progress:
        # Whoever can stop has been dealt in, so stopping is no way out of a rated race.
        if self._run is None:
            await self._reload()
        try:
            stopped = await self.subscribers.store.call(
                "races.requests.stop", **self.connection.caller, race=self.race
            )
        except (Refusal, StoreUnavailable):
            await self._reload()
            raise
        assert self.sent is not None
        self._stage, self._run = Stage.ENDED, None
        progress = self.sent[self.player] = Progress(stopped["score"], m.Outcome.STOPPED.value)
        return m.Progress(ref=ref, race=self.race, player=self.player, **progress._asdict())

    async def hint(self, ref: Ref | None) -> m.Hint:
        run = self._run or await self._reload()
        if not self._may_undo:
            raise Refusal(m.ErrorCode.NOT_ALLOWED, "Only practice has hints.")
        return views.hint(self.race, run, ref)

    # Keeping up with the store

    async def _update(self) -> None:
        self.show(await self.read())

    async def read(self, with_run: bool = False) -> RaceState:
        """The race as stored, with `own_run` if that is being played here or is asked for."""
        store = self.subscribers.store
        return await voiding_if_damaged(store, self.race, lambda: self._read(with_run))

    async def _read(self, with_run: bool) -> RaceState:
        """A board that is about to be sent is first marked as dealt."""
        try:
            state = await self._read_subscribed(self._read_once)
            if not state.result:
                check_release_has(state.game, state.mode)
            is_playing = stage_of(state, self.player, self.connection.id) is Stage.PLAYING
            if is_playing and not state.runs[self.player].dealt and not await self._deal_in():
                return await self._read(with_run)
            if is_playing or (with_run and state.has_started and not state.result):
                state.own_run = await self._replayed(state)
        except (Refusal, StoreUnavailable) as error:
            # A race that a request merely named may be none of theirs. If it is, it is resumed.
            if isinstance(error, Refusal) or self._stage is Stage.ASKED_ABOUT:
                self.leave()
            raise
        return state

    async def _deal_in(self) -> bool:
        """False if the run has just ended, or been taken over."""
        reply = await self.subscribers.store.call(
            "races.requests.deal_in",
            **self.connection.caller,
            race=self.race,
            owed=lag.owed_ms(self.connection.round_trips_ms),
        )
        return bool(reply["dealt"])

    async def _read_once(self) -> RaceState:
        return await self.subscribers.store.fetch(
            RaceState,
            "races.state.read_for_player",
            race=self.race,
            player=self.player,
            seq=self._run and self._run.seq,
        )

    async def _reload(self) -> Run:
        """Read the run again and return it, or raise why it can't be played."""
        state = await self.read()
        self.show(state)
        if self._run is not None:
            return self._run
        if self._stage is Stage.COUNTDOWN:
            message = f"The race starts in {state.starts_at - state.now} ms: wait for the board."
            raise Refusal(m.ErrorCode.NOT_STARTED, message, race=self.race, seq=0)
        if self._stage is Stage.TAKEN_OVER:
            raise _taken_over()
        outcome, seq = _ending(state, self.player)
        message = f"Your run in this race has ended ({outcome})."
        raise Refusal(m.ErrorCode.RUN_OVER, message, race=self.race, seq=seq)

    def announce(self, state: RaceState, ref: Ref | None) -> None:
        """Answer a request that starts this race, or resumes it, with all that a client needs."""
        if self._stage is not Stage.SEATED:
            self._stage = Stage.RESUMED
        self.show(state, start_ref=ref)

    def show(
        self, state: RaceState, *, withhold: Send = Send.NOTHING, start_ref: Ref | None = None
    ) -> None:
        """Go to the stage that the store is at, and send what `SENDS` has for the way there."""
        before, self._stage = self._stage, stage_of(state, self.player, self.connection.id)
        send = SENDS[before][self._stage] & ~withhold
        self._run = state.own_run if self._stage is Stage.PLAYING else None
        if self._run:
            self._log = MoveLog(self.subscribers.store, state, self.connection.caller)
            self._may_undo = Flag.UNDO in state.flags
        if self._stage is Stage.SETTLED:
            self.leave()

        if Send.START in send:
            self._send_start(state, start_ref, is_new=before is Stage.SEATED)
        if Send.PROGRESS in send:
            self.sent = self.sent or {}
            self._send_progress(state)
        if self._run:
            has_changed = (self._seq, self._ends_at) != (self._run.seq, state.ends_at)
            if Send.BOARD in send or (Send.BOARD_IF_CHANGED in send and has_changed):
                self._send_board(self._run, state)
        if Send.END in send:
            self.connection.send(views.race_end(state))

    async def _replayed(self, state: RaceState) -> Run:
        """The run as stored. Its log comes with the state only if the cache doesn't match it."""
        own = state.runs[self.player]
        if own.log is None:
            assert self._run is not None
            return self._run
        opening = Run(get_game(state.game), state.seed)
        return await self.subscribers.replayer.play_on(self.connection, opening, own.moves())

    def _send_start(self, state: RaceState, ref: Ref | None, is_new: bool) -> None:
        start = views.race_start(state, ref)
        self.connection.measure_round_trip()
        self.connection.send(start)
        # Clients take every score of a new race to be 1, until a `progress` says otherwise.
        assumed = is_new and state.opening_score == 1
        self.sent = {player.id: Progress(1) for player in start.players} if assumed else {}

    def _send_board(self, run: Run, state: RaceState, ref: Ref | None = None) -> None:
        self._seq, self._ends_at = run.seq, state.ends_at
        lag_ms = state.runs[self.player].lag
        self.connection.measure_round_trip()
        self.connection.send(views.board(self.race, run, state.ends_at, lag_ms, ref))


def _taken_over() -> Refusal:
    message = "This connection no longer holds your seat."
    return Refusal(m.ErrorCode.UNAVAILABLE, message, reason="replaced")


def _ending(state: RaceState, player: str) -> tuple[str | None, int]:
    """The outcome of a run that has ended, and how many moves it stored."""
    if state.result:
        own = next(standing for standing in state.result.standings if standing.player.id == player)
        return own.outcome, state.result.seqs[player]
    return state.runs[player].outcome, state.runs[player].seq
