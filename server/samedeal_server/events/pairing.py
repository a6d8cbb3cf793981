"""Who races whom next in an arena. No I/O."""

from collections.abc import Mapping, Sequence

#: Two who have just raced each other meet again only after both have waited this long.
REPEAT_AFTER_MS = 20_000


def pair_up(
    by_standing: Sequence[str],
    waited_ms: Mapping[str, int],
    last_opponent: Mapping[str, str | None],
    only_two: bool,
) -> list[tuple[str, str]]:
    """Pair the waiting players with their nearest in the standings, the longest waiting first."""

    def may_meet(one: str, other: str) -> bool:
        just_met = last_opponent.get(one) == other or last_opponent.get(other) == one
        return only_two or not just_met or min(waited_ms[one], waited_ms[other]) >= REPEAT_AFTER_MS

    position = {player: place for place, player in enumerate(by_standing) if player in waited_ms}
    pairs = []
    for player in sorted(position, key=lambda player: -waited_ms[player]):
        if player not in position:
            continue
        own = position.pop(player)
        others = (other for other in position if may_meet(player, other))
        if nearest := min(others, key=lambda other: abs(position[other] - own), default=None):
            del position[nearest]
            pairs.append((player, nearest))
    return pairs
