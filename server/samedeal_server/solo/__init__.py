"""Races with one live player: practice, the house and ghosts."""
