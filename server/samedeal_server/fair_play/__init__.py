"""Evidence of unfair play, for the operator to weigh. Nothing here punishes anyone."""
