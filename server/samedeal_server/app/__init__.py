"""The commands, their settings, and the wiring of a node."""
