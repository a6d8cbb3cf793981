"""Sockets, HTTP and limits: everything between a client and the competition."""
