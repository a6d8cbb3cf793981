"""Accounts: a handle and a password for a player, their devices, and their data."""
