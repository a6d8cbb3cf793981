"""The games: cards, shuffle, rules, players and solvers, with no I/O.

>>> run = Run(get_game("bobby"), "example-0")
>>> run.play("draw")
('w',)
>>> run.view().top("w")
'4H'
"""

from .board import Board, IllegalMove, MalformedMove, MoveError
from .deck import commitment, shuffle
from .game import LEVELS, Game
from .house import house_run
from .registry import GAMES, UnknownGame, get_game
from .run import MOVE_LIMIT, UNDO, Run
from .view import STOCK, Strategy, View

__all__ = [
    "GAMES",
    "LEVELS",
    "MOVE_LIMIT",
    "STOCK",
    "UNDO",
    "Board",
    "Game",
    "IllegalMove",
    "MalformedMove",
    "MoveError",
    "Run",
    "Strategy",
    "UnknownGame",
    "View",
    "commitment",
    "get_game",
    "house_run",
    "shuffle",
]
