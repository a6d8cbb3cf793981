"""What a node answers over the websocket."""
