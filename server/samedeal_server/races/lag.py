"""What a run is owed for waiting on the network. lua/run_clock.lua turns that into its clock."""

from collections.abc import Sequence
from statistics import median

#: For one wait. It also bounds what a client gains by answering pings late.
MOST_OWED_MS = 300


def round_trip_ms(measured_ms: Sequence[float]) -> int | None:
    """A connection's round trip, from its latest pings. One slow answer doesn't move the median."""
    return round(median(measured_ms)) if measured_ms else None


def owed_ms(measured_ms: Sequence[float]) -> int:
    """For the first board, or for a move that shows a card which only the server knew."""
    return min(round_trip_ms(measured_ms) or 0, MOST_OWED_MS)
