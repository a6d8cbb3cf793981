"""What the screens are built from: a page with a menu, and a bar of keys."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import NamedTuple, cast

from rich.console import RenderableType
from rich.segment import Segment
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.widgets import OptionList, Static

from .base import LiveScreen
from .cards import ACCENT

_KEY_NAMES = {"escape": "esc", "question_mark": "?", "left": "←", "right": "→", "down": "↓"}


class Choice(NamedTuple):
    key: str
    label: str
    action: Callable[[], object]
    note: str = ""


class LiveText(Static):
    """Text that is set several times a second, and repainted only when it has changed."""

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id, markup=False)
        self._shown: list[Segment] = []

    def show(self, content: RenderableType) -> None:
        if (segments := list(self.app.console.render(content))) != self._shown:
            self._shown = segments
            self.update(content, layout=not self.styles.height or self.styles.height.is_auto)


class KeyBar(LiveText):
    """The keys that work now. Clicking one presses it."""

    def __init__(self) -> None:
        super().__init__()
        self._key_ends: list[tuple[int, str]] = []

    def offer(self, keys: Sequence[tuple[str, str]]) -> None:
        text = Text(no_wrap=True)
        self._key_ends = []
        for key, label in keys:
            text.append(f" {_KEY_NAMES.get(key, key)}", f"bold {ACCENT}").append(f" {label} ")
            self._key_ends.append((text.cell_len, key))
        self.show(text)

    def on_click(self, click: events.Click) -> None:
        key = next((key for end, key in self._key_ends if click.x < end), None)
        if key and (click.chain == 1 or cast(LiveScreen, self.screen).repeats(key)):
            self.app.simulate_key(key)


class Page(LiveScreen):
    """A panel with a heading, some text and a menu."""

    AUTO_FOCUS = "OptionList"

    def __init__(self) -> None:
        super().__init__()
        self._body = LiveText("body")
        self._menu = OptionList(markup=False)
        self._panel = Vertical(id="panel")
        self._link = Static("The connection is lost. Reconnecting…", id="link")
        self._heading = ""
        self._shown: list[tuple[str, str, str]] = []

    def heading(self) -> str:
        raise NotImplementedError

    def body(self) -> RenderableType:
        raise NotImplementedError

    def choices(self) -> list[Choice]:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with self._panel:
            with VerticalScroll(id="scroll", can_focus=False):
                yield self._body
            yield self._menu
        yield self._link

    def redraw(self) -> None:
        if self._heading != (heading := self.heading()):
            self._heading, self._panel.border_title = heading, Text(heading)
        self._body.show(self.body())
        self._link.display = not self.client.connected
        shown = [(choice.key, choice.label, choice.note) for choice in self.choices()]
        if shown != self._shown:
            keys = [key for key, _, _ in shown]
            at = self._menu.highlighted
            was_on = self._shown[at][0] if at is not None and at < len(self._shown) else None
            self._shown = shown
            self._menu.set_options(_menu_line(*line) for line in shown)
            self._menu.highlighted = keys.index(was_on) if was_on in keys else 0

    def asking(
        self, key: str, label: str, request: Callable[[], Awaitable[object]], note: str = ""
    ) -> Choice:
        """A choice that asks the server for something."""
        return Choice(key, label, partial(self.start, request), note)

    def on_key(self, event: events.Key) -> None:
        if event.key in ("pageup", "pagedown"):
            scroll = self.query_one(VerticalScroll)
            (scroll.scroll_page_up if event.key == "pageup" else scroll.scroll_page_down)()
        elif self._choose(event.key):
            event.stop()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_index < len(self._shown):
            self._choose(self._shown[event.option_index][0])

    def _choose(self, key: str) -> bool:
        choice = next((choice for choice in self.choices() if choice.key == key), None)
        if choice and self.is_active:
            choice.action()
            self.redraw()
        return choice is not None


def _menu_line(key: str, label: str, note: str) -> Text:
    return Text.assemble(
        (f"{_KEY_NAMES.get(key, key):>4}  ", f"bold {ACCENT}"),
        f"{label:19} " if note else label,
        (note, "not bold #b9dcc4"),
        no_wrap=True,
        overflow="ellipsis",
    )
