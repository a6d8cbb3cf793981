"""A Bobby strategy for `samedeal bot` and `samedeal arena`: searcher.py:Searcher"""

from samedeal_client import Memory, get_game

BOBBY = get_game("bobby")


class Searcher:
    """Guesses the stock, solves that deal, and follows the line until a new card turns up."""

    def __init__(self):
        self.memory = Memory()
        self.line = []

    def __call__(self, view):
        self.memory.see(view)
        if not self.line or self.line[0] not in view.legal:
            self.line = BOBBY.solve_from(self.memory.guess()) or [BOBBY.hint(view)]
        move = self.line.pop(0)
        if move == "draw" and self.memory.unseen:
            self.line = []  # The card will hardly be the one guessed.
        return move
