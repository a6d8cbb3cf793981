"""Watching a race or a room: everyone's progress, the boards that may be seen, and the result."""

from functools import partial

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text
from textual import events
from textual.app import ComposeResult

from samedeal_protocol import pasted
from samedeal_protocol.games import GAMES
from samedeal_protocol.messages import Player
from samedeal_protocol.printable import plain

from ..client import Client
from ..display import game_name, player_name, standings_table
from ..errors import BadRequest
from ..naming import player_label
from ..watching import WatchedRace, WatchedRoom
from ..wording import verdict
from . import banner
from .analysis_screen import AnalysisScreen
from .base import LiveScreen
from .cards import ACCENT, CanvasWidget, Size
from .page import KeyBar, LiveText
from .table import Table

_EVENT_CODE_LENGTH = 8


def names_a_room(text: str) -> bool:
    """Whether pasted text is a room's code or link. An event's code and a race's id are longer."""
    if link := pasted.page_link(text):
        return bool(link.after("room") or link.after("watch", "room"))
    return len(pasted.room_code(text)) < _EVENT_CODE_LENGTH


def names_an_event(text: str) -> bool:
    if link := pasted.page_link(text):
        return bool(link.after("event") or link.after("watch", "event"))
    return len(pasted.room_code(text)) == _EVENT_CODE_LENGTH


async def watch_pasted(client: Client, text: str, *, may_play: bool) -> "WatchScreen":
    if names_an_event(text):
        raise BadRequest("That is an event. See it under Events, or with `samedeal event`.")
    watched = await (
        client.watch_room(text, latest=True) if names_a_room(text) else client.watch(text)
    )
    return WatchScreen(watched, may_play=may_play)


class WatchScreen(LiveScreen):
    """It is pushed over the screen that led to it. With `may_play`, ghosts can be raced from it."""

    ALLOW_SELECT = False

    def __init__(self, watched: WatchedRace | WatchedRoom, *, may_play: bool = True) -> None:
        super().__init__()
        self._room = watched if isinstance(watched, WatchedRoom) else None
        self._race = watched if isinstance(watched, WatchedRace) else None
        self._may_play = may_play
        self._room_closed = False
        #: The picked player's place in `_players`.
        self._picked = 0
        self._wants_board = bool(self._room and self._room.room.open_table)
        self._head = LiveText("head")
        self._scores = LiveText("scores")
        self._table = CanvasWidget()
        self._status = LiveText("status")
        self._bar = KeyBar()
        self._drawn: object = None

    def compose(self) -> ComposeResult:
        yield from (self._head, self._scores, self._table, self._status, self._bar)

    def on_mount(self) -> None:
        self.attempt(self._follow)

    def redraw(self) -> None:
        race, width = self._race, self.size.width
        self._status.show(Text(self._status_line()))
        self._bar.offer(self._keys())
        game = GAMES.get(race.game) if race else None
        board = race.boards.get(self._player(race).id) if race and self._wants_board else None
        self._table.display = bool(board and game)
        self._scores.display = not self._table.display
        self._head.set_class(self._scores.display, "short")
        if race is None:
            assert self._room
            self._head.show(Text(f" {game_name(self._room.room.game)} · room", "bold"))
            self._scores.show(self._members(self._room))
            return
        left_ms = race.ends_at - max(self.client.now(), race.starts_at)
        head = [banner.title(race, board, left_ms, width, "watching")]
        if board and game:
            player, size = self._player(race), Size(*self._table.size)
            head += banner.leaders(race, game.cards, player, Text(), width)
            if self._drawn != (drawn := (board, size)):
                self._drawn = drawn
                self._table.show(Table(game, board, size, {}, spread=False).canvas)
        else:
            self._scores.show(self._standings(race, width))
        self._head.show(Text("\n", no_wrap=True).join(head))

    def on_key(self, event: events.Key) -> None:
        race = self._race
        match event.key:
            case "escape" | "q":
                self.app.run_worker(self.client.unwatch(), exit_on_error=False)
                self.app.pop_screen()
            case "down" | "right" | "tab":
                self._picked += 1
            case "up" | "left" | "shift+tab":
                self._picked -= 1
            case "b" | "enter":
                self._wants_board = not self._wants_board
            case "v" if race and race.end:
                player = self._player(race).id
                self.app.push_screen(AnalysisScreen(race.id, player, may_play=self._may_play))
            case "g" if race and race.end and self._may_play:
                self.start(partial(self.client.race_ghost, race, self._player(race).id, wait=False))
        self.redraw()

    async def _follow(self) -> None:
        if self._room:
            async for race in self._room:
                self._race = race
                self.attempt(partial(self._await_result, race), "result")
            self._room_closed = True
        elif self._race:
            await self._await_result(self._race)

    async def _await_result(self, race: WatchedRace) -> None:
        self._wants_board = race.header.open_table
        await race.result()
        self._wants_board, self._picked = False, 0

    def _player(self, race: WatchedRace) -> Player:
        players = [each.player for each in race.end.standings] if race.end else race.players
        return players[self._picked % len(players)]

    def _standings(self, race: WatchedRace, width: int) -> RenderableType:
        picked = self._player(race)
        if race.end:
            said = Text(verdict(race.end, None), f"bold {ACCENT}")
            return Padding(Group(said, standings_table(race.end.standings, picked.id)), (1, 2))
        cards = GAMES[race.game].cards if race.game in GAMES else max(*race.scores.values(), 1)
        bars = [
            banner.progress(race, cards, p, width, Text() if p is picked else None)
            for p in race.players
        ]
        return Padding(Text("\n\n" if len(bars) <= 8 else "\n", no_wrap=True).join(bars), (1, 0))

    def _members(self, watched: WatchedRoom) -> RenderableType:
        room = watched.room
        heading = Text(f"Room {plain(room.code)}: {len(room.players)} of {room.seats}", "bold")
        return Padding(Group(heading, *map(player_name, room.players)), (1, 2))

    def _status_line(self) -> str:
        race = self._race
        if not self.client.connected:
            return "The connection is lost. Reconnecting…"
        if self._room_closed:
            return "The room has closed."
        if race is None or (race.end and self._room):
            return "The room's next race will show here."
        return "" if race.boards else "The boards open when every run has ended."

    def _keys(self) -> list[tuple[str, str]]:
        race, keys = self._race, []
        if race and len(race.players) > 1 and (race.boards or race.end):
            keys.append(("down", "next player"))
        if race and race.boards:
            keys.append(("b", "scores" if self._wants_board else "board"))
        if race and race.end:
            keys.append(("v", "analysis"))
        if race and race.end and self._may_play:
            player = self._player(race)
            whose = "this ghost" if player.ghost else f"the ghost of {player_label(player, 13)}"
            keys.append(("g", f"race {whose}"))
        return [*keys, ("escape", "back")]
