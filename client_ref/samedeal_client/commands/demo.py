"""`samedeal demo`: two bots race on a server that lasts as long as the race."""

import asyncio
import os
import re
import signal
import subprocess
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from rich.progress import BarColumn, Progress, TextColumn

from samedeal_protocol.games import Game, Strategy, View, get_game
from samedeal_protocol.messages import RaceEnd
from samedeal_protocol.table_output import AsCsv, AsJson, form_of
from samedeal_protocol.verify import verify

from ..client import connect
from ..display import standings_table
from ..naming import player_label
from ..race import Race
from ..wording import outcome_name
from .options import CommandError, GameId, console, results_as, say

_BOTS = {"Ada": "hard", "Grace": "medium"}
_READY = re.compile(r"Samedeal is ready at (http://\S+)")
_STOP_TIMEOUT_S = 15
_REDRAW_S = 0.1
_LINE_EVERY_S = 1.0


def demo(
    game: GameId = "bobby",
    delay: Annotated[
        float, typer.Option(min=0, max=1, metavar="SECONDS", help="A pause before each move.")
    ] = 0.03,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """Race two bots on a throwaway server, and show their progress and the result."""
    rules = get_game(game)
    if sys.platform == "win32":
        raise CommandError("The demo's server needs Linux or macOS. On Windows, run it in WSL.")
    with results_as(form_of(as_json, as_csv)) as results:
        say("Starting a throwaway server…")
        with _throwaway_server() as address:
            results.append(asyncio.run(_race(address, rules, delay)))


@contextmanager
def _throwaway_server() -> Iterator[str]:
    endings = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    before = {ending: signal.signal(ending, signal.default_int_handler) for ending in endings}
    scratch = TemporaryDirectory(prefix="samedeal-demo-")
    server = None
    try:
        server = _spawn(Path(scratch.name))
        assert server.stdout
        for line in server.stdout:
            if ready := _READY.search(line):
                yield ready[1]
                return
        server.wait()
        said = Path(scratch.name, "log").read_text(errors="replace").strip().rpartition("\n")[2]
        raise CommandError(f"The demo's server didn't start. {said}")
    finally:
        # A second Ctrl-C must not cut the tidying short.
        for ending in endings:
            signal.signal(ending, signal.SIG_IGN)
        if server:
            _stop(server)
        scratch.cleanup()
        for ending, handler in before.items():
            signal.signal(ending, handler)


def _spawn(scratch: Path) -> subprocess.Popen[str]:
    flags = ["--port", "0", "--data-dir", str(scratch / "data"), "--deal-supply", "1"]
    # The user's own settings could point the server at their real store.
    env = {
        key: value for key, value in os.environ.items() if not key.upper().startswith("SAMEDEAL_")
    }
    with (scratch / "log").open("w") as log:
        return subprocess.Popen(
            [
                sys.executable,
                "-m",
                "samedeal_server",
                *flags,
                "--countdown",
                "1",
                "--no-rate-limits",
            ],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=log,
            env=env,
            text=True,
            start_new_session=True,
        )


def _stop(server: subprocess.Popen[str]) -> None:
    server.terminate()
    try:
        server.communicate(timeout=_STOP_TIMEOUT_S)
    except subprocess.TimeoutExpired:
        os.killpg(server.pid, signal.SIGKILL)
        server.wait()


async def _race(address: str, game: Game, delay_s: float) -> RaceEnd:
    first, second = (connect(address, name=name, bot=True, patience=10) for name in _BOTS)
    async with first, second:
        races = await asyncio.gather(first.queue(game.id), second.queue(game.id))
        say(f"{game.name}: one deal for both, commitment {races[0].header.commitment:.12}…")
        playing = asyncio.gather(
            *(
                race.play(_paced(game.player(level), delay_s))
                for race, level in zip(races, _BOTS.values(), strict=True)
            )
        )
        try:
            await _show_progress(races[0], game, playing)
        finally:
            playing.cancel()
            await asyncio.gather(playing, return_exceptions=True)
        result, _ = playing.result()
        say()
        say(standings_table(result.standings))
        winners = [
            player_label(standing.player) for standing in result.standings if standing.place == 1
        ]
        say(f"\n{winners[0]} wins." if len(winners) == 1 else "\nA dead heat.")
        verify(await first.replay(result.race))
        say("The replay verifies: one winnable deal, fixed before the first move.")
        return result


def _paced(strategy: Strategy, delay_s: float) -> Callable[[View], Awaitable[str | None]]:
    async def pick(view: View) -> str | None:
        await asyncio.sleep(delay_s)
        return strategy(view)

    return pick


async def _show_progress(race: Race, game: Game, playing: asyncio.Future[list[RaceEnd]]) -> None:
    screen = console()
    bars = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TextColumn("{task.completed}/{task.total} {task.fields[outcome]}", markup=False),
        console=screen,
        auto_refresh=False,
    )
    tasks = {
        p.id: bars.add_task(player_label(p), total=game.cards, outcome="") for p in race.players
    }
    with bars:
        while not playing.done():
            await asyncio.wait(
                [playing], timeout=_REDRAW_S if screen.is_terminal else _LINE_EVERY_S
            )
            for player, task in tasks.items():
                outcome = outcome_name(race.outcomes.get(player, ""))
                bars.update(task, completed=race.scores[player], outcome=outcome, refresh=True)
            if not screen.is_terminal:
                scores = [(player_label(p), race.scores[p.id]) for p in race.players]
                say("   ".join(f"{who} {score}/{game.cards}" for who, score in scores))
