"""Makes protocol/vectors/outlook.json. Run `python -m tests.games.outlook_vectors` to write it."""

import json
from itertools import islice, product

from samedeal_protocol.games import GAMES, Memory, Run
from tests.games.positions import VECTORS

_RUNS, _LAST_POSITIONS, _MOST_DRAWS = 3, 10, 4


def verdicts(game, seed, moves, first):
    """`y` or `n` for the position after each count of moves from `first` on."""
    run = Run(game, seed, moves[:first])
    memory, found = Memory.of(run), ""
    for move in (*moves[first:], None):
        found += "y" if game.spent(run.view(), memory.stock) else "n"
        if move:
            run.play(move)
            memory.see(run.view())
    return found


def cases(game):
    """The ends of runs that a house level gives up, with a few more turns of the stock."""
    for level, number in product(("medium", "hard"), range(200)):
        seed = f"outlook-{number}"
        run, strategy = Run(game, seed), game.player(level, seed)
        while move := strategy(run.view()):
            run.play(move)
        if run.outcome:
            continue
        for _ in range(_MOST_DRAWS):
            for move in {"draw", "redeal"}.intersection(run.board.legal()):
                run.play(move)
        first = max(run.seq - _LAST_POSITIONS, 0)
        spent = verdicts(game, seed, run.moves, first)
        yield {"game": game.id, "seed": seed, "moves": " ".join(run.moves), "spent": spent}


if __name__ == "__main__":
    chosen = (case for game in GAMES.values() for case in islice(cases(game), _RUNS))
    rows = ",\n".join(map(json.dumps, chosen))
    (VECTORS / "outlook.json").write_text(f"[\n{rows}\n]\n", encoding="utf-8")
