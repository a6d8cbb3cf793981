"""The browser client's copy of the guided minutes."""

import json

from ..games import GAMES
from ..games.lessons import LESSONS

_MODULE = """\
// What each game's guided minute shows. samedeal_protocol/games/lessons.py explains the fields.
// Written by `python -m samedeal_protocol.spec`: don't edit.

/**
 * @typedef {{object}} Lesson
 * @property {{Record<string, string>}} piles
 * @property {{string}} stock
 * @property {{[words: string, moves: string][]}} steps
 * @property {{string | null}} base
 * @property {{string}} idea What makes a better player.
 */

/** @type {{Record<string, Lesson>}} By game. */
// biome-ignore format: one row for each game
export const LESSONS = {{
{rows}
}};
"""


def browser_lessons() -> str:
    shown = {game: each._asdict() | {"idea": GAMES[game].lesson} for game, each in LESSONS.items()}
    rows = (f"  {game}: {json.dumps(each, ensure_ascii=False)}," for game, each in shown.items())
    return _MODULE.format(rows="\n".join(rows))
