"""The wire messages, the replay record and the games. Nothing here does I/O."""
