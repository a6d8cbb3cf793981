"""From keys and clicks at the table to gestures, some of which take two or three steps."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from samedeal_protocol.games import STOCK, Game, View, card_move, card_name

from .cards import CHOSEN, TARGET, Spot
from .forecast import UNKNOWN
from .gestures import DRAW, Gesture, NoMove, index_of
from .table import WASTE, chains, pile_keys

_RANKS = {rank.lower(): rank for rank in "A23456789TJQK"} | {"0": "T"}
_STEPS = {"right": 1, "up": 1, "left": -1, "down": -1}


class Controls:
    """Holds a gesture that is half made, and hands each whole one to `make`."""

    def __init__(
        self, game: Game, board: Callable[[], View], make: Callable[[Gesture], None]
    ) -> None:
        self._game = game
        self._board = board
        self._make = make
        self._piles = {key: pile for pile, key in pile_keys(game).items()}
        self._chains = chains(game)
        #: The pile or card that was picked.
        self._selected: Gesture | None = None
        #: Whether a whole move is being chosen. If not, a selected chain waits for a rank.
        self._choosing = False
        #: The first half of a pile's name, as in f3.
        self._typed = ""
        self._pressed: Gesture | None = None

    @property
    def half_made(self) -> bool:
        return bool(self._selected or self._choosing or self._typed)

    def cancel(self) -> None:
        self._choosing, self._selected, self._typed = False, None, ""

    def key(self, key: str) -> bool:
        """Take a key, and say whether it is one that moves cards."""
        if self._selected and self._key_for_selected(key, self._selected):
            return True
        if not self._choosing:
            self._selected = None
        typed = self._typed + key if key.isdigit() else "space" if key == "d" else key
        self._typed = ""
        if pile := self._piles.get(typed):
            self._touch(Gesture(pile))
        elif key == "f" and "f1" in self._piles:
            self._typed = key
        elif key == "m":
            self._choosing, self._selected = True, None
        elif arrow := self._arrows().get(key):
            self._finish(arrow)
        else:
            return False
        return True

    def press(self, spot: Spot | None) -> None:
        self._pressed = self._pointed_at(spot) if spot else None

    def drag(self, spot: Spot | None) -> None:
        pressed = self._pressed
        if pressed and pressed != DRAW and (not spot or spot.pile != pressed.source):
            self._choosing, self._selected = True, pressed

    def release(self, spot: Spot | None, *, choose: bool) -> None:
        pressed, self._pressed = self._pressed, None
        if not self._choosing:
            self.cancel()
        if pressed is None or spot is None:
            self.cancel()
        elif spot.pile != pressed.source and pressed != DRAW:
            self._choosing, self._selected = True, pressed
            self._touch(Gesture(spot.pile))
        else:
            self._choosing |= choose
            self._touch(pressed)

    def marks(self) -> dict[Spot, str]:
        """The selected cards, and the piles that they may go to."""
        if not (selected := self._selected):
            return {}
        view, source = self._board(), selected.source
        index = self._index(selected)
        moves = filter(None, map(card_move, view.legal))
        targets = {move.target for move in moves if move.source == source}
        lit = {Spot(to): TARGET for to in targets if self._game.carry(view, source, index, to)}
        return lit | {Spot(source, index): CHOSEN}

    def prompt(self) -> str:
        """What the half-made gesture needs next."""
        selected = self._selected
        if self._typed:
            return "Which foundation? Press its number."
        if not selected:
            return "Move from which pile?"
        if not self._choosing:
            return "Slide to which card? Press its rank (a 2-9 t j q k), or → ← and enter."
        cards, index = self._board().piles[selected.source], self._index(selected)
        if index is not None and cards[index] != UNKNOWN:
            return f"{card_name(cards[index])} to which pile?"
        runs = self._board().hidden and len(cards) > 1
        return "To which pile?" + (" ↑ ↓ choose how many cards." if runs else "")

    def _key_for_selected(self, key: str, selected: Gesture) -> bool:
        source = selected.source
        if key in _STEPS and self._game.kinds[source] in ("chain", "tableau"):
            self._selected = self._stepped(selected, _STEPS[key])
        elif self._choosing:
            return False
        elif key in _RANKS:
            self._finish(Gesture(source, rank=_RANKS[key]))
        elif key == "enter":
            self._finish(replace(selected, depth=selected.depth or 1))
        else:
            # A ten may be typed as 10, so 1 leaves the chain selected.
            return key == "1"
        return True

    def _stepped(self, selected: Gesture, step: int) -> Gesture:
        """Keys may run ahead of the board on show, so the pick is counted from the pile's top."""
        height = len(self._board().piles[selected.source])
        # A chain's top card is picked from the start. In the tableau, any run that fits is.
        depth = selected.depth or int(selected.source in self._chains)
        if selected.down_to:
            depth = height - selected.down_to[0]
        depth = depth + 1 if step > 0 else min(depth, height) - 1
        return Gesture(selected.source, depth=max(depth, 1))

    def _index(self, selected: Gesture) -> int | None:
        cards = self._board().piles[selected.source]
        with suppress(NoMove):
            return index_of(cards, selected) if cards else None
        return None

    def _pointed_at(self, spot: Spot) -> Gesture:
        cards = self._board().piles.get(spot.pile)
        if not cards or self._game.kinds[spot.pile] not in ("chain", "tableau"):
            return Gesture(spot.pile)
        index = len(cards) - 1 if spot.buried is None else min(spot.buried, len(cards) - 1)
        known = cards[index] != UNKNOWN
        return Gesture(spot.pile, down_to=(index, cards[index]) if known else None)

    def _arrows(self) -> dict[str, Gesture]:
        if not self._chains:
            return {}
        upper, lower = self._chains
        return {
            "up": Gesture(WASTE, upper),
            "down": Gesture(WASTE, lower),
            "right": Gesture(upper, lower),
            "left": Gesture(lower, upper),
        }

    def _touch(self, tap: Gesture) -> None:
        selected = self._selected
        if selected and tap == DRAW:
            self.cancel()
        elif selected and tap.source == selected.source:
            self._selected = tap if tap.down_to else selected
        elif selected:
            self._finish(replace(selected, target=tap.source))
        elif tap.source != STOCK and (
            self._choosing or (tap.source in self._chains and not tap.down_to)
        ):
            self._selected = tap
        else:
            self._finish(tap)

    def _finish(self, gesture: Gesture) -> None:
        self.cancel()
        self._make(gesture)
