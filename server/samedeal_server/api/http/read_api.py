"""The read-only API under /api: a URL becomes one of the socket's requests, and its answer JSON."""

import json
import math
import re
from functools import cached_property, partial
from http import HTTPStatus

from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from samedeal_protocol import messages as m
from samedeal_server import rates
from samedeal_server.api import keys
from samedeal_server.api.http.lookups import Lookups
from samedeal_server.api.http.resources import CHOICES, RESOURCES, Resource
from samedeal_server.api.http.responses import Document
from samedeal_server.errors import StoreUnavailable
from samedeal_server.refusals import Refusal
from samedeal_server.storage.store import Store

JSON = "application/json"
_STATUSES = {
    m.ErrorCode.BAD_MESSAGE: HTTPStatus.BAD_REQUEST,
    m.ErrorCode.INVITE_REQUIRED: HTTPStatus.UNAUTHORIZED,
    m.ErrorCode.NOT_FOUND: HTTPStatus.NOT_FOUND,
    m.ErrorCode.RATE_LIMITED: HTTPStatus.TOO_MANY_REQUESTS,
    m.ErrorCode.UNAVAILABLE: HTTPStatus.SERVICE_UNAVAILABLE,
}


class ReadApi:
    def __init__(self, lookups: Lookups, store: Store, *, private: bool, limited: bool) -> None:
        self._lookups = lookups
        self._store = store
        self._private = private
        self._reads = rates.AddressLimit(
            "requests", rates.API_READS if limited else None, store.now
        )

    def app(self) -> ASGIApp:
        routes = [
            Route("/openapi.json", self._describe),
            *(Route(each.path, partial(self._serve, each)) for each in RESOURCES),
            Route("/{path:path}", self._serve_nothing),
        ]
        # Any site may read, since no cookie or other standing credential goes with a request.
        return CORSMiddleware(
            Starlette(routes=routes),
            allow_origins=["*"],
            allow_headers=["*"],
            expose_headers=["Content-Disposition", "ETag", "Link", "Retry-After"],
            max_age=86_400,
        )

    async def _describe(self, request: Request) -> Response:
        return self._description.response(request.headers)

    @cached_property
    def _description(self) -> Document:
        # Most nodes are never asked, and needn't pay for importing the specification at start.
        from samedeal_server.api.http import openapi

        return Document(JSON, json.dumps(openapi.document(self._private), indent=2).encode())

    async def _serve_nothing(self, request: Request) -> Response:
        message = "The API has no such path. /api/openapi.json lists those that it has."
        return self._error(Refusal(m.ErrorCode.NOT_FOUND, message))

    async def _serve(self, resource: Resource, request: Request) -> Response:
        assert request.client
        address = request.client.host
        try:
            self._reads.check(address)
            self._reads.count(address)
            if self._private:
                await keys.check(self._store, _key_in(request))
            ask = _as_message(resource, request)
            answer = await self._lookups.ask(address, ask, resource.answer, admitted=True)
        except Refusal as refusal:
            return self._error(refusal)
        except StoreUnavailable:
            message = "The server can't reach its store. Try again in a moment."
            return self._error(Refusal(m.ErrorCode.UNAVAILABLE, message))
        response = _body(resource, answer).response(request.headers)
        if self._private:
            response.headers["Cache-Control"] = "private, no-cache"
        if resource.is_csv:
            response.headers["Content-Disposition"] = (
                f'attachment; filename="{_file_name(request)}"'
            )
        if offset := _next_offset(ask, answer):
            following = request.url.remove_query_params("around").include_query_params(
                offset=offset
            )
            response.headers["Link"] = f'<?{following.query}>; rel="next"'
        return response

    def _error(self, refusal: Refusal) -> Response:
        status = _STATUSES.get(refusal.code, HTTPStatus.FORBIDDEN)
        headers = {"Cache-Control": "no-store"}
        if refusal.retry_at:
            wait_s = math.ceil((refusal.retry_at - self._store.now()) / 1000)
            headers["Retry-After"] = str(max(wait_s, 1))
        elif status is HTTPStatus.SERVICE_UNAVAILABLE:
            headers["Retry-After"] = "5"
        if status is HTTPStatus.UNAUTHORIZED:
            headers["WWW-Authenticate"] = "Bearer"
        error = m.Error(code=refusal.code.value, message=str(refusal), retry_at=refusal.retry_at)
        return Response(m.encode(error), status, headers, JSON)


def _key_in(request: Request) -> str:
    """A spreadsheet that imports from a URL can send no header."""
    scheme, _, key = request.headers.get("Authorization", "").partition(" ")
    return key if scheme.lower() == "bearer" else request.query_params.get("key", "")


def _as_message(resource: Resource, request: Request) -> m.Message:
    """Unknown parameters are ignored, as unknown fields are on the socket."""
    fields = {**request.path_params, **resource.fixed}
    for name in resource.in_query:
        if len(values := request.query_params.getlist(name)) > 1:
            raise Refusal(m.ErrorCode.BAD_MESSAGE, f"`{name}` is given more than once.")
        if values:
            fields[name] = values[0]
    for name, choices in CHOICES.items():
        if name in fields and fields[name] not in choices:
            code = m.ErrorCode.NOT_FOUND if name in resource.in_path else m.ErrorCode.BAD_MESSAGE
            raise Refusal(code, f"There is no such {name}. The {name}s are {', '.join(choices)}.")
    try:
        return resource.request.model_validate(fields, strict=False)
    except ValidationError as error:
        problem = error.errors()[0]
        cause = problem["msg"].removeprefix("Value error, ")
        if problem["loc"] == ("date",):
            cause = "write a day of the calendar as YYYY-MM-DD"
        message = f"`{problem['loc'][0]}` is wrong: {cause[0].lower()}{cause[1:]}."
        raise Refusal(m.ErrorCode.BAD_MESSAGE, message) from None


def _body(resource: Resource, answer: m.Message) -> Document:
    if isinstance(answer, m.Csv | m.EventCsv):
        return Document("text/csv", answer.text.encode())
    shown = getattr(answer, resource.part) if resource.part else answer
    return Document(JSON, shown.model_dump_json().encode())


def _next_offset(ask: m.Message, answer: m.Message) -> int | None:
    match ask, answer:
        case _, m.Csv(next_offset=offset) | m.EventResults(next_offset=offset):
            return offset
        case _, m.Leaderboard(offset=start, entries=entries, total=total):
            end = start + len(entries)
        case m.GetProfile(offset=skipped), m.Profile(races=races, total=total):
            end = (skipped or 0) + len(races)
        case _:
            return None
    return end if end < total else None


def _file_name(request: Request) -> str:
    named = ["samedeal", *request.path_params.values(), request.query_params.get("date", "")]
    if request.url.path.endswith("/series.csv"):
        named.append("season")
    return "-".join(re.findall(r"\w+", " ".join(named), re.ASCII))[:100] + ".csv"
