"""Which feature handles each request, and who may make it."""

import itertools
from collections.abc import Callable, Sequence

from samedeal_protocol import messages as m
from samedeal_server.api.pacing import Shares
from samedeal_server.connection import Connection
from samedeal_server.feature import Access, Feature, Route
from samedeal_server.refusals import Refusal
from samedeal_server.storage.heartbeat import Heartbeat
from samedeal_server.storage.store import Store


class Router:
    """What all of a node's sessions share."""

    def __init__(
        self,
        features: Sequence[Feature],
        store: Store,
        heartbeat: Heartbeat,
        *,
        check_player: Callable[[str], None],
        private: bool,
        paced: bool,
    ) -> None:
        self.store = store
        self.heartbeat = heartbeat
        #: Has the connection with this id find out whether it is still its player's.
        self.check_player = check_player
        #: None if the limits are lifted.
        self.shares = Shares() if paced else None
        self.routes = {kind: route for feature in features for kind, route in feature.routes()}
        self._features = features
        self._open_before_hello = {Access.ANYONE} if private else {Access.ANYONE, Access.VISITORS}
        self._numbers = itertools.count(1)

    def new_connection_id(self) -> str:
        return f"{self.store.node}:{next(self._numbers)}"

    def route(self, connection: Connection, ask: m.Message) -> Route:
        route = self.routes[type(ask)]
        may_look = connection.admitted and route.access is Access.VISITORS
        if not (connection.player or may_look or route.access in self._open_before_hello):
            raise Refusal(m.ErrorCode.HELLO_REQUIRED, f"Send `hello` before `{ask.type}`.")
        return route

    def connection_closed(self, connection: Connection, on_purpose: bool) -> None:
        for feature in self._features:
            feature.connection_closed(connection, on_purpose)
