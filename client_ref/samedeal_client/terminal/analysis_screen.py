"""The analysis of a run: its findings in words, then on the table, and playing on from any."""

from functools import partial

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text
from textual import events
from textual.app import ComposeResult

from samedeal_protocol.games import get_game
from samedeal_protocol.messages import Analysis, AnalysisProgress, DailyField, Record
from samedeal_protocol.printable import plain

from ..display import game_name
from ..errors import NotFound, SamedealError
from ..naming import player_name
from ..wording import counted, refusal_words
from .analysis_scenes import Scene, topics_of
from .base import LiveScreen
from .cards import ACCENT, CanvasWidget, Size
from .page import KeyBar, LiveText
from .table import Table

_SUMMARY = "Summary"
_BAR_WIDTH = 40
_BLOCKS = " ▁▂▃▄▅▆▇█"
_FIELD_COLUMNS = 53
_PAGE_STEPS = 10


class AnalysisScreen(LiveScreen):
    """It is pushed over the screen that led to it.

    With `then_play`, practice from the last position that wins starts as soon as that is known.
    """

    ALLOW_SELECT = False

    def __init__(
        self, race: str, player: str | None, *, may_play: bool = True, then_play: bool = False
    ) -> None:
        """With no `player`, the run is the client's own, or else the winner's."""
        super().__init__()
        self._race, self._player = race, player
        self._may_play, self._then_play = may_play, then_play
        self._progress: AnalysisProgress | None = None
        self._problem = ""
        self._found: tuple[Analysis, Record] | None = None
        self._topics: dict[str, list[Scene]] = {_SUMMARY: []}
        self._topic, self._at = _SUMMARY, 0
        self._head = LiveText("head")
        self._text = LiveText("scores")
        self._table = CanvasWidget()
        self._words = LiveText("words")
        self._bar = KeyBar()
        self._drawn: object = None

    def compose(self) -> ComposeResult:
        yield from (self._head.add_class("short"), self._text, self._table, self._words, self._bar)

    def on_mount(self) -> None:
        self.attempt(self._ask, "analysis")

    def repeats(self, press: object) -> bool:
        return press != "escape"

    def failed(self, error: SamedealError) -> None:
        if self._found:
            super().failed(error)
        else:
            self._problem = refusal_words(error)

    def redraw(self) -> None:
        scene = self._scene
        self._head.show(self._tabs())
        self._bar.offer(self._keys())
        self._table.display = self._words.display = scene is not None
        self._text.display = scene is None
        if scene is None:
            self._text.show(
                Padding(_summary(*self._found) if self._found else self._wait(), (1, 3))
            )
            return
        self._words.show(Group(scene.key, Text(scene.text)))
        size = Size(*self._table.size)
        if self._drawn != (drawn := (scene, size)):
            self._drawn = drawn
            game = get_game(scene.view.game)
            self._table.show(Table(game, scene.view, size, scene.marks, spread=False).canvas)

    def on_key(self, event: events.Key) -> None:
        names, last = list(self._topics), max(len(self._topics[self._topic]) - 1, 0)
        turns = {"tab": 1, "down": 1, "shift+tab": -1, "up": -1}
        steps = {"right": 1, "space": 1, "left": -1, "pagedown": _PAGE_STEPS}
        steps |= {"pageup": -_PAGE_STEPS, "home": -last, "end": last}
        if event.key in ("escape", "q"):
            self.app.pop_screen()
        elif event.key in turns:
            self._topic = names[(names.index(self._topic) + turns[event.key]) % len(names)]
            self._at = 0
        elif event.key in steps:
            self._at = min(max(self._at + steps[event.key], 0), last)
        elif event.key == "p" and self._may_play:
            self._play()
        elif event.key == "r" and self._problem:
            self._problem, self._progress = "", None
            self.attempt(self._ask, "analysis")
        self.redraw()
        # The table has its size only once it has been laid out.
        self.call_after_refresh(self.redraw)

    @property
    def _scene(self) -> Scene | None:
        scenes = self._topics[self._topic]
        return scenes[self._at] if scenes else None

    async def _ask(self) -> None:
        record = await self.client.replay(self._race)
        ids = [run.player.id for run in record.runs]
        player = self._player or self.client.player.id
        if player not in ids and self._player:
            raise NotFound("That player has no run in that race.")
        analysis = await self.client.analysis(
            record.race, player if player in ids else ids[0], on_progress=self._hear
        )
        self._found = analysis, record
        self._topics |= topics_of(analysis, record)
        if self._then_play and analysis.line:
            point = analysis.turning_point
            last_time = f" Last time you chose: {plain(point.played.text)}." if point else ""
            self.app.notify(f"This can still be won.{last_time}", markup=False)
            self._play()

    def _hear(self, progress: AnalysisProgress) -> None:
        self._progress = progress

    def _play(self) -> None:
        """From the position shown, or from the summary, the last that wins."""
        if self._found is None:
            return
        analysis, scene = self._found[0], self._scene
        ask = partial(self.client.practice_from, analysis.race, analysis.player)
        if scene:
            self.start(partial(ask, scene.seq, line_moves=scene.line_moves or None))
        elif analysis.line and analysis.winnable_until is not None:
            self.start(partial(ask, analysis.winnable_until))

    def _tabs(self) -> Text:
        if self._found is None:
            return Text(" Analysis", "bold")
        tabs = Text(no_wrap=True)
        for name, scenes in self._topics.items():
            if name != self._topic:
                tabs.append(f" {name} ", "#b9dcc4")
            else:
                place = f" {self._at + 1}/{len(scenes)}" if len(scenes) > 1 else ""
                tabs.append(f" {name}{place} ", f"bold #101010 on {ACCENT}")
        return tabs

    def _wait(self) -> RenderableType:
        if self._problem:
            return Text(self._problem, "bold")
        progress = self._progress
        if progress and progress.ahead:
            return Text(f"Waiting for {counted(progress.ahead, 'other run')}…")
        percent = progress.percent if progress else 0
        done = percent * _BAR_WIDTH // 100
        bar = Text.assemble(
            ("━" * done, ACCENT), ("━" * (_BAR_WIDTH - done), "dim"), f" {percent}%"
        )
        return Group(Text("Analysing the run…"), bar)

    def _keys(self) -> list[tuple[str, str]]:
        keys = [("r", "try again")] if self._problem else []
        if len(self._topics) > 1:
            keys.append(("tab", "next topic"))
        if len(self._topics[self._topic]) > 1:
            keys += [("left", "back"), ("right", "on")]
        if self._may_play and self._found and (self._scene or self._found[0].line):
            again = self._found[0].turning_point and self._topic in (_SUMMARY, "Turning point")
            keys.append(("p", "try that move again" if again else "play from here"))
        return [*keys, ("escape", "close")]


