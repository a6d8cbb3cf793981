"""An analysis that misbehaves on demand. The analysis process imports this module."""

import time

from samedeal_server.analysis.work import analyse_run
from samedeal_server.deals.pool_process import report


def by_race(record, number):
    if record.race == "raises":
        raise ValueError("this analysis is broken")
    if record.race == "hangs":
        report(("moments", 60))
        time.sleep(3600)
    return analyse_run(record, number)
