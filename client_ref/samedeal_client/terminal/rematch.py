"""Offering, accepting and declining a rematch, on whichever page the player is."""

from functools import partial

from textual.worker import Worker

from samedeal_protocol.printable import plain

from ..client import Client
from ..errors import Withdrawn
from ..naming import player_label
from .page import Choice, Page


def offered_by(client: Client, race: str | None = None) -> str:
    """The names of those whose offer awaits this player's answer, for this race or for any."""
    offer, own_id = client.rematch_offer, client.player.id
    if offer is None or race not in (None, offer.race):
        return ""
    answers = {each.player.id: each.answer for each in offer.answers}
    if answers.get(own_id) != "undecided":
        return ""
    return ", ".join(player_label(each.player) for each in offer.answers if each.answer == "wants")


class RematchChoices:
    """A page's choices about a rematch. The player's own offer lasts as long as the page."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._offer: Worker[None] | None = None
        #: Why the player's last offer came to nothing.
        self._refusal = ""

    def of(self, race: str | None) -> list[Choice]:
        """The choices after this race, or with None only those that answer another's offer."""
        client = self._page.client
        if self._offer and not self._offer.is_finished:
            return [Choice("c", "Cancel the rematch", self._offer.cancel, self._waiting_note())]
        if client.rematch_offer and (names := offered_by(client, race)):
            race = client.rematch_offer.race
            decline = partial(self._page.start, partial(client.decline_rematch, race))
            return [
                Choice("a", "Accept the rematch", partial(self._make, race), f"from {names}"),
                Choice("x", "Decline it", decline),
            ]
        note = self._refusal or "a new deal, unrated"
        return [Choice("a", "Rematch", partial(self._make, race), note)] if race else []

    def _waiting_note(self) -> str:
        offer = self._page.client.rematch_offer
        away = [each.player for each in offer.answers if each.answer == "away"] if offer else []
        return f"{player_label(away[0])} is away…" if away else "waiting for an answer…"

    def _make(self, race: str) -> None:
        async def offer() -> None:
            try:
                await self._page.client.rematch(race, wait=False, give_up=True)
            except Withdrawn as why:
                self._refusal = plain(str(why))

        self._offer = self._page.attempt(offer)
