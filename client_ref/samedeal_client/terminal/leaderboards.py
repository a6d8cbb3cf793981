"""The leaderboards, a page at a time."""

import datetime
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import Static, Tab, Tabs

from samedeal_protocol.messages import Leaderboard

from ..display import BOARDS, leaderboard_table, leaderboard_title
from .base import LiveScreen
from .page import KeyBar

_PAGE = 14


class LeaderboardPage(LiveScreen):
    AUTO_FOCUS: ClassVar[str] = "Tabs"

    def __init__(self, board: str = "rating", date: str | None = None) -> None:
        super().__init__()
        self._board = board
        self._date = date
        self._bots = False
        self._page: Leaderboard | None = None
        self._panel = Vertical(id="panel")
        self._body = Static("Loading…", id="body", markup=False)
        self._bar = KeyBar()

    def compose(self) -> ComposeResult:
        with self._panel:
            yield Tabs(*(Tab(name, id=board) for board, name in BOARDS.items()), active=self._board)
            yield self._body
        yield self._bar

    def redraw(self) -> None:
        dated = [("e", "earlier"), ("l", "later")] if self._board in ("daily", "season") else []
        others = [("m", "me"), ("g", "game"), ("b", "people" if self._bots else "bots")]
        self._bar.offer([("n", "next"), ("p", "previous"), *dated, *others, ("escape", "back")])

    def on_tabs_tab_activated(self, event: Tabs.TabActivated) -> None:
        if event.tab.id != self._board:
            self._board, self._date = str(event.tab.id), None
        self._load()

    def on_key(self, event: events.Key) -> None:
        page = self._page
        match event.key:
            case "escape" | "q":
                self.samedeal.go_back()
            case "g":
                self.samedeal.next_game()
                self._load()
            case "b":
                self._bots = not self._bots
                self._load()
            case "m" if page and page.own:
                self._load(around=self.client.player.id)
            case "n" | "down" | "pagedown" if page and page.offset + _PAGE < page.total:
                self._load(page.offset + _PAGE)
            case "p" | "up" | "pageup" if page:
                self._load(max(page.offset - _PAGE, 0))
            case "e" | "l" if page and page.date:
                self._date = self._step(page.date, later=event.key == "l")
                self._load()

    def _step(self, shown: str, *, later: bool) -> str:
        """A day in the next or the former period. A season is named by its first day."""
        days = -1 if not later else 31 if self._board == "season" else 1
        today = datetime.datetime.fromtimestamp(self.client.now() / 1000, datetime.UTC).date()
        return str(min(datetime.date.fromisoformat(shown) + datetime.timedelta(days), today))

    def _load(self, offset: int = 0, around: str | None = None) -> None:
        async def load() -> None:
            self._show(
                await self.client.leaderboard(
                    self.samedeal.game.id,
                    self._board,
                    date=self._date,
                    bots=self._bots,
                    offset=offset,
                    limit=_PAGE,
                    around=around,
                )
            )

        self.attempt(load, "page")

    def _show(self, page: Leaderboard) -> None:
        self._page = page
        self._panel.border_title = Text(leaderboard_title(page))
        own = f"Your rank: {page.own.rank:,} of" if page.own else "Players:"
        self._panel.border_subtitle = f"{own} {page.total:,}"
        table = leaderboard_table(page, self.client.player.id, races=False)
        table.expand = True
        table.columns[1].ratio = 1
        self._body.update(table if page.entries else "\nNobody is on this board yet.")
