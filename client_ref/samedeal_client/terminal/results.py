"""The result of a race, and the ways into the next."""

from functools import partial

from rich.console import Group, RenderableType
from rich.text import Text

from samedeal_protocol.games import Run, View, get_game
from samedeal_protocol.messages import RaceEnd, Record
from samedeal_protocol.modes import Flag, has_flag
from samedeal_protocol.printable import plain
from samedeal_protocol.verify import VerifyError, verify

from ..display import game_name, standings_table
from ..errors import NotStarted
from ..naming import player_label
from ..race import Race
from ..wording import counted, result_notes, too_late_words, verdict
from .analysis_screen import AnalysisScreen
from .cards import ACCENT
from .leaderboards import LeaderboardPage
from .page import Choice, Page
from .rematch import RematchChoices
from .waiting import QueuePage


def dealt(race: Race) -> View | None:
    try:
        return race.board
    except NotStarted:
        return None


def _check_against(race: Race, record: Record, own_id: str) -> None:
    """A record that holds together must also be of the race that this player saw."""
    if record.commitment != race.header.commitment:
        raise VerifyError("The commitment has changed since the start.")
    moves = next((run.moves for run in record.runs if run.player.id == own_id), [])
    board = dealt(race)
    if (
        board
        and board.piles != Run(get_game(race.game), record.seed, moves[: race.seq]).view().piles
    ):
        raise VerifyError("The seed doesn't give the cards that you were dealt.")


class ResultPage(Page):
    OPENS_UNASKED = True

    def __init__(self, race: Race, result: RaceEnd, too_late: int) -> None:
        """`too_late` is how many moves the player made that were not stored."""
        super().__init__()
        self._too_late = too_late
        self._race = race
        self._result = result
        self._rematch = RematchChoices(self)
        self._proof = Text("Checking the deal…", "dim")

    def on_mount(self) -> None:
        self.attempt(self._check_deal)

    def heading(self) -> str:
        return game_name(self._race.game)

    def body(self) -> RenderableType:
        result, own_id = self._result, self.client.player.id
        # The table comes last, since a full room's runs off the page.
        notes = [Text(verdict(result, own_id), f"bold {ACCENT}")]
        notes += map(Text, result_notes(result, own_id))
        if self._too_late:
            notes.append(Text(too_late_words(self._too_late)))
        if daily := result.daily:
            rank = f"Rank {daily.rank} of {daily.total} so far. " if daily.rank else ""
            notes.append(Text(f"{rank}Streak: {counted(daily.streak, 'day')}.", "bold"))
        return Group(*notes, self._proof, Text(), standings_table(result.standings, own_id))

    def choices(self) -> list[Choice]:
        app, race, seed = self.samedeal, self._race, self._result.seed
        choices = []
        if has_flag(race.mode, Flag.REMATCH) and self.client.room:
            ready = partial(self.start, self._get_ready)
            choices.append(Choice("a", "Rematch", ready, "be ready for the room's next race"))
        elif has_flag(race.mode, Flag.REMATCH):
            choices += self._rematch.of(race.id)
        if has_flag(race.mode, Flag.REMATCH) and has_flag(race.mode, Flag.LISTED):
            choices.append(Choice("o", "New opponent", lambda: app.go(QueuePage()), "rated"))
        if any(player.ghost == "house" for player in race.players):
            again = partial(self.client.race_house, race.game, app.level, wait=False)
            choices.append(Choice("a", "Race again", partial(self.start, again), app.level))
        if has_flag(race.mode, Flag.UNDO):
            if race.outcome == "stuck":
                choices.append(
                    Choice(
                        "u",
                        "Play on",
                        partial(self.start, self._play_on),
                        "from before your last move",
                    )
                )
            fresh = partial(self.client.practice, race.game)
            choices.append(Choice("a", "Another deal", partial(self.start, fresh)))
        if seed and not (self.client.room or race.header.event):
            same = partial(self.client.practice, race.game, seed=seed)
            choices.append(Choice("p", "Practise this deal", partial(self.start, same)))
            if not race.header.head_start:
                choices.append(self._ghost_choice())
        # An event's round may end while this page is up, and no new result says so.
        if seed or race.header.event:
            choices += self._analysis_choices()
        if daily := self._result.daily:
            board = partial(LeaderboardPage, "daily", daily.date)
            choices.append(Choice("l", "See the board", lambda: app.go(board())))
        place = "event" if race.header.event else "room" if self.client.room else None
        back = f"Back to the {place}" if place else "Home"
        return [*choices, Choice("escape", back, app.go_back)]

    async def _check_deal(self) -> None:
        race = self._race
        if self._result.voided:
            self._proof = Text("It has no replay.", "dim")
            return
        if self._result.seed is None:
            period = "round" if race.header.event else "day"
            self._proof = Text(f"The seed and the replays open when the {period} has ended.", "dim")
            return
        record = await self.client.replay(race)
        try:
            verify(record)
            _check_against(race, record, self.client.player.id)
        except VerifyError as error:
            self._proof = Text(f"This race doesn't verify. {plain(str(error))}", "bold bright_red")
        else:
            self._proof = Text(f"✓ Deal verified. Save it: samedeal replay {plain(race.id)}", "dim")

    async def _play_on(self) -> None:
        await self.client.practice_from(self._race, seq=self._race.seq - 1)

    def _analysis_choices(self) -> list[Choice]:
        def show(then_play: bool) -> None:
            self.app.push_screen(AnalysisScreen(self._race.id, None, then_play=then_play))

        choices = [Choice("v", "View the analysis", partial(show, False))]
        if self._race.outcome != "cleared":
            note = "from the last position that wins"
            choices.append(Choice("t", "Try that move again", partial(show, True), note))
        return choices

    def _ghost_choice(self) -> Choice:
        best = self._result.standings[0].player
        whose = "your own run" if best.id == self.client.player.id else player_label(best, 24)
        again = partial(self.client.race_ghost, self._race, wait=False)
        return Choice("g", "Race the ghost", partial(self.start, again), f"{whose}, on this deal")

    async def _get_ready(self) -> None:
        await self.client.set_ready()
        if not self.client.race:
            self.samedeal.go_back()
