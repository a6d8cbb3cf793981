"""How each simulated player plays a deal, and how long they take."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from random import Random

from samedeal_protocol.games import Board, Game, Run, View

#: The share of an honest player's choices that are slips: each player has their own, in this range.
SLIPS = (0.03, 0.12)
#: A player's typical milliseconds for a choice.
PACES = (600, 1400)
_REPEATED_MOVE_MS = 60
_SOLVER_TRIES = 4


@dataclass(frozen=True)
class Deal:
    game: Game
    seed: str
    solution: list[str]


Play = Callable[[Deal], list[str]]


def winnable_deals(game: Game, seeds: str, wanted: int) -> list[Deal]:
    deals: list[Deal] = []
    numbers = count()
    while len(deals) < wanted:
        if solution := game.solve(seed := f"{seeds}-{next(numbers)}"):
            deals.append(Deal(game, seed, solution))
    return deals


def honest(level: str, rng: Random) -> Play:
    """A house level that sometimes draws instead, or makes any legal move."""
    slips = rng.uniform(*SLIPS)

    def play(deal: Deal) -> list[str]:
        run, previous = Run(deal.game, deal.seed), None
        player = deal.game.player(level, rng.getrandbits(64))
        while run.outcome is None and (move := player(view := run.view())):
            others = [other for other in view.legal if other != move]
            if move != previous and others and rng.random() < slips:
                move = "draw" if "draw" in others and rng.random() < 0.5 else rng.choice(others)
                player = deal.game.player(level, rng.getrandbits(64))
            run.play(previous := move)
        return run.moves

    return play


def bot(level: str) -> Play:
    """As `samedeal bot` plays."""
    runs = count()

    def play(deal: Deal) -> list[str]:
        run, player = Run(deal.game, deal.seed), deal.game.player(level, next(runs))
        while run.outcome is None and (move := player(run.view())):
            run.play(move)
        return run.moves

    return play


def published_line(deal: Deal) -> list[str]:
    return deal.solution


def own_line(rng: Random) -> Play:
    """Opens as an honest player, and then follows a solver, so the line is not the server's."""
    opening = honest("medium", rng)

    def play(deal: Deal) -> list[str]:
        moves = opening(deal)
        for _ in range(_SOLVER_TRIES):
            run = Run(deal.game, deal.seed, moves[: rng.randint(5, 20)])
            if line := deal.game.solve_from(run.board):
                return run.moves + line
        return moves

    return play


def disguised(play: Play) -> Play:
    """Swaps two moves wherever their order makes no difference, so that no line matches."""

    def swap(deal: Deal) -> list[str]:
        moves, run = play(deal).copy(), Run(deal.game, deal.seed)
        while run.seq + 1 < len(moves):
            pair = moves[run.seq : run.seq + 2]
            if _after(run.board, pair[::-1]) == _after(run.board, pair):
                moves[run.seq : run.seq + 2] = pair = pair[::-1]
            for move in pair:
                run.play(move)
        return moves

    return swap


def _after(board: Board, moves: list[str]) -> View | None:
    board = board.copy()
    for move in moves:
        if move not in board.legal():
            return None
        board.play(move)
    return board.view()


def now_and_then(cheat: Play, otherwise: Play, every: int) -> Play:
    races = count()
    return lambda deal: (otherwise if next(races) % every else cheat)(deal)


def stopping_at(share: float, play: Play) -> Play:
    """Stops with that share of the cards."""

    def stop_early(deal: Deal) -> list[str]:
        run = Run(deal.game, deal.seed)
        for move in play(deal):
            run.play(move)
            if run.score >= share * deal.game.cards:
                break
        return run.moves

    return stop_early


def giving_up(rng: Random) -> Play:
    """Stops at once, or after a few moves."""
    play = honest("easy", rng)
    return lambda deal: play(deal)[: rng.randint(1, 12)] if rng.random() < 0.5 else []


def times_of(moves: list[str], pace_ms: float, rng: Random) -> list[int]:
    """A repeated card move is part of one gesture."""
    times, now, previous = [], 1000, None
    for move in moves:
        in_gesture = move == previous and move != "draw"
        now += _REPEATED_MOVE_MS if in_gesture else round(pace_ms * rng.lognormvariate(0, 0.4))
        times.append(now)
        previous = move
    return times
