"""How long a node lets moves gather, so that more of them share a round trip and an fsync."""

import time

_WINDOW_S = 1.0
_A_SENDER_S = 16e-6
_SHORTEST_S, _LONGEST_S = 0.001, 0.008


class Gathering:
    """The pause grows with the number of runs that moved in the last second.

    A few players, however fast they move, have nobody to share with, and never wait.
    """

    def __init__(self) -> None:
        self.senders: set[str] = set()
        self._window_ends = 0.0
        self._pause_s = 0.0

    def pause_s(self) -> float:
        if (now := time.monotonic()) >= self._window_ends:
            pause_s = min(len(self.senders) * _A_SENDER_S, _LONGEST_S)
            self._pause_s = pause_s if pause_s >= _SHORTEST_S else 0
            self._window_ends = now + _WINDOW_S
            self.senders.clear()
        return self._pause_s
