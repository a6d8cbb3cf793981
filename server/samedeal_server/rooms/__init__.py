"""Rooms and rematches: racing people whom you chose."""