def _summary(analysis: Analysis, record: Record) -> RenderableType:
    player = next(run.player for run in record.runs if run.player.id == analysis.player)
    lines = [
        Text.assemble(
            game_name(record.game), " · ", player_name(player), f" · scored {analysis.score}"
        ),
        Text(),
        Text(plain(analysis.summary), f"bold {ACCENT}"),
    ]
    if analysis.turning_point:
        lines.append(Text(plain(analysis.turning_point.text)))
    if moves := [str(moment.seq + 1) for moment in analysis.moments]:
        lines.append(Text(f"The cards seen offered better at move {' and '.join(moves)}."))
    lines += [Text(), Text("Where the time went", "bold"), Text(plain(analysis.time.text))]
    if opponent := analysis.opponent:
        against = Text.assemble("Against ", player_name(opponent.player), style="bold")
        lines += [
            Text(),
            against.append(f", who scored {opponent.score}"),
            Text(plain(opponent.text)),
        ]
    if analysis.field:
        lines += [Text(), *_field(analysis.field, analysis.score)]
    return Group(*lines)


def _field(field: DailyField, score: int) -> list[Text]:
    """A block for each score, or for each two where there are many."""
    width = -(-len(field.counts) // _FIELD_COLUMNS)
    counts = [sum(field.counts[at : at + width]) for at in range(0, len(field.counts), width)]
    blocks = Text("".join(_BLOCKS[-(-count * 8 // max(counts))] for count in counts), "#9cc9aa")
    blocks.stylize(ACCENT, score // width, score // width + 1)
    place = f"rank {field.rank} of {field.total}" if field.rank else counted(field.total, "player")
    return [
        Text(f"The day's field: {place}", "bold"),
        Text.assemble("0 ", blocks, f" {len(field.counts) - 1}"),
        Text(" " * (2 + score // width) + f"▲ {score}", ACCENT),
    ]
