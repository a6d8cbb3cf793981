"""A server that drops a client after three seconds of silence."""

from samedeal_server.app.cli import main
from samedeal_server.transport import websocket


def serve():
    websocket.PING_AFTER_S, websocket.SILENCE_S = 1, 3
    main()
