"""The board as the server will have it, so that a move can be shown before it is answered."""

from dataclasses import replace

from samedeal_protocol.games import Board, Game, View

#: In a forecast's piles: a card that has turned up, and that only the server can name.
UNKNOWN = "??"

# Each move is played twice, with every unseen card taken for one of these and then the other.
# What differs between the two results depends on an unseen card.
_STAND_INS = ("7H", "8S")


class Forecast:
    """A view that moves are played on. It remembers the order of a stock that has been seen."""

    def __init__(self, game: Game, view: View) -> None:
        self.view = view
        self._board_type = type(game.deal(""))
        self._stock = [UNKNOWN] * view.stock

    @property
    def certain(self) -> bool:
        return not any(UNKNOWN in cards for cards in self.view.piles.values())

    def play(self, move: str) -> None:
        """Make a move, or raise the `MoveError` that the server would."""
        first, second = (self._after(move, stand_in).view() for stand_in in _STAND_INS)
        if move == "redeal":
            self._stock = list(self.view.piles["w"])[::-1]
        del self._stock[first.stock :]
        piles = {
            pile: [a if a == b else UNKNOWN for a, b in zip(cards, second.piles[pile], strict=True)]
            for pile, cards in first.piles.items()
        }
        legal = [each for each in first.legal if each in second.legal]
        self.view = replace(first, piles=piles, legal=legal, score=min(first.score, second.score))

    def _after(self, move: str, stand_in: str) -> Board:
        view = self.view
        piles = {
            pile: [stand_in if card == UNKNOWN else card for card in cards]
            for pile, cards in view.piles.items()
        }
        board = self._board_type(
            piles,
            [stand_in if card == UNKNOWN else card for card in self._stock],
            redeals=view.redeals,
            base=view.base,
            score=view.score,
            face_down={pile: (stand_in,) * count for pile, count in view.hidden.items()},
        )
        board.play(move)
        return board
