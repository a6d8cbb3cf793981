"""Events: rounds for one field of players, and arenas."""
