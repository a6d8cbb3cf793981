"""Runs, races, the queue, rooms, dailies and ratings."""
