"""Search for a winning line."""


def solve(deck: list[str]) -> list[str] | None:
    raise NotImplementedError("This game has no solver yet.")
