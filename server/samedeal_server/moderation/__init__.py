"""What an operator can do to players and results."""
