"""What analysing a run costs, how often it names a planted move, and whether "lost" is true."""

import itertools
import time
from collections.abc import Iterator
from random import Random
from statistics import median

from bench.endings import endings, hold_against_plain_search
from bench.options import Options
from bench.report import BenchError, Figure, note
from samedeal_protocol.analysis import analyse
from samedeal_protocol.analysis.effort import effort_for
from samedeal_protocol.analysis.last_win import LastWin
from samedeal_protocol.analysis.track import Track, after, taking_back, wins
from samedeal_protocol.games import Board, Game, Run, commitment, get_game, house_run
from samedeal_protocol.messages import Player, Record, RunRecord

SECONDS_A_RUN, SECONDS_A_SPIDER_RUN = 3.0, 10.0
PLANTED_IN = ("bobby", "blondes_and_brunettes")
MOST_MISSED_PERCENT = 20.0
# A deal's opening is the house's, so that its winning line is not the one found from the start.
LONGEST_OPENING = 30
# How many moves are tried on one line, and the positions that proving one of them lost may take.
PLANTINGS = 60
PROOF_POSITIONS = {"bobby": 4_000, "blondes_and_brunettes": 500}
# With more in the stock, a move in Blondes and Brunettes can seldom be proved to lose.
MOST_IN_STOCK = {"bobby": 52, "blondes_and_brunettes": 6}
PLAIN_POSITIONS = 1_000


async def measure(options: Options) -> list[Figure]:
    figures = []
    for game in map(get_game, options.games):
        note(f"  {game.id}")
        if options.analyses:
            target = SECONDS_A_SPIDER_RUN if game.family == "Spider" else SECONDS_A_RUN
            seconds = _seconds_a_run(game, options.analyses)
            figures.append(Figure(f"{game.id}: CPU per run", "s", [seconds], target))
        if options.planted and game.id in PLANTED_IN:
            figures += _find_planted(game, options.planted)
        if options.endings:
            figures += _check_endings(game, options.endings)
    return figures


def _check_endings(game: Game, deals: int) -> list[Figure]:
    won, lost, disputed = hold_against_plain_search(game, endings(game, deals), PLAIN_POSITIONS)
    return [
        Figure(f"{game.id}: endings that a plain search wins", "boards", [won]),
        Figure(f"{game.id}: endings that it proves lost", "boards", [lost]),
        Figure(f"{game.id}: other verdicts on those", "boards", [len(disputed)], 0),
    ]


def _seconds_a_run(game: Game, runs: int) -> float:
    """The mean over runs that the easy and the medium house player lost, racing the hard one."""
    spent = 0.0
    for record in itertools.islice(_lost_races(game), runs):
        began = time.process_time()
        found = analyse(record, record.runs[0].player.id)
        spent += time.process_time() - began
        start = Run(game, record.seed, record.runs[0].moves[: found.winnable_until]).board
        if not wins(start, found.line or []):
            raise BenchError(f"The line given for {game.id} {record.seed} doesn't win.")
    return spent / runs


def _lost_races(game: Game) -> Iterator[Record]:
    for number in itertools.count():
        seed = f"bench-analysis-{number}"
        if solution := game.solve(seed):
            runs = [_house(game, seed, level) for level in (("easy", "medium")[number % 2], "hard")]
            if runs[0].score < game.cards:
                yield Record(
                    version=1,
                    race=seed,
                    game=game.id,
                    mode="room",
                    seed=seed,
                    commitment=commitment(game.id, seed),
                    solution=solution,
                    runs=runs,
                )


def _house(game: Game, seed: str, level: str) -> RunRecord:
    moves, times_ms = house_run(game, seed, level)
    run = Run(game, seed, moves)
    return RunRecord(
        player=Player(id=level, name=level, bot=True),
        place=1,
        score=run.score,
        time_ms=times_ms[-1],
        outcome=run.outcome or "stopped",
        moves=moves,
        times_ms=times_ms,
    )


def _find_planted(game: Game, runs: int) -> list[Figure]:
    """The search is given the run alone, and no winning line to start from."""
    earlier = later = 0
    moves_left = []
    for seed, moves, planted_at, left in itertools.islice(_planted_runs(game), runs):
        track = Track(game, seed, moves)
        found = LastWin(track)
        found.search(effort_for(game).positions, lambda _: None)
        if found.won >= 0 and not wins(track.boards[found.won], found.line):
            raise BenchError(f"The line given for {game.id} {seed} doesn't win.")
        earlier += found.won < planted_at
        later += found.won > planted_at
        moves_left.append(left)
    name = f"{game.id}, {runs} planted moves"
    return [
        Figure(f"{name}: not named", "%", [100 * (earlier + later) / runs], MOST_MISSED_PERCENT),
        Figure(f"{name}: a later one named", "runs", [later], 0),
        Figure(f"{name}: winning line left, median", "moves", [median(moves_left)]),
    ]


def _planted_runs(game: Game) -> Iterator[tuple[str, list[str], int, int]]:
    """A seed, a run, the moves before its planted one, and those that the line had left there."""
    for number in itertools.count():
        seed, rng = f"bench-planted-{number}", Random(number)
        opening = house_run(game, seed, "hard")[0][: rng.randint(1, LONGEST_OPENING)]
        line = game.solve_from(Run(game, seed, opening).board)
        track = Track(game, seed, opening + (line or []))
        if line and (planted := _losing_move(track, len(opening), rng)):
            at, move = planted
            run, choose = Run(game, seed, [*track.moves[:at], move]), game.player("medium", number)
            while run.outcome is None and (following := choose(run.view())):
                run.play(following)
            yield seed, run.moves, at, len(track.moves) - at


def _losing_move(track: Track, first: int, rng: Random) -> tuple[int, str] | None:
    """A move, from anywhere along the line that a proof can reach, that is proved to lose."""
    game = track.game
    others = [
        (at, move)
        for at in range(first, len(track.moves))
        if track.boards[at].stock <= MOST_IN_STOCK[game.id]
        for move in track.boards[at].legal()
        if move != track.moves[at]
    ]
    rng.shuffle(others)
    tries = (other for other in others if not _reversible(track.boards[other[0]], other[1]))
    for at, move in itertools.islice(tries, PLANTINGS):
        board = after(track.boards[at], [move])
        doubtful = board is not None and game.solve_from(board) is None
        if board and doubtful and game.prove(board, PROOF_POSITIONS[game.id]).result == "lost":
            return at, move
    return None


def _reversible(board: Board, move: str) -> bool:
    moved = after(board, [move])
    return moved is not None and taking_back(board, move, moved) is not None
