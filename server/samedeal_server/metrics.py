"""What /metrics shows. Under several workers, each answers with the sum of all."""

import os

from prometheus_client import (
    REGISTRY,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    generate_latest,
    multiprocess,
)

# Timing every move would cost a tenth of the move.
ACK_SAMPLE = 16

CONNECTIONS = Gauge("samedeal_connections", "Open websockets.", multiprocess_mode="livesum")
RACES = Gauge(
    "samedeal_races", "Unfinished races on all nodes together.", multiprocess_mode="livemostrecent"
)
QUEUED = Gauge("samedeal_queued", "Players waiting to be paired.", multiprocess_mode="livesum")
DEAL_SUPPLY = Gauge(
    "samedeal_deal_supply", "Proved deals ready for use.", ["game"], multiprocess_mode="livesum"
)
DEALS_WANTED = Gauge(
    "samedeal_deals_wanted", "Deals that a full supply has.", ["game"], multiprocess_mode="livesum"
)
RACES_STARTED = Counter("samedeal_races_started", "Races seated.", ["game", "mode"])
RACES_VOIDED = Counter("samedeal_races_voided", "Races that were called off for damage.")
RACES_SETTLED = Counter("samedeal_races_settled", "Races settled.", ["game", "mode"])
ANALYSES = Counter("samedeal_analyses", "Analyses run: `made` or `failed`.", ["outcome"])
ANALYSES_QUEUED = Gauge(
    "samedeal_analyses_queued", "Analyses waiting or under way.", multiprocess_mode="livesum"
)
MOVES = Counter("samedeal_moves", "Moves stored.")
REFUSALS = Counter("samedeal_errors", "Requests answered with an error.", ["code"])
REDIS_ERRORS = Counter("samedeal_redis_errors", "Failed round trips and connections to Redis.")
ARCHIVE_BACKLOG = Gauge(
    "samedeal_archive_backlog",
    "Finished races and events that wait for the archive, on all nodes together.",
    multiprocess_mode="livemostrecent",
)
ARCHIVE_DOWN = Gauge(
    "samedeal_archive_down", "1 while the archive can't be used.", multiprocess_mode="livemax"
)
ARCHIVED = Counter("samedeal_archived", "Races and events written to the archive.")
ACK_SECONDS = Histogram(
    "samedeal_ack_seconds",
    f"From taking up a move to acknowledging it, for one move in {ACK_SAMPLE}.",
    buckets=(0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5),
)
QUEUE_WAIT_SECONDS = Histogram(
    "samedeal_queue_wait_seconds",
    "From joining the queue to being paired.",
    buckets=(0.1, 0.5, 1, 2, 5, 10, 30, 60, 300),
)


def exposition() -> bytes:
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        return generate_latest(REGISTRY)
    registry = CollectorRegistry()
    multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return generate_latest(registry)
