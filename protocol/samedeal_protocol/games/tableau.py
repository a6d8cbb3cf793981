"""What the games whose tableau is dealt face down have in common."""

from collections.abc import Mapping, Sequence


def deal_tableau(
    deck: list[str], sizes: Mapping[str, int]
) -> tuple[dict[str, list[str]], dict[str, tuple[str, ...]], list[str]]:
    """Deal pile by pile. Gives the face-up cards, the face-down ones and the stock."""
    stock = deck[::-1]
    face_up, face_down = {}, {}
    for pile, size in sizes.items():
        face_down[pile] = tuple(stock.pop() for _ in range(size - 1))
        face_up[pile] = [stock.pop()]
    return face_up, face_down, stock


def rightwards(tableau: Sequence[str], source: str) -> list[str]:
    """The piles to the right of `source` and then those to its left, so that taps visit each."""
    if source not in tableau:
        return list(tableau)
    place = tableau.index(source)
    return [*tableau[place + 1 :], *tableau[:place]]
