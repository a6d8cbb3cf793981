"""The leaderboards, a page at a time."""

import datetime
from functools import partial
from typing import ClassVar

from rich.console import Group, RenderableType
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import Static, Tab, Tabs

from samedeal_protocol.messages import Entry, Leaderboard

from ..display import BOARDS, contenders_table, leaderboard_table, leaderboard_title
from ..wording import needs_words
from .base import LiveScreen
from .page import KeyBar
from .profile import PlayersPage

_PAGE = 13


class LeaderboardPage(LiveScreen):
    AUTO_FOCUS: ClassVar[str] = "Tabs"

    def __init__(self, board: str = "established", date: str | None = None) -> None:
        super().__init__()
        self._board = board
        self._date = date
        self._bots = self._followed = False
        #: The picked line of the page, on a board whose lines are runs.
        self._row = 0
        self._page: Leaderboard | None = None
        self._panel = Vertical(id="panel")
        self._body = Static("Loading…", id="body", markup=False)
        self._play_bar = KeyBar()
        self._bar = KeyBar()

    def compose(self) -> ComposeResult:
        with self._panel:
            yield Tabs(*(Tab(name, id=board) for board, name in BOARDS.items()), active=self._board)
            yield self._body
        with Vertical(id="keys"):
            yield from (self._play_bar, self._bar)

    def redraw(self) -> None:
        dated = [("e", "earlier"), ("l", "later")] if self._board in ("daily", "season") else []
        others = [("m", "me"), ("g", "game"), ("b", "people" if self._bots else "bots")]
        plays = [("enter", "race this ghost")] if self._picked() else []
        plays += [("d", "play this day's deal")] if self._past_day() else []
        plays += [("o", "profiles"), ("f", "everyone" if self._followed else "followed")]
        self._play_bar.offer(plays)
        self._bar.offer([("n", "next"), ("p", "previous"), *dated, *others, ("escape", "back")])

    def reload(self) -> None:
        if self._page:
            self._load(self._page.offset)

    def repeats(self, press: object) -> bool:
        return press in ("n", "p", "e", "l", "g") or super().repeats(press)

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
            case "f":
                self._followed = not self._followed
                self._load()
            case "o" if page:
                listed = [entry.player for entry in (*page.entries, *(page.contenders or ()))]
                self.app.push_screen(PlayersPage(leaderboard_title(page), listed))
            case "m" if page and page.own:
                self._load(around=self.client.player.id)
            case "down" | "up" if page and self._picked():
                self._row = (self._row + (1 if event.key == "down" else -1)) % len(page.entries)
                self._show(page)
            case "enter" if (entry := self._picked()) and entry.race:
                self.start(partial(self.client.race_ghost, entry.race, entry.player.id, wait=False))
            case "d" if page and (day := self._past_day()):
                self.start(partial(self.client.past_daily, page.game, day))
            case "n" | "down" | "pagedown" if page and page.offset + _PAGE < page.total:
                self._load(page.offset + _PAGE)
            case "p" | "up" | "pageup" if page:
                self._load(max(page.offset - _PAGE, 0))
            case "e" | "l" if page and page.date:
                self._date = self._step(page.date, later=event.key == "l")
                self._load()

    def _past_day(self) -> str | None:
        """The day of the daily board on show, if that day is over."""
        page = self._page
        over = page and page.board == "daily" and page.date != str(self.samedeal.today())
        return page.date if page and over else None

    def _picked(self) -> Entry | None:
        """The picked line, if its run can be raced. Today's daily runs are still secret."""
        page = self._page
        if page and page.entries and (page.board != "daily" or self._past_day()):
            entry = page.entries[min(self._row, len(page.entries) - 1)]
            return entry if entry.race else None
        return None

    def _step(self, shown: str, *, later: bool) -> str:
        """A day in the next or the former period. A season is named by its first day."""
        days = -1 if not later else 31 if self._board == "season" else 1
        today = self.samedeal.today()
        return str(min(datetime.date.fromisoformat(shown) + datetime.timedelta(days), today))

    def _load(self, offset: int = 0, around: str | None = None) -> None:
        async def load() -> None:
            self._row = 0
            self._show(
                await self.client.leaderboard(
                    self.samedeal.game.id,
                    self._board,
                    date=self._date,
                    bots=self._bots,
                    offset=offset,
                    limit=_PAGE,
                    around=around,
                    followed=self._followed,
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
        if picked := self._picked():
            table.rows[page.entries.index(picked)].style = "reverse"
        parts: list[RenderableType] = [table if page.entries else "\nNobody is on this board yet."]
        if page.needs:
            parts.insert(
                0, Text(f"For a place here you still need {needs_words(page.needs)}.", "bold")
            )
        if page.contenders:
            parts += ["", contenders_table(page, self.client.player.id)]
        self._body.update(Group(*parts))
