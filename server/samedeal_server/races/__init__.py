"""A race from its seating to its settlement, whatever its mode."""
