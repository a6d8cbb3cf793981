"""Moving finished races and events from Redis to the archive, and erasing players from them."""
