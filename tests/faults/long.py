"""The long run of the fault harness: `python -m tests.faults.long`, or `make faults`."""

import asyncio
import pprint
import shutil
import signal
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from . import harness
from .checker import FAILOVER_LOSSES

_MOST_SHOWN = 20


def summary(evidence, findings):
    records = evidence.store.records().values()
    runs = [run for record in records for run in record.runs if not run.player.ghost]
    seen, clock = evidence.ledger, evidence.store.values["sd:clock"]
    unrated = sum(record.mode == "ranked" and not record.rated for record in records)
    rows = {
        "Time": f"{evidence.seconds:.0f} s",
        "Faults": _tally(evidence.faults),
        "Races settled": _tally(Counter(record.mode for record in records)),
        "Runs": _tally(Counter(run.outcome for run in runs)),
        "Moves acknowledged": f"{sum(len(run.acknowledged) for run in seen.runs.values()):,}",
        "Events, accounts": f"{len(seen.events):,}, {len(seen.accounts):,}",
        "Races watched": f"{seen.counts['watched']:,}",
        "Reconnections": f"{seen.counts['reconnections']:,}",
        "`unavailable` answers": f"{seen.counts['unavailable']:,}",
        "Outage counted": f"{int(clock.get('down', 0)) / 1000:.0f} s",
        "Outages over 10 s": clock.get("long", "0"),
        "Queue races left unrated": f"{unrated:,}",
        "Findings": _tally(Counter(finding.kind for finding in findings)),
    }
    return "\n".join(["| | |", "| --- | --- |", *(f"| {k} | {v} |" for k, v in rows.items())])


def _tally(counts):
    parts = (f"{count:,} {name.replace('_', ' ')}" for name, count in counts.most_common())
    return f"{counts.total():,}: {', '.join(parts)}" if counts else "0"


def main(
    seed: Annotated[int, typer.Option(help="Decides the faults and the players' choices.")] = 1,
    races: Annotated[int, typer.Option(min=1, help="The fewest races to finish.")] = 1000,
    faults: Annotated[int, typer.Option(min=0, help="The fewest faults to inflict.")] = 1000,
    players: Annotated[int, typer.Option(min=2, max=200, help="Clients at a time.")] = 48,
    sentinel: Annotated[bool, typer.Option("--sentinel", help="Fail over with Sentinel.")] = False,
):
    """Race through faults on a throwaway cluster, then check that nothing was lost."""

    def watch(races_done, faults_done):
        if sys.stderr.isatty():
            progress = f"{races_done}/{races} races, {faults_done}/{faults} faults"
            print(progress, end="\r", file=sys.stderr)

    # As for Ctrl-C, the cluster is taken down on the way out.
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    folder = Path(tempfile.mkdtemp(prefix="samedeal-faults-"))
    print(f"Seed {seed}, {players} players. The logs and the store are in {folder}.\n", flush=True)
    sizes = {"races": races, "faults": faults, "players": players}
    evidence = asyncio.run(harness.run(folder, seed=seed, sentinel=sentinel, watch=watch, **sizes))
    findings = evidence.findings()
    print(summary(evidence, findings))
    broken = [each for each in findings if not (sentinel and each.kind in FAILOVER_LOSSES)]
    for finding in broken[:_MOST_SHOWN]:
        print(f"\n{finding.kind}: {finding.detail}")
    if broken:
        (folder / "store.txt").write_text(pprint.pformat(evidence.store.values, width=200))
        raise typer.Exit(1)
    shutil.rmtree(folder)


if __name__ == "__main__":
    typer.run(main)
