"""A client of each frozen version still gets the answers that it got then."""

import json

from samedeal_protocol.messages import encode, parse_server
from samedeal_protocol.spec.catalogue import REQUESTS, SERVER_MESSAGES
from tests.spec.recording import set_clock
from tests.spec.transcript import differences, frames, play

from .frozen import TUNED, VERSIONS, each_version, read
from .routes import metrics, routes


def traffic(version):
    return (version / "traffic.txt").read_text("utf-8")


@each_version
async def test_the_recorded_traffic_replays(version, redis, start_server):
    set_clock(redis, frames(traffic(version), "<")[0]["now"])
    await play(start_server().ws, traffic(version), loose=TUNED)


def test_every_type_of_message_is_in_some_recording():
    for direction, known in (">", REQUESTS), ("<", SERVER_MESSAGES):
        seen = {frame["type"] for v in VERSIONS for frame in frames(traffic(v), direction)}
        assert not known.keys() - seen, "add it to traffic_sketch.txt and freeze a new version"


@each_version
def test_the_models_read_what_the_server_sent_then(version):
    for frame in frames(traffic(version), "<"):
        parsed = json.loads(encode(parse_server(json.dumps(frame))))
        assert list(differences(frame, parsed, frame["type"])) == []


@each_version
def test_the_routes_and_metrics_are_still_served(version, shared_server):
    frozen = read(version / "routes.json")
    assert routes(shared_server, frozen) == frozen
    assert read(version / "metrics.json").items() <= metrics(shared_server).items()
