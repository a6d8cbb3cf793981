"""The race: the table, the clock, everyone's progress, and the player's keys and clicks."""

import asyncio
import time

from rich.text import Text
from textual import events
from textual.app import ComposeResult

from samedeal_protocol.games import STOCK, Game, View, card_move, card_name
from samedeal_protocol.messages import Player
from samedeal_protocol.modes import Flag, has_flag

from ..errors import NotFound
from ..race import Race
from ..wording import ending_words, table_words, too_late_words
from . import banner
from .cards import ACCENT, CHOSEN, TARGET, Size, Spot
from .deadlines import Deadline, LineCheck, nearest_deadline
from .gesture_queue import MOVES_LOST, GestureQueue
from .gestures import TAKE_BACK, Gesture
from .page import LiveText
from .results import ResultPage, dealt
from .rules import RulesPage, reminder
from .table import WASTE
from .table_screen import TableScreen

_NOTICE_S = 8.0
_BELL_FROM_S = 5
_STALLED_S = 3.0


class RaceScreen(TableScreen):
    def __init__(self, race: Race, game: Game) -> None:
        super().__init__(game, lambda: self._gestures.board, self._make)
        self.race = race
        self._gestures: GestureQueue = GestureQueue(race, game, self.say, self.redraw)
        self._line = LineCheck(self.samedeal)
        self._head = LiveText("head")
        self._notice = ("", 0.0)
        # The latest board that was searched for anything that helps, and whether it had nothing.
        self._spent: tuple[View | None, bool] = (None, False)
        self._searching = False
        self._hint: tuple[View, dict[Spot, str]] | None = None
        self._stored = race.seq
        self._spread = False
        self._stopping = False
        #: The seconds that were left of a deadline when the bell last rang.
        self._rang_at = 0

    def compose(self) -> ComposeResult:
        yield from (self._head, self._table, self._status, self._bar)

    def on_mount(self) -> None:
        self.attempt(self._await_result)
        self.attempt(self._line.run, "line")
        if dealt(self.race):
            self._gestures.advance()

    def say(self, notice: str) -> None:
        self._notice = (table_words(notice, self._game), time.monotonic() + _NOTICE_S)
        self.redraw()

    def reload(self) -> None:
        if self._drawn and not self.race.outcome and self._notice[0] != MOVES_LOST:
            self.say("Connected again: your run has resumed.")

    def redraw(self) -> None:
        if not self.is_attached:
            return
        race, now, width = self.race, self.client.now(), self.size.width
        if race.seq < self._stored:
            self._notice = (MOVES_LOST, time.monotonic() + _NOTICE_S)
        self._stored = race.seq
        board = dealt(race) and self._gestures.board
        left_ms = race.ends_at + race.lag_ms - max(now, race.starts_at)
        ping = "" if self.client.ping_ms is None else f"Ping {self.client.ping_ms} ms"
        head = [
            banner.title(race, board, left_ms, width, ping),
            *banner.leaders(race, self._game.cards, self._own(), Text("You", "bold"), width),
        ]
        self._head.show(Text("\n", no_wrap=True).join(head))
        deadline = self._deadline(now) if board else None
        self._ring(deadline)
        status = self._status_line(deadline)
        self._status.show(status)
        # A sentence that needs two lines takes that of the keys, so that no card moves.
        self._bar.display = status.cell_len <= width
        self._status.set_class(status.cell_len > width, "long")
        self._bar.offer(self._keys())
        if board:
            self.draw_table(board, self._marks(board), spread=self._spread)
        else:
            self._draw_countdown(max(-((now - race.starts_at) // 1000), 1))

    def on_key(self, event: events.Key) -> None:
        """Every key comes through here: a binding would reach the game later, out of order."""
        key = event.key
        stopping, self._stopping = self._stopping, False
        if key == "question_mark":
            self.app.push_screen(RulesPage(self._game))
        elif key == "s":
            self._spread = not self._spread
        elif self.race.outcome:
            if key == "escape":
                self.samedeal.go_back()
        elif not dealt(self.race):
            pass
        elif stopping and key in ("y", "enter"):
            if not self._line.down:
                self.attempt(self._stop)
        elif key == "escape" and (stopping or self._controls.half_made):
            self._controls.cancel()
        elif not self._controls.key(key):
            self._other_key(key)
        self.redraw()

    def on_mouse_up(self, event: events.MouseUp) -> None:
        if not self._bar.region.contains_point(event.screen_offset):
            self._stopping = False

    def _draw_countdown(self, seconds: int) -> None:
        size = Size(*self._table.size)
        if self._drawn != (drawn := (seconds, size)):
            self._drawn = drawn
            self._table.show(banner.countdown(seconds, self._game, size))

    async def _await_result(self) -> None:
        try:
            result = await self.race.result()
        except NotFound:
            self.app.notify("The server has lost this race. It counts for nothing.")
            self.samedeal.go_back()
        else:
            await self._gestures.idle()
            self.workers.cancel_group(self, "line")
            self.samedeal.cover(self, ResultPage(self.race, result, self._gestures.too_late))

    async def _stop(self) -> None:
        await self._gestures.idle()
        await self.race.stop()

    def _own(self) -> Player:
        return next(each for each in self.race.players if each.id == self.client.player.id)

    def _other_key(self, key: str) -> None:
        if key in ("escape", "q"):
            self._controls.cancel()
            self._stopping = True
        elif key in ("u", "h") and not has_flag(self.race.mode, Flag.UNDO):
            self.say("Undo and hints are for practice.")
        elif key == "u":
            self._controls.cancel()
            self._make(TAKE_BACK)
        elif key == "h":
            self.attempt(self._give_hint, "hint")

    def _make(self, gesture: Gesture) -> None:
        self._notice = ("", 0.0)
        if not self._line.down:
            self._gestures.add(gesture)

    async def _give_hint(self) -> None:
        await self._gestures.idle()
        board = self.race.board
        advice = self._game.advise(board)
        if advice is None:
            spent = await asyncio.to_thread(self._game.spent, board, self.race.memory.stock)
            self.say(
                "Nothing in sight helps. Undo with u, or stop with q."
                if spent
                else "No obvious move is left, but a longer line still helps."
            )
        elif move := card_move(advice.moves[0]):
            cards = board.piles[move.source]
            index = len(cards) - move.count * advice.moves.count(advice.moves[0])
            self._hint = (board, {Spot(move.source, index): CHOSEN, Spot(move.target): TARGET})
            way = f"{card_name(cards[index])} from {move.source} to {move.target}"
            self.say(f"Hint: {way}. {advice.why}")
        else:
            self._hint = (board, {Spot(STOCK): CHOSEN})
            self.say(f"Hint: {advice.why}")

    def _spot_at(self, event: events.MouseEvent) -> Spot | None:
        return None if self.race.outcome else super()._spot_at(event)

    def _marks(self, board: View) -> dict[Spot, str]:
        hinted = self._hint[1] if self._hint and self._hint[0] is board else {}
        return self._controls.marks() or hinted

    def _deadline(self, now: int) -> Deadline | None:
        if self.race.outcome:
            return None
        cut_off = self._line.down or not self.client.connected
        silent_ms = round((time.monotonic() - self.samedeal.heard_at) * 1000)
        return nearest_deadline(self.race, now, silent_ms if cut_off else None)

    def _ring(self, deadline: Deadline | None) -> None:
        seconds = -(-deadline.left_ms // 1000) if deadline else 0
        if seconds != self._rang_at and 0 < seconds <= _BELL_FROM_S:
            self.app.bell()
        self._rang_at = seconds

    def _status_line(self, deadline: Deadline | None) -> Text:
        race, (notice, until) = self.race, self._notice
        warning = deadline.warning if deadline else ""
        if not race.end and (self._line.down or not self.client.connected):
            return _urgent(f"No connection. Reconnecting… {warning}")
        if self._gestures.unstored_s > _STALLED_S:
            return _urgent(f"The server is slow to store your moves. They are kept. {warning}")
        if race.outcome:
            waiting = "" if race.end else "Waiting for the others…"
            never_moved = bool(race.header.first_move_by) and not race.seq
            why = ending_words(race.outcome, never_moved=never_moved) or "Your run is over."
            late = self._gestures.too_late
            return Text(" ".join(filter(None, [why, too_late_words(late), waiting])))
        if self._stopping:
            return _urgent(f"Stop here and keep your score of {self._gestures.board.score}? y or n")
        if self._gestures.finishing:
            return Text("The win is certain, so the cards go home by themselves.", "bold")
        if self._controls.half_made:
            return Text(self._controls.prompt())
        said = notice if time.monotonic() < until else "" if race.seq else _caution(race)
        if deadline:
            return _urgent(f"{warning} {said}")
        if said:
            return Text(said, "bold") if said == notice else _urgent(said)
        if race.seq and self._is_spent():
            stock = "No card of the stock plays" if race.board.redeals else "The stock is spent"
            return _urgent(f"{stock} and nothing helps. Press q to stop and keep the score.")
        return Text(reminder(self._game), "dim")

    def _is_spent(self) -> bool:
        if self._spent[0] is not self.race.board and not self._searching:
            self._searching = True
            self.attempt(self._search_for_help, "spent")
        return self._spent[1]

    async def _search_for_help(self) -> None:
        """On a thread, since a dead position in Spider takes up to half a second."""
        board, stock = self.race.board, self.race.memory.stock
        self._spent = board, await asyncio.to_thread(self._game.spent, board, stock)
        self._searching = False
        self.redraw()

    def _keys(self) -> list[tuple[str, str]]:
        spread = [("s", "spread")] if WASTE in self._game.kinds else []
        if self.race.outcome:
            return [*spread, ("escape", "leave")]
        if self._stopping:
            return [("y", "stop"), ("n", "play on")]
        aids = [("u", "undo"), ("h", "hint")] if has_flag(self.race.mode, Flag.UNDO) else []
        moves = [("space", "draw"), ("m", "choose a move"), *spread]
        return [*moves, *aids, ("q", "stop"), ("question_mark", "help")]


def _caution(race: Race) -> str:
    """What a player should know before the first move."""
    notes = []
    if race.header.chosen_seed and len(race.players) > 1:
        notes.append("A player chose this deal, and may know it.")
    if race.header.open_table:
        notes.append("Open table: watchers see you play.")
    return " ".join(notes)


def _urgent(text: str) -> Text:
    return Text(f" {text.strip()} ", f"bold #101010 on {ACCENT}")
