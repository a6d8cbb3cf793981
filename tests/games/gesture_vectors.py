"""Makes protocol/vectors/gestures.json. Run `python -m tests.games.gesture_vectors` to write it."""

import json

from samedeal_protocol.games import GAMES, Run
from tests.games.positions import VECTORS, vector

MOVES_BETWEEN = 17


def gestures_at(game, view):
    keys = {pile: game.obvious(view, pile) for pile in view.piles}
    taps = {
        f"{pile} {index}": game.tap_card(view, pile, index)
        for pile, cards in view.piles.items()
        for index in range(max(len(cards) - 13, 0), len(cards))
    }
    return {
        "piles": {pile: " ".join(moves) for pile, moves in keys.items() if moves},
        "cards": {card: " ".join(moves) for card, moves in taps.items() if moves},
        "finish": " ".join(game.finish(view)),
    }


def cases(game):
    """Positions along the winning lines, and those on either side of a finish first appearing."""
    for line in vector(game.id)["games"][:2]:
        run, views = Run(game, line["seed"]), []
        for move in line["moves"].split():
            views.append(run.view())
            run.play(move)
        certain = next(after for after, view in enumerate(views) if game.finish(view))
        for after in sorted({*range(0, len(views), MOVES_BETWEEN), certain - 1, certain}):
            place = {"game": game.id, "seed": line["seed"], "after": after}
            yield place | gestures_at(game, views[after])


if __name__ == "__main__":
    rows = ",\n".join(json.dumps(case) for game in GAMES.values() for case in cases(game))
    (VECTORS / "gestures.json").write_text(f"[\n{rows}\n]\n", encoding="utf-8")
