"""What anyone can look up about a player."""
