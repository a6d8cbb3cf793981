"""The result of a race, and the ways into the next."""

from functools import partial

from rich.console import Group, RenderableType
from rich.text import Text
from textual.worker import Worker

from samedeal_protocol.games import Run, get_game
from samedeal_protocol.messages import RaceEnd, Record
from samedeal_protocol.modes import Flag, has_flag
from samedeal_protocol.printable import plain
from samedeal_protocol.verify import VerifyError, verify

from ..display import game_name, standings_table
from ..race import Race
from .banner import dealt
from .cards import ACCENT
from .leaderboards import LeaderboardPage
from .page import Choice, Page
from .waiting import QueuePage


def verdict(result: RaceEnd, own_id: str) -> str:
    own = next(standing for standing in result.standings if standing.player.id == own_id)
    if len(result.standings) == 1:
        cards = "1 card" if own.score == 1 else f"{own.score} cards"
        return "You cleared the board!" if own.outcome == "cleared" else f"You got {cards} home."
    winners = [standing.player for standing in result.standings if standing.place == 1]
    if own.place == 1:
        return "You win!" if len(winners) == 1 else "A dead heat."
    place = f" You are {own.place} of {len(result.standings)}." if len(result.standings) > 2 else ""
    return f"{plain(winners[0].name)} wins.{place}"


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
    """Its keys differ from the table's, since a player may still be typing moves when it opens."""

    def __init__(self, race: Race, result: RaceEnd) -> None:
        super().__init__()
        self._race = race
        self._result = result
        self._offer: Worker[None] | None = None
        self._proof = Text("Checking the deal…", "dim")

    def on_mount(self) -> None:
        self.attempt(self._check_deal)

    def heading(self) -> str:
        return game_name(self._race.game)

    def body(self) -> RenderableType:
        result, own_id = self._result, self.client.player.id
        # The table comes last, since a full room's runs off the page.
        notes = [Text(verdict(result, own_id), f"bold {ACCENT}")]
        if daily := result.daily:
            rank = f"Rank {daily.rank} of {daily.total} so far. " if daily.rank else ""
            days = "1 day" if daily.streak == 1 else f"{daily.streak} days"
            notes.append(Text(f"{rank}Streak: {days}.", "bold"))
        return Group(*notes, self._proof, Text(), standings_table(result.standings, own_id))

    def choices(self) -> list[Choice]:
        app, race, seed = self.samedeal, self._race, self._result.seed
        choices = []
        if has_flag(race.mode, Flag.REMATCH):
            choices.append(self._rematch_choice())
        if has_flag(race.mode, Flag.REMATCH) and has_flag(race.mode, Flag.LISTED):
            choices.append(Choice("o", "New opponent", lambda: app.go(QueuePage()), "rated"))
        if any(player.ghost == "house" for player in race.players):
            again = partial(self.client.race_house, race.game, app.level, wait=False)
            choices.append(Choice("a", "Race again", partial(self.start, again), app.level))
        if has_flag(race.mode, Flag.UNDO):
            fresh = partial(self.client.practice, race.game)
            choices.append(Choice("a", "Another deal", partial(self.start, fresh)))
        if seed and not self.client.room:
            same = partial(self.client.practice, race.game, seed=seed)
            choices.append(Choice("p", "Practise this deal", partial(self.start, same)))
        if daily := self._result.daily:
            board = partial(LeaderboardPage, "daily", daily.date)
            choices.append(Choice("l", "See the board", lambda: app.go(board())))
        back = "Back to the room" if self.client.room else "Home"
        return [*choices, Choice("escape", back, app.go_back)]

    async def _check_deal(self) -> None:
        race = self._race
        if self._result.seed is None:
            self._proof = Text("The seed and the replays open when the day has ended.", "dim")
            return
        record = await self.client.replay(race)
        try:
            verify(record)
            _check_against(race, record, self.client.player.id)
        except VerifyError as error:
            self._proof = Text(f"This race doesn't verify. {plain(str(error))}", "bold bright_red")
        else:
            self._proof = Text(f"✓ Deal verified. Save it: samedeal replay {plain(race.id)}", "dim")

    def _rematch_choice(self) -> Choice:
        if self._offer and not self._offer.is_finished:
            return Choice("a", "Cancel the rematch", self._offer.cancel, "waiting for an answer…")
        wanting = self.samedeal.wanting_rematch(self._race.id)
        names = [plain(player.name) for player in self._race.players if player.id in wanting]
        if names:
            return Choice("a", "Accept the rematch", self._rematch, f"from {', '.join(names)}")
        return Choice("a", "Rematch", self._rematch, "a new deal, unrated")

    def _rematch(self) -> None:
        self._offer = self.attempt(lambda: self.client.rematch(self._race, wait=False))
