"""The games: cards, shuffle, rules, players and solvers, with no I/O.

>>> run = Run(get_game("bobby"), "example-0")
>>> run.play("draw")
('w',)
>>> run.view().top("w")
'4H'
"""

from .board import Board, IllegalMove, MalformedMove, MoveError
from .deck import card_name, commitment, shuffle
from .game import LEVELS, Game, PileKind
from .house import house_run
from .memory import Memory
from .moves import CardMove, card_move
from .registry import GAMES, UnknownGame, get_game
from .run import MOVE_LIMIT, UNDO, Run
from .search import Verdict
from .view import STOCK, Advice, Strategy, View

__all__ = [
    "GAMES",
    "LEVELS",
    "MOVE_LIMIT",
    "STOCK",
    "UNDO",
    "Advice",
    "Board",
    "CardMove",
    "Game",
    "IllegalMove",
    "MalformedMove",
    "Memory",
    "MoveError",
    "PileKind",
    "Run",
    "Strategy",
    "UnknownGame",
    "Verdict",
    "View",
    "card_move",
    "card_name",
    "commitment",
    "get_game",
    "house_run",
    "shuffle",
]
