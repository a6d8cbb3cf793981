"""The two ways in to the features: the websocket and HTTP."""
