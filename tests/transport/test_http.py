"""The web client's files, health, metrics, the schemas, and requests that make no sense."""

import gzip
import json
import random
import subprocess
import sys

import pytest
from fastapi import APIRouter, Request

from tests.transport.echo import UPGRADE

SCRIPT = b"export const cards = 52;\n" * 100
SECRET = b"not for the web"


@pytest.fixture
def web(tmp_path):
    web = tmp_path / "web"
    (web / "views").mkdir(parents=True)
    (web / "index.html").write_bytes(b"<!doctype html>")
    (web / "app.css").write_bytes(b"body {}")
    (web / "views/home.js").write_bytes(SCRIPT)
    for hidden in (tmp_path / "secret.txt", web / ".secret.txt", web / "secret.py"):
        hidden.write_bytes(SECRET)
    return web


@pytest.mark.parametrize(
    ("path", "content_type", "body"),
    [
        ("/", "text/html", b"<!doctype html>"),
        ("/?room=ABC", "text/html", b"<!doctype html>"),
        ("/app.css", "text/css", b"body {}"),
        ("/views/home.js?v=2", "text/javascript", SCRIPT),
    ],
    ids=["index", "query", "style", "module"],
)
async def test_files_are_served_from_memory(serve, web, path, content_type, body):
    served = await serve(web)
    web.rename(web.with_name("gone"))
    reply = await served.get(path)
    assert (reply.status, reply.headers.get_content_type(), reply.body) == (200, content_type, body)
    assert reply.headers["X-Content-Type-Options"] == "nosniff"
    head = await served.get(path, method="HEAD")
    assert (head.status, head.headers["Content-Length"], head.body) == (200, str(len(body)), b"")


async def test_an_unchanged_file_isnt_sent_again(serve, web):
    served = await serve(web)
    tag = (await served.get("/")).headers["ETag"]
    again = await served.get("/", f'If-None-Match: "other", {tag}')
    assert (again.status, again.body, again.headers["ETag"]) == (304, b"", tag)
    (web / "index.html").write_bytes(b"new")
    assert (await (await serve(web)).get("/", f"If-None-Match: {tag}")).body == b"new"


async def test_gzip_goes_to_those_who_accept_it(serve, web):
    served = await serve(web)
    for accepted in ("gzip", "br, GZIP;q=0.5", "gzip, deflate"):
        reply = await served.get("/views/home.js", f"Accept-Encoding: {accepted}")
        assert reply.headers["Content-Encoding"] == "gzip"
        assert gzip.decompress(reply.body) == SCRIPT
    for accepted in ("br", "gzip;q=0", "gzip ; q=0.0, br", ""):
        assert (await served.get("/views/home.js", f"Accept-Encoding: {accepted}")).body == SCRIPT


async def test_the_policy_allows_only_the_pages_own_host(serve, web):
    served = await serve(web)
    policy = (await served.get("/", "Host: club.example:8765")).headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'self'; img-src 'self' data:;")
    assert policy.endswith("connect-src 'self' ws://club.example:8765 wss://club.example:8765")
    forged = await served.get("/", "Host: x; script-src *")
    assert forged.headers["Content-Security-Policy"].endswith("connect-src 'self'")


def test_the_server_finds_the_web_client_without_importing_it():
    check = (
        "import sys; from samedeal_server.api.http.web_client import WebClient; import asyncio;"
        "response = WebClient().get_response('.', {'raw_path': b'/', 'headers': []});"
        "print(asyncio.run(response).status_code,"
        "'samedeal_client' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", check]).split() == [b"200", b"False"]


async def test_health_and_metrics(serve):
    served = await serve()
    assert (await served.get("/healthz")).status == 200
    served.problems = ["Can't reach Redis.", "Can't deal."]
    reply = await served.ask(b"GET /healthz HTTP/1.0\r\n\r\n")
    assert (reply.status, reply.body) == (503, b"Can't reach Redis.\nCan't deal.\n")
    assert (await served.get("/metrics")).body == b"samedeal_connections 0\n"


async def test_a_router_gets_head_the_common_headers_and_the_clients_address(serve):
    router = APIRouter()

    @router.get("/api/address")
    async def address(request: Request):
        return request.client.host

    served = await serve(routers=[router], trusted_proxies="127.0.0.1")
    reply = await served.get("/api/address", "X-Forwarded-For: 192.0.2.1")
    assert (reply.body, reply.headers["X-Content-Type-Options"]) == (b'"192.0.2.1"', "nosniff")
    head = await served.get("/api/address", method="HEAD")
    assert (head.status, head.body) == (200, b"") and head.headers["Date"]


