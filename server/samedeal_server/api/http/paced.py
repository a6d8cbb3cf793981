"""An address's HTTP requests wait their turn once they have had their share of the node."""

from starlette.types import ASGIApp, Receive, Scope, Send

from samedeal_server.api.pacing import PAGES, Shares, metered

# These have a share of their own, since a proxy may ask for them from the players' address.
_STATUS = "/healthz", "/metrics"


class Paced:
    def __init__(self, app: ASGIApp, shares: Shares) -> None:
        self._app = app
        self._shares = shares

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        address, is_status = scope["client"][0], scope["path"] in _STATUS
        own = self._shares.get(f"{'status' if is_status else 'pages'} {address}", PAGES)
        paying = [own] if is_status else [own, *self._shares.beside_others(address)]

        def charge(seconds: float) -> None:
            for share in paying:
                share.charge(seconds)

        try:
            async with own.turn(paying):
                await metered(self._app(scope, receive, send), charge)
        finally:
            self._shares.release(own)
