"""The Redis that a server brings with it: finding it, running it and backing it up."""
