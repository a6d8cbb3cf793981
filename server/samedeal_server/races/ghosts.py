"""A ghost is a recorded run that is played against the clock."""

from bisect import bisect_right
from collections.abc import Sequence

from samedeal_protocol.games import UNDO, Game, Run, get_game
from samedeal_protocol.messages import Outcome, Player, RunRecord

from .shapes import Ghost, Plan, Step

_PREFIX = "ghost-"
_HOUSE_PREFIX = "house-"


def house(
    game: Game, seed: str, level: str, moves: Sequence[str], times_ms: Sequence[int]
) -> RunRecord:
    player = Player(id=_HOUSE_PREFIX + level, name=f"House ({level})", bot=True, ghost="house")
    return _played(game, seed, player, moves, times_ms)


def level_of(house: Player) -> str:
    return house.id.removeprefix(_HOUSE_PREFIX)


def recording(game: Game, seed: str, run: RunRecord) -> RunRecord:
    """A finished run as a ghost, with the same score and time."""
    standing = _best_line(game, seed, run)
    player = run.player
    if not player.ghost:
        # Its own id, since a player may race themself.
        player = player.model_copy(update={"id": _PREFIX + player.id, "ghost": "run"})
    moves, times_ms = [run.moves[i] for i in standing], [run.times_ms[i] for i in standing]
    return _played(game, seed, player, moves, times_ms)


def beaten_at(ghost: RunRecord, shown: Ghost, at_ms: int) -> RunRecord:
    """The ghost's run as far as it had got when its opponent cleared."""
    made = bisect_right(ghost.times_ms, at_ms)
    if made == len(ghost.moves):
        return ghost
    best = shown.steps[shown.steps_by(at_ms) - 1]
    so_far = {"moves": ghost.moves[:made], "times_ms": ghost.times_ms[:made]}
    result = {"score": best.score, "time_ms": best.at_ms, "outcome": Outcome.BEATEN.value}
    return ghost.model_copy(update=so_far | result)


def against_house(plan: Plan, level: str, moves: Sequence[str], times_ms: Sequence[int]) -> Plan:
    return _add_to(plan, house(get_game(plan.game), plan.seed, level, moves, times_ms))


def against_run(plan: Plan, run: RunRecord) -> Plan:
    """This plays the run three times."""
    return _add_to(plan, recording(get_game(plan.game), plan.seed, run))


def _add_to(plan: Plan, ghost: RunRecord) -> Plan:
    """Make the ghost the opponent in this race. Its clear ends the player's run."""
    steps = timeline(get_game(plan.game), plan.seed, ghost)
    plan.ghost = Ghost(player=ghost.player, steps=steps).model_dump_json()
    plan.ghost_run = ghost.model_dump_json()
    if ghost.outcome == Outcome.CLEARED:
        plan.cutoff_ms, plan.cutoff_outcome = ghost.time_ms, Outcome.BEATEN
    return plan


def timeline(game: Game, seed: str, ghost: RunRecord) -> list[Step]:
    """Each rise of the ghost's score, and then its end."""
    steps = _rises(Run(game, seed), ghost.moves, ghost.times_ms)
    return [*steps, Step(max(ghost.times_ms, default=0), ghost.score, ghost.outcome)]


def _best_line(game: Game, seed: str, recorded: RunRecord) -> list[int]:
    """A race has no undo, so: the positions in the log of the moves that led to the best score."""
    run = Run(game, seed)
    standing: list[int] = []
    for position, move in enumerate(recorded.moves):
        if move != UNDO:
            run.play(move)
            standing.append(position)
        elif run.score < recorded.score:
            run.undo()
            standing.pop()
        else:
            break
    return standing


def _rises(run: Run, moves: Sequence[str], times_ms: Sequence[int]) -> list[Step]:
    steps = [Step(0, run.score)]
    for move, at_ms in zip(moves, times_ms, strict=True):
        run.play(move)
        if run.score > steps[-1].score:
            steps.append(Step(at_ms, run.score))
    return steps


def _played(
    game: Game,
    seed: str,
    player: Player,
    moves: Sequence[str],
    times_ms: Sequence[int],
) -> RunRecord:
    run = Run(game, seed)
    best = _rises(run, moves, times_ms)[-1]
    return RunRecord(
        player=player,
        place=1,
        score=best.score,
        time_ms=best.at_ms,
        outcome=run.outcome or Outcome.STOPPED.value,
        moves=list(moves),
        times_ms=list(times_ms),
    )
