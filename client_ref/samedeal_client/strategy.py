"""Finding a bot author's strategy by name, and holding it to the legal moves."""

import importlib
import importlib.util
import inspect
import sys
import traceback
from collections.abc import Callable
from itertools import count
from pathlib import Path
from types import ModuleType
from typing import Any

from samedeal_protocol.games import LEVELS, Strategy, View, get_game

__all__ = ["StrategyError", "StrategyFactory", "choose", "load_strategy"]

#: Takes a game's id and gives the strategy for one run of it.
StrategyFactory = Callable[[str], Strategy]

_FORMS = f"write module:function, file.py:function, or a level ({', '.join(LEVELS)})"
_LONGEST_SHOWN = 80


class StrategyError(Exception):
    """A strategy couldn't be loaded, raised, or chose a move that is not legal."""


def load_strategy(name: str) -> StrategyFactory:
    """Load `module:function`, `path/to/file.py:function` or a house level.

    Modules are looked for in the current directory first. If the name is a class, each run
    gets a new instance to call, which is the way to remember things between moves.
    """
    if name in LEVELS:
        runs = count()
        return lambda game_id: get_game(game_id).player(name, rng_seed=next(runs))
    where, _, attribute = name.rpartition(":")
    if not where or not attribute.isidentifier():
        raise StrategyError(f"{name!r} is not a strategy: {_FORMS}.")
    found: Any = getattr(_import(where), attribute, None)
    if found is None:
        raise StrategyError(f"{where} has nothing called {attribute!r}.")
    if not callable(found) or inspect.iscoroutinefunction(found):
        raise StrategyError(f"{name} must be a plain function that takes a view.")

    is_class = inspect.isclass(found)

    def for_one_run(game_id: str) -> Strategy:
        try:
            strategy: Strategy = found() if is_class else found
        except Exception as error:
            raise StrategyError(f"{name}() failed.\n{_trace(error)}") from error
        return strategy

    return for_one_run


def choose(strategy: Strategy, view: View) -> str | None:
    """The strategy's legal move, or None to stop. Anything else raises `StrategyError`."""
    legal = tuple(view.legal)
    try:
        move: object = strategy(view)
    except Exception as error:
        raise StrategyError(
            f"The strategy raised {type(error).__name__} on this board:\n\n"
            f"{view}\n\n{_trace(error)}"
        ) from error
    if move is None or (isinstance(move, str) and move in legal):
        return move
    raise StrategyError(
        f"The strategy returned {repr(move)[:_LONGEST_SHOWN]}, which is not a legal move "
        f"on this board:\n\n{view}"
    )


def _import(where: str) -> ModuleType:
    path = Path(where).expanduser().absolute() if where.endswith(".py") else None
    if path and not path.is_file():
        raise StrategyError(f"There is no file {where}.")
    # As for a script, the modules beside a strategy can be imported.
    directory = str(path.parent if path else Path.cwd())
    if directory not in sys.path:
        sys.path.insert(0, directory)
    try:
        return _run_file(path) if path else importlib.import_module(where)
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and f"{where}.".startswith(f"{error.name}."):
            raise StrategyError(
                f"There is no module {where!r}, installed or in {directory}."
            ) from None
        raise StrategyError(f"{where} failed to load.\n{_trace(error)}") from error


def _run_file(path: Path) -> ModuleType:
    # Named by its whole path: two authors' bot.py, or a random.py, must not replace anything.
    spec = importlib.util.spec_from_file_location(str(path), path)
    assert spec is not None and spec.loader is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _trace(error: Exception) -> str:
    """A traceback of the author's own code."""
    trace = traceback.TracebackException.from_exception(error)
    trace.stack[:] = [
        frame
        for frame in trace.stack
        if frame.filename not in (__file__, importlib.__file__)
        and not frame.filename.startswith("<frozen")
    ]
    return "".join(trace.format()).rstrip()
