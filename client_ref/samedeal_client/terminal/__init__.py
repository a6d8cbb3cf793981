"""The terminal client, `samedeal play`."""
