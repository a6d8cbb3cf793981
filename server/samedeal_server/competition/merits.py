"""A score and a time as one number for a sorted set, highest best.

Merits add, so a season is the sum of its days. A month's sum stays far below 2^53, where a double
would start to lose milliseconds.
"""

_MS_PER_POINT = 10**10


def pack(score: int, time_ms: int) -> int:
    return score * _MS_PER_POINT - time_ms


def unpack(merit: float) -> tuple[int, int]:
    score = -(-int(merit) // _MS_PER_POINT)
    return score, score * _MS_PER_POINT - int(merit)
