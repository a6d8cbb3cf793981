"""Asking before something that can't be taken back."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from rich.console import RenderableType
from rich.text import Text

from samedeal_protocol.messages import Player

from ..naming import player_label
from .page import Choice, Page


class ConfirmPage(Page):
    def __init__(self, question: str, request: Callable[[], Awaitable[object]]) -> None:
        super().__init__()
        self._question = question
        self._request = request

    def heading(self) -> str:
        return "Are you sure?"

    def body(self) -> RenderableType:
        return Text(self._question)

    def choices(self) -> list[Choice]:
        return [Choice("escape", "No", self.app.pop_screen), self.asking("y", "Yes", self._agree)]

    async def _agree(self) -> None:
        await self._request()
        if self.is_current:
            self.app.pop_screen()


class RemovePage(Page):
    """Its list is fixed when it opens, so that no key comes to mean someone else."""

    def __init__(
        self, players: Sequence[Player], remove: Callable[[Player], Awaitable[None]], terms: str
    ) -> None:
        super().__init__()
        self._players = players
        self._remove_player = remove
        self._terms = terms

    def heading(self) -> str:
        return "Remove someone"

    def body(self) -> RenderableType:
        return Text(f"Their run ends, if they are racing. {self._terms}")

    def choices(self) -> list[Choice]:
        # Past nine, players are picked with the cursor, since 1 would act before the 2 of 12.
        mark = "#" if len(self._players) > 9 else ""
        picks = [
            Choice(f"{mark}{number}", player_label(player), partial(self._ask, player))
            for number, player in enumerate(self._players, 1)
        ]
        return [*picks, Choice("escape", "Back", self.app.pop_screen)]

    def _ask(self, player: Player) -> None:
        question = f"Remove {player_label(player)}? {self._terms}"
        self.app.switch_screen(ConfirmPage(question, partial(self._remove_player, player)))