async def test_a_large_cookie_is_served_up_to_the_limit_on_a_request(serve):
    served = await serve()
    for start, status in (b"GET /healthz HTTP/1.1\r\n", 200), (UPGRADE, 101):
        most = 32 * 1024 - len(start + b"Cookie: \r\n\r\n")
        for size, expected in (9000, status), (most, status), (most + 1, 431):
            reply = await served.ask(start + b"Cookie: " + b"c" * size + b"\r\n\r\n")
            assert reply.status == expected


async def test_a_failing_page_is_a_logged_500(serve, logs):
    served = await serve(metrics=lambda: 1 / 0)
    assert (await served.get("/metrics")).status == 500
    assert logs.pop()["exc_info"]


@pytest.mark.parametrize("name", ["asyncapi", "schema"])
async def test_the_specification_is_open_to_any_origin(serve, name):
    from samedeal_protocol import spec

    reply = await (await serve()).get(f"/{name}.json")
    assert json.loads(reply.body) == getattr(spec, name)()
    assert reply.headers["Access-Control-Allow-Origin"] == "*"


REFUSED = {
    "no such page": (b"GET /nope HTTP/1.1\r\n\r\n", 404),
    "a directory": (b"GET /views/ HTTP/1.1\r\n\r\n", 404),
    "websocket elsewhere": (UPGRADE.replace(b"/ws", b"/socket") + b"\r\n", 404),
    "no upgrade": (b"GET /ws HTTP/1.1\r\n\r\n", 426),
    "old websocket": (UPGRADE.replace(b": 13", b": 8") + b"\r\n", 400),
    "post": (b"POST / HTTP/1.1\r\nContent-Length: 2\r\n\r\n{}", 405),
    "get with a body": (b"GET / HTTP/1.1\r\nContent-Length: 2\r\n\r\n{}", 400),
    "tls": (b"\x16\x03\x01\x02\x00", 400),
    "bare newlines": (b"GET / HTTP/1.1\n\n", 400),
    "long path": (b"GET /" + b"a" * 9000 + b" HTTP/1.1\r\n\r\n", 414),
    "endless path": (b"GET /" + b"a" * 100_000, 414),
    "websocket by post": (UPGRADE.replace(b"GET", b"POST") + b"\r\n", 405),
    "the framework's docs": (b"GET /docs HTTP/1.1\r\n\r\n", 404),
    "the framework's schema": (b"GET /openapi.json HTTP/1.1\r\n\r\n", 404),
    "many headers": (b"GET / HTTP/1.1\r\n" + b"A: b\r\n" * 200 + b"\r\n", 431),
    "endless headers": (b"GET / HTTP/1.1\r\nA: " + b"b" * 1_000_000, 431),
}


@pytest.mark.parametrize("case", REFUSED)
async def test_a_refusal_is_a_sentence(serve, web, case):
    request, status = REFUSED[case]
    reply = await (await serve(web)).ask(request)
    assert reply.status == status and reply.body.endswith(b".\n")


async def test_no_path_reaches_a_file_outside_the_web_client(serve, web):
    served = await serve(web)
    rng = random.Random(404)
    parts = ["/", "/", "..", "../", "%2e%2e", "%2f", "\\", ".", "%00", "\0", "?", "#", "é", " "]
    parts += ["views", "web", "home.js", "secret.txt", ".secret.txt", "secret.py", str(web.parent)]
    paths = ["/../secret.txt", "/.secret.txt", "/secret.py", f"/{web.parent}/secret.txt"]
    paths += ["/" + "".join(rng.choices(parts, k=rng.randint(1, 6))) for _ in range(500)]
    for path in paths:
        reply = await served.get(path)
        assert SECRET not in reply.body
        # Spaces after the path only part it from the HTTP version.
        asked = path.rstrip(" ").partition("?")[0]
        assert reply.status in (400, 404) or asked in ("/", "/views/home.js")


async def test_damaged_requests_never_fail_the_server(serve, web):
    served = await serve(web, trusted_proxies="127.0.0.1")
    rng = random.Random(400)
    headers = b"X-Forwarded-For: [::1]:1, 192.0.2.1\r\nSec-WebSocket-Protocol: a, b\r\n"
    headers += b'Accept-Encoding: gzip\r\nIf-None-Match: "x"\r\nOrigin: null\r\n'
    statuses = set()
    for _ in range(600):
        lines = (UPGRADE.replace(b"/ws", rng.choice([b"/ws", b"/"])) + headers).splitlines(True)
        request = bytearray(b"".join(lines + rng.choices(lines[1:], k=rng.randint(0, 1))))
        for _ in range(rng.randint(0, 3)):
            at = rng.randrange(len(request))
            request[at : at + rng.randint(0, 3)] = rng.randbytes(rng.randint(0, 3))
        statuses.add((await served.ask(request + b"\r\n\r\n")).status)
    assert {101, 200, 400} <= statuses <= {101, 200, 400, 404, 405, 426, 505}
