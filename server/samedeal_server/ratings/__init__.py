"""A player's strength at a game, and what a race does to it."""
