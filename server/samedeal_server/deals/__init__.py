"""Proved deals: the solver processes, and the supply that they keep full."""
