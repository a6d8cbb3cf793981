"""What runs in the analysis process."""

from samedeal_protocol import messages as m
from samedeal_protocol.analysis import analyse
from samedeal_server.deals.pool_process import lower_priority, report

# Below the nodes, and below the processes that deal.
_NICENESS = 15


def analyse_run(record: m.Record, number: int) -> m.Analysis:
    """Its players have no names, and their runs' positions in the record for ids."""
    lower_priority(_NICENESS)
    runs = [
        run.model_copy(update={"player": m.Player(id=str(position), name="", bot=run.player.bot)})
        for position, run in enumerate(record.runs)
    ]
    nameless = record.model_copy(update={"runs": runs})
    return analyse(nameless, str(number), lambda stage, percent: report((stage, percent)))
