"""Who is playing: guests and their tokens, and which connection is each player's."""
