"""What the tests stand on: a real Redis, real server processes and a plain websocket client."""
