"""The Compose deployment: its files, and its topology as plain processes."""

import asyncio
import http.client
import json
import re
import signal
import socket
import ssl
import sys
from types import SimpleNamespace

import psutil
import pytest

from samedeal_client import connect
from samedeal_protocol.verify import verify
from samedeal_server.rates import WRONG_CODES
from tests.archive.moving import let_go
from tests.features.results import beat
from tests.ops.processes import ROOT, run
from tests.ops.topology import Proxy, compose_config
from tests.rig.races import ranked, secret_line, verified
from tests.rig.redis_process import free_port
from tests.rig.waiting import eventually, until

pytestmark = pytest.mark.forked_servers

DOCKERFILE = (ROOT / "Dockerfile").read_text()


@pytest.fixture(scope="module")
def services():
    return compose_config()["services"]


@pytest.fixture
def deploy(tmp_path, services, start_redis, launch, postgres):
    proxies = []

    def start(proxy_service=services["proxy"], **tls):
        redis = start_redis(*services["redis"]["command"][1:])
        nodes, archive_url = [], postgres.new_database()
        for name in "node1", "node2":
            # Each has a Redis user of its own, so that a test can shut one node out.
            redis.db.execute_command("ACL", "SETUSER", name, "on", ">secret", "~*", "&*", "+@all")
            on_loopback = {
                "host": "127.0.0.1",
                "redis_url": f"redis://{name}:secret@127.0.0.1:{redis.port}",
                "archive_url": archive_url,
                "trusted_proxies": "127.0.0.1",
            }
            settings = {
                key.removeprefix("SAMEDEAL_").lower() for key in services[name]["environment"]
            }
            assert settings >= on_loopback.keys()
            nodes.append(launch(**on_loopback, no_rate_limits=None))
        proxies.append(Proxy(tmp_path, proxy_service, nodes, **tls))
        proxies[-1].wait_until_listening()
        return SimpleNamespace(proxy=proxies[-1], nodes=nodes, redis=redis)

    yield start
    for proxy in proxies:
        proxy.stop()


def shut_out(site, *names):
    for name in names:
        site.redis.db.execute_command("ACL", "SETUSER", name, "off")
        site.redis.db.client_kill_filter(user=name)


def test_only_the_proxy_is_published_and_redis_is_durable(services):
    assert services.keys() == {"proxy", "node1", "node2", "redis", "postgres"}
    assert [name for name, service in services.items() if service.get("ports")] == ["proxy"]
    assert not services["proxy"]["networks"].keys() & services["redis"]["networks"].keys()
    assert "--appendonly yes --appendfsync always" in " ".join(services["redis"]["command"])
    volumes = {volume["target"]: volume["type"] for volume in services["redis"]["volumes"]}
    assert volumes["/data"] == "volume"
    assert services["proxy"]["healthcheck"] and services["redis"]["healthcheck"]
    port = services["proxy"]["environment"]["HTTP_BIND"]
    assert [f":{each['target']}" for each in services["proxy"]["ports"]] == [port]


def test_the_nodes_archive_is_the_private_and_durable_postgresql(services):
    postgres = services["postgres"]
    assert postgres["networks"].keys() == services["redis"]["networks"].keys()
    assert [volume["type"] for volume in postgres["volumes"]] == ["volume"]
    url = "postgresql://{POSTGRES_USER}@postgres:5432/{POSTGRES_DB}"
    for node in services["node1"], services["node2"]:
        assert node["environment"]["SAMEDEAL_ARCHIVE_URL"] == url.format(**postgres["environment"])
    assert "'.[postgres]'" in DOCKERFILE


def test_the_image_is_not_root_and_its_health_check_follows_the_node(launch, redis):
    assert re.findall(r"^USER (.*)", DOCKERFILE, re.MULTILINE) == ["10001"]
    _, *check = json.loads(re.search(r"^HEALTHCHECK .* CMD (.*)", DOCKERFILE, re.MULTILINE)[1])
    node = launch(redis_url=redis.url)

    def status():
        return run(sys.executable, *check, SAMEDEAL_PORT=str(node.port)).returncode

    assert status() == 0
    redis.kill()
    until(lambda: status() == 1, "the check to fail")


def test_the_proxy_serves_the_game_and_hides_the_metrics(deploy):
    site = deploy()
    assert "<title>" in site.proxy.get("/")[1]
    assert site.proxy.get("/healthz")[0] == 200
    assert site.proxy.serving()
    assert "samedeal_moves" in site.nodes[0].get("/metrics")[1]
    for path in "/metrics", "/metrics?x=1", "//metrics", "/%6detrics", "/./metrics":
        assert site.proxy.get(path)[0] == 404


async def test_either_node_serves_a_race_from_the_archive(deploy, join):
    site = deploy()
    race = (await beat(await join(site.proxy), await join(site.proxy)))["race"]
    await let_go(site.redis, f"sd:race:{race}")
    for node in site.nodes:
        await verified(await join(node), race)


@pytest.mark.parametrize("fault", ["killed", "drained", "frozen", "without Redis"])
async def test_a_race_survives_the_loss_of_a_node(deploy, fault):
    site = deploy()
    async with connect(site.proxy.http) as ada, connect(site.proxy.http) as bob:
        assert [node.metric("samedeal_connections") for node in site.nodes] == [1, 1]
        races = await asyncio.gather(ada.queue("bobby"), bob.queue("bobby"))
        line = secret_line(site.redis, races[0].id)
        for race in races:
            assert await race.move(*line[:10])

        match fault:
            case "killed":
                site.nodes[0].kill()
            case "drained":
                site.nodes[0].signal(signal.SIGTERM)
            case "frozen":
                site.nodes[0].signal(signal.SIGSTOP)
            case _:
                shut_out(site, "node1")

        assert await races[1].move(*line[10:20])
        assert await races[0].move(*line[10:])
        results = [await race.result() for race in races]
        assert results[0].standings == results[1].standings
        record = await ada.replay(races[0].id)
        verify(record)
        assert [(run.outcome, list(run.moves)) for run in record.runs] == [
            ("cleared", line),
            ("beaten", line[:20]),
        ]


