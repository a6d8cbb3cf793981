"""The queue for rated races."""
