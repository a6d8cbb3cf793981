"""What the clients themselves saw. Nothing in it is ever taken back."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field


@dataclass
class RunSeen:
    # By seq: the move last offered, and every move that was acknowledged.
    offered: dict = field(default_factory=dict)
    acknowledged: set = field(default_factory=set)
    highest_seq: int = 0
    # Each (from, to) where a board came with fewer moves than the server had confirmed.
    setbacks: list = field(default_factory=list)


@dataclass
class Ledger:
    # By (race, player).
    runs: dict = field(default_factory=lambda: defaultdict(RunSeen))
    # By race: its race_start, and every race_end that a player or a watcher got.
    starts: dict = field(default_factory=dict)
    ends: dict = field(default_factory=lambda: defaultdict(list))
    # Each event as the server showed it once all was over.
    events: dict = field(default_factory=dict)
    # By player, an `AccountSeen`.
    accounts: dict = field(default_factory=dict)
    # The players whose token the server came to refuse.
    forgotten: list = field(default_factory=list)
    # What stopped a client, as sentences.
    failures: list = field(default_factory=list)
    counts: Counter = field(default_factory=Counter)