@pytest.mark.parametrize("fault", ["frozen", "without Redis"])
async def test_a_client_that_would_wait_for_ever_is_moved_off_an_ill_node(deploy, join, fault):
    site = deploy()
    players = [await join(site.proxy), await join(site.proxy)]
    if fault == "frozen":
        site.nodes[0].signal(signal.SIGSTOP)
    else:
        shut_out(site, "node1")
    await eventually(lambda: any(player.socket.close_code for player in players), "a cut")
    moved, stayed = sorted(players, key=lambda player: not player.socket.close_code)
    await ranked(await join(site.proxy, token=moved.token), stayed)
    assert site.nodes[1].metric("samedeal_connections") == 2


async def test_while_redis_is_away_nobody_is_cut_off(deploy, join):
    site = deploy()
    players = [await join(site.proxy), await join(site.proxy)]
    await ranked(*players)
    shut_out(site, "node1", "node2")
    await eventually(lambda: not site.proxy.serving(), "the proxy to notice")
    # Longer than the proxy takes to give up on a node.
    await asyncio.sleep(6)
    assert site.proxy.get("/healthz") == (503, "This node can't reach Redis.\n")
    assert site.proxy.get("/")[0] == 200
    for player in players:
        await player.refused("unavailable", "sync", race=player.race)

    for name in "node1", "node2":
        site.redis.db.execute_command("ACL", "SETUSER", name, "on")
    await eventually(lambda: all(node.get("/healthz")[0] == 200 for node in site.nodes))
    for player in players:
        assert (await player.move("draw"))["seq"] == 1


@pytest.mark.skipif(not psutil.LINUX, reason="only Linux has a whole network on loopback")
async def test_limits_apply_to_the_clients_own_address_whatever_it_claims(deploy, wire):
    site = deploy()
    site.nodes[1].stop()

    async def arrive(source, claimed):
        headers = {"X-Forwarded-For": claimed}
        client = await wire(site.proxy, local_addr=(source, 0), additional_headers=headers)
        await client.hello()
        return client

    async def answer(client):
        return (await client.ask("join_room", code="ZZZZZZ"))["code"]

    guesser = await arrive("127.0.0.2", "127.0.0.4")
    assert "rate_limited" in [await answer(guesser) for _ in range(int(WRONG_CODES.burst) + 20)]
    again, other = await arrive("127.0.0.2", "127.0.0.5"), await arrive("127.0.0.3", "127.0.0.2")
    assert "rate_limited" in [await answer(again) for _ in range(20)]
    assert {await answer(other) for _ in range(20)} == {"not_found"}


async def test_ipv6_reaches_the_proxy_and_counts_by_its_own_address(deploy, wire, certificate):
    files = "deploy/compose.tls.yml", "deploy/compose.ipv6.yml"
    config = compose_config(*files, TLS_PEM=str(certificate.pem))
    service = config["services"]["proxy"]
    assert config["networks"]["public"]["enable_ipv6"]
    binds = [service["environment"][name] for name in ("HTTP_BIND", "HTTPS_BIND")]
    assert binds == [f"[::]:{each['target']}" for each in service["ports"]]
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6")

    port, trust = free_port(), ssl.create_default_context(cafile=certificate.cert)
    # An IPv6 socket that takes IPv4 clients sees their addresses in this mapped form.
    both = f"[::1]:{port},[::ffff:127.0.0.1]:{port}"
    deploy(service, HTTPS_BIND=both, TLS_PEM=str(certificate.pem)).nodes[1].stop()

    async def guesses(host, count):
        front = SimpleNamespace(ws=f"wss://{host}:{port}/ws")
        client = await wire(front, ssl=trust, server_hostname="127.0.0.1")
        return {(await client.ask("watch_room", code="ZZZZZZ"))["code"] for _ in range(count)}

    assert "rate_limited" in await guesses("[::1]", int(WRONG_CODES.burst) + 20)
    assert await guesses("127.0.0.1", 5) == {"not_found"}


async def test_tls(deploy, wire, certificate):
    service = compose_config("deploy/compose.tls.yml", TLS_PEM=str(certificate.pem))["services"]
    assert [each["published"] for each in service["proxy"]["ports"]] == ["80", "443"]
    secure = f"127.0.0.1:{free_port()}"
    site = deploy(service["proxy"], HTTPS_BIND=secure, TLS_PEM=str(certificate.pem))

    plain = http.client.HTTPConnection(site.proxy.address, timeout=30)
    plain.request("GET", "/?room=ABCDEF", headers={"Host": "cards.example"})
    assert plain.getresponse().getheader("Location") == "https://cards.example/?room=ABCDEF"
    plain.close()

    trust = ssl.create_default_context(cafile=certificate.cert)
    front = SimpleNamespace(ws=f"wss://{secure}/ws")
    players = [await (await wire(front, ssl=trust)).hello() for _ in range(2)]
    race = (await ranked(*players))["race"]
    await players[0].play(secret_line(site.redis, race))
    assert (await players[1].result())["standings"][0]["player"]["id"] == players[0].id
