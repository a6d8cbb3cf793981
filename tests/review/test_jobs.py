"""The queue and the cache in the test's own process, where they can be made small."""

import asyncio
from contextlib import closing

import pytest

from samedeal_protocol import messages as m
from samedeal_protocol.verify import load_record
from samedeal_server.analysis.cache import Cache, RunId
from samedeal_server.analysis.jobs import Jobs, Progress
from samedeal_server.refusals import Refusal
from samedeal_server.storage.store import store_for_operator
from tests.spec.pages import ROOT

from . import stand_ins

CLEARED = load_record((ROOT / "protocol/vectors/records/cleared.json").read_bytes())


def add(jobs, race, listener=lambda _: None):
    return jobs.add(RunId(race, 0), CLEARED.model_copy(update={"race": race}), listener)


async def test_a_job_that_raises_or_hangs_fails_alone_and_the_cache_stays_small(redis):
    async with store_for_operator(redis.url) as store:
        cache, told = Cache(store, most=2), []
        with closing(Jobs(cache, stand_ins.by_race)) as jobs:
            broken, *sound = [add(jobs, race) for race in ("raises", "a", "b", "c")]
            assert [each.race for each in await asyncio.gather(*sound)] == ["a", "b", "c"]
            # Only now, since a process that is still starting could overrun so short a limit.
            jobs.limit_s = 2
            hung = add(jobs, "hangs", told.append)
            for task in broken, hung:
                with pytest.raises(Refusal) as refused:
                    await task
                assert refused.value.code == m.ErrorCode.ANALYSIS_FAILED
            assert told == [Progress("queued", 0, 0), Progress("moments", 60)]
        kept = [race for race in "abc" if (await cache.read(RunId(race, 0))).analysis]
    assert kept == ["b", "c"]
    assert len(redis.db.keys("sd:analysis:*")) == redis.db.zcard("sd:analyses") == 2
