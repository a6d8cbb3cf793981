"""An address's HTTP requests wait their turn once they have had their share of the node."""

from starlette.types import ASGIApp, Receive, Scope, Send

from samedeal_server.api.pacing import PAGES, Shares, metered

# These have a share of their own, since a proxy may ask for them from the players' address.
_STATUS = "/healthz", "/metrics"


class Paced:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._shares = Shares()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_status = scope["path"] in _STATUS
        share = self._shares.get(f"{scope['client'][0]} {is_status}", PAGES)
        try:
            await share.wait_for_time()
            await metered(self._app(scope, receive, send), share.charge)
        finally:
            self._shares.release(share)
