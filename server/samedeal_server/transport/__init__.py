"""Sockets, addresses and rates. Nothing here knows about cards."""
