"""Endings, results and refusals in a player's words."""

import re

from samedeal_protocol.games import Game, card_name
from samedeal_protocol.messages import Needs, Outcome, RaceEnd
from samedeal_protocol.modes import Flag, has_flag
from samedeal_protocol.printable import plain

from .errors import BadRequest, Busy, SamedealError, Unavailable
from .naming import player_label

_MODES = {
    "ranked": "rated",
    "past_daily": "past daily",
    "house": "against the house",
    "ghost": "against a ghost",
}
_OUTCOMES = {
    "stuck": "no moves left",
    "timeout": "out of time",
    "move_limit": "move limit",
    "voided": "called off",
}
_ENDINGS = {
    "stuck": "You had no moves left.",
    "timeout": "Your clock ran out.",
    "absent": "Your run ended because you were disconnected for too long.",
    "beaten": "Your run ended because your opponent cleared the board.",
    "move_limit": "Your run reached the most moves that a run may have.",
}
_UNRATED = {
    "outage": "the server was down for part of it",
    "not_dealt": "a player never got the cards",
}
_REDUCED = {
    "walkover": "Your rating barely moved: your opponent is new, and hardly played.",
    "repeat": "This race counts for less: you two have raced several times in 24 hours.",
    "house": "The house can lift your rating no higher: that takes other bots.",
}


def mode_name(mode: str) -> str:
    return _MODES.get(mode) or plain(mode).replace("_", " ")


def outcome_name(outcome: str) -> str:
    return _OUTCOMES.get(outcome) or plain(outcome).replace("_", " ")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def ending_words(outcome: str, *, never_moved: bool = False) -> str:
    """Why the player's run ended, or nothing if they ended it themselves.

    `never_moved` is for a race that needed a first move in time, and got none.
    """
    if outcome == Outcome.ABSENT and never_moved:
        return "Your run ended because you made no first move in time."
    return _ENDINGS.get(outcome, "")


def needs_words(needs: Needs) -> str:
    """What is lacking for a place on the `established` board."""
    lacking = [
        counted(needs.races, "race") if needs.races else "",
        counted(needs.opponents, "new opponent") if needs.opponents else "",
    ]
    return " and ".join(filter(None, lacking)) or "a recent race"


def too_late_words(moves: int) -> str:
    return f"Not counted: {counted(moves, 'move')} that reached the server late." if moves else ""


def result_notes(result: RaceEnd, own_id: str) -> list[str]:
    """What a player may wonder about in a result: how the runs ended, and what it counts for."""
    if result.voided:
        return [plain(result.voided)]
    notes: list[str] = []
    for standing in result.standings:
        if standing.player.id == own_id:
            moves = (result.move_counts or {}).get(own_id)
            never_moved = moves == 0 and has_flag(result.mode, Flag.FIRST_MOVE_DUE)
            notes.insert(0, ending_words(standing.outcome, never_moved=never_moved))
            if standing.rating_reduced:
                notes.append(
                    _REDUCED.get(standing.rating_reduced, "Your rating moved less than usual.")
                )
        elif standing.outcome == Outcome.ABSENT and len(result.standings) == 2:
            notes.append("Your opponent didn't start in time, or lost their connection.")
    if result.daily and result.daily.rank is None:
        notes.append("The operator has struck this result from the board.")
    if own_id in (result.ended_by_host or ()):
        notes.insert(0, "The room's host ended your run.")
    if result.unrated_because:
        because = _UNRATED.get(result.unrated_because)
        notes.append(f"The race is unrated{f', because {because}' if because else ''}.")
    return [note for note in notes if note]


def verdict(result: RaceEnd, own_id: str | None) -> str:
    """Who won, as told to one of the players or to a watcher."""
    if result.voided:
        return "The race was called off."
    own = next((standing for standing in result.standings if standing.player.id == own_id), None)
    if len(result.standings) == 1:
        (only,) = result.standings
        who = "You" if own else player_label(only.player)
        cleared = only.outcome == "cleared"
        return f"{who} cleared the board!" if cleared else f"{who} scored {only.score}."
    winners = [standing.player for standing in result.standings if standing.place == 1]
    if len(winners) > 1 and (own is None or own.place == 1):
        return "A dead heat."
    if own and own.place == 1:
        return "You win!"
    many = len(result.standings)
    place = f" You are {own.place} of {many}." if own and many > 2 else ""
    return f"{player_label(winners[0])} wins.{place}"


def refusal_words(error: SamedealError) -> str:
    """An error without the names of fields, and without ids."""
    if isinstance(error, BadRequest) and error.cause:
        return f"{error.cause[0].upper()}{plain(error.cause[1:])}."
    if isinstance(error, Unavailable):
        return "The server can't do that just now. Try again in a moment."
    said = plain(str(error))
    return re.sub(r" in race \w+", "", said) if isinstance(error, Busy) else said


def table_words(sentence: str, game: Game) -> str:
    """A sentence of the rules, with its cards and piles named as the table shows them."""

    def pile_name(found: re.Match[str]) -> str:
        kind, number = game.kinds.get(found[0]), found[0][1:]
        noun = {"chain": "foundation", "tableau": "pile"}.get(kind or "", kind)
        return found[0] if kind is None else f"{noun} {number}" if number else f"the {noun}"

    said = re.sub(r"\b[2-9ATJQK][CDHS]\b", lambda card: card_name(card[0]), plain(sentence))
    said = re.sub(r"\bT\b", "10", said)
    return re.sub(r"\b(?:[ft]\d+|[wr])\b", pile_name, said)
