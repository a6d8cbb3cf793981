"""How runs on one deal are ranked."""

from collections.abc import Sequence

__all__ = ["places"]


def places(results: Sequence[tuple[int, int]]) -> list[int]:
    """The place of each `(score, time_ms)`: higher score first, then lower time.

    Equal results share a place, and the places they would have had are skipped.

    >>> places([(40, 9000), (52, 70000), (52, 70000)])
    [3, 1, 1]
    """
    place_of: dict[tuple[int, int], int] = {}
    for place, result in enumerate(sorted(results, key=lambda r: (-r[0], r[1])), start=1):
        place_of.setdefault(result, place)
    return [place_of[result] for result in results]
