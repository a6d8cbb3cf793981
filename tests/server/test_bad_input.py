"""Bad input gets its code and its cause, changes nothing and disturbs nobody."""

import json
import random

import pytest

from samedeal_protocol.games import GAMES
from samedeal_protocol.spec.catalogue import REQUESTS
from tests.rig.races import in_room, verified


@pytest.fixture
async def racers(shared_server, join):
    """Two players in a race, with 4H on the first one's waste and KC on f1."""
    ada, bo = await join(shared_server), await join(shared_server)
    await in_room(ada, bo, seed="example-0")
    await ada.move("draw")
    before, heard = await ada.do("sync", race=ada.race), len(bo.frames)
    yield ada, bo
    after = await ada.do("sync", race=ada.race)
    assert after | {"ref": 0} == before | {"ref": 0}
    await ada.move("draw")
    await bo.move("draw")
    assert [f["type"] for f in bo.frames[heard:] if "ref" not in f] == []


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        ('{"type": "ping"', "not valid JSON"),
        ("", "not valid JSON"),
        ('{"type":"set_name","name":"\\ud800"}', "not valid JSON"),
        ("[1]", "one JSON object"),
        ("null", "one JSON object"),
        (b'{"type":"ping"}', "binary"),
        ("{}", "no `type`"),
        ('{"type":"shuffle"}', '"shuffle"'),
        ('{"type":["move"]}', "no message of type"),
        ('{"type":"sync"}', "`race`"),
        ('{"type":"ping","ref":true}', "`ref`"),
        ('{"type":"ping","x":' + "[" * 1500 + "]" * 1500 + "}", "nested"),
        ('{"type":"queue","game":"no_such_game"}', "bobby"),
        ('{"type":"create_room","game":"bobby","seats":17}', "`seats`"),
        ('{"type":"practice","game":"bobby","seed":""}', "`seed`"),
        ('{"type":"past_daily","game":"bobby","date":"2026-02-30"}', "`date`"),
        ('{"type":"hello","protocol":1}', "already"),
    ],
    ids=lambda value: str(value)[:30],
)
async def test_a_bad_frame(racers, frame, cause):
    ada, _ = racers
    await ada.socket.send(frame)
    assert cause in (await ada.expect("error", code="bad_message"))["message"]


async def test_text_that_is_not_utf8_closes_its_connection(racers, shared_server, join):
    cy = await join(shared_server)
    await cy.socket.send(b'{"type":"ping","ref":"\xff"}', text=True)
    await cy.socket.wait_closed()
    assert cy.socket.close_code == 1007


@pytest.mark.parametrize("seq", ["2", True, 2.0, None, [2]])
async def test_seq_must_be_an_integer(racers, seq):
    ada, _ = racers
    error = await ada.refused("bad_message", "move", race=ada.race, seq=seq, move="draw")
    assert "`seq`" in error["message"]


@pytest.mark.parametrize(
    ("seq", "move", "code", "cause"),
    [
        (2, "w-f1", "illegal_move", "4H can't go on KC: "),
        (2, "redeal", "illegal_move", "stock"),
        (2, "undo", "bad_message", "undo"),
        (2, "DRAW!", "bad_message", "DRAW!"),
        (1, "draw", "bad_seq", "is 2, not 1"),
        (3, "draw", "bad_seq", "is 2, not 3"),
        (-1, "draw", "bad_seq", "is 2"),
        (10**30, "draw", "bad_seq", "is 2"),
    ],
)
async def test_a_bad_move(racers, seq, move, code, cause):
    ada, _ = racers
    error = await ada.refused(code, "move", race=ada.race, seq=seq, move=move)
    assert cause in error["message"]
    assert (error["race"], error["seq"]) == (ada.race, 1)


async def test_someone_elses_race_looks_like_no_race(racers, shared_server, join):
    ada, _ = racers
    stranger = await join(shared_server)
    messages = set()
    for race in ada.race, f"{ada.race}:{ada.id}", ada.id, "", "*":
        for request in "move", "undo", "sync", "stop", "get_hint", "rematch":
            error = await stranger.refused("not_found", request, race=race, seq=2, move="draw")
            assert "seq" not in error
            messages.add(error["message"])
    assert len(messages) == 1


async def test_before_hello(shared_server, wire):
    client = await wire(shared_server)
    await client.refused("hello_required", "move", race="r", seq=1, move="draw")
    await client.refused("hello_required", "queue", game="bobby")
    await client.refused("unsupported_protocol", "hello", protocol=2, name={"first": "Ada"})
    assert (await client.do("ping", extra=["ignored"]))["now"] > 0
    await client.hello()


async def test_requests_sent_without_waiting_are_answered_in_order(shared_server, join):
    ada = await join(shared_server)
    race = (await ada.begin("practice", game="bobby"))["race"]
    refs = []
    for seq in range(1, 41):
        for type in "move", "move", "ping", "sync", "nonsense":
            refs.append(len(refs) - 1000)
            await ada.send(type, ref=refs[-1], race=race, seq=seq, move="draw")
    await ada.expect(ref=refs[-1])
    answers = ada.frames[-len(refs) :]
    assert [answer["ref"] for answer in answers] == refs
    assert [answer["type"] for answer in answers] == [
        "moved",
        "error",
        "pong",
        "board",
        "error",
    ] * 40


ODD = [None, True, -1, 0, 2**63, 1.5, "", " ", "*", "\x00", "é" * 70, "sd:format", [], {}, [[1]]]


@pytest.mark.parametrize("seed", range(3))
async def test_fuzzed_requests_in_any_order(start_server, join, wire, seed):
    """Each gets one answer, nothing fails, and a board changes only by acknowledged moves."""
    server, rng = start_server(countdown=0), random.Random(seed)
    bystanders = await join(server), await join(server)
    code = await in_room(*bystanders)
    before = await bystanders[0].do("sync", race=bystanders[0].race)
    clients = [await join(server), await join(server), await join(server), await wire(server)]
    known = {
        "game": list(GAMES),
        "race": [bystanders[0].race],
        "code": [code],
        "player": [bystanders[0].id, clients[0].id],
        "around": [clients[0].id],
        "move": ["draw", "draw", "draw", "f1-f2", "w-f1", "w-f2", "t1-t2", "redeal"],
        "board": ["rating", "daily", "season", "fastest"],
        "date": ["0001-01-01", "9999-12-31", "2026-01-01"],
        "level": ["easy", "hard"],
        "seed": ["x", "\x00", "🂡 @"],
        "protocol": [1],
        "offset": [0, 2**31],
        "limit": [1, 100],
        "seats": [2, 3],
        "bots": [True],
        "open_table": [True],
        "name": ["Ada"],
    }
    # These two close the connection when they succeed.
    types = [type for type in REQUESTS if type not in ("delete_account", "sign_out")]
    types += ["move"] * 14 + ["stop", "practice"] * 3
    for _ in range(700):
        client, type = rng.choice(clients), rng.choice(types)
        own = {"race": [client.race] * 9, "seq": [client.board["seq"] + 1]} if client.board else {}
        fields = {}
        for name, field in REQUESTS[type].model_fields.items():
            likely = own.get(name, []) + known.get(name, [])[-3:]
            if name not in ("type", "ref") and (field.is_required() or rng.random() < 0.4):
                fields[name] = rng.choice(likely if likely and rng.random() < 0.93 else ODD)
        if rng.random() < 0.1:
            text = bytearray(json.dumps({"type": type, **fields}).encode())
            text[rng.randrange(len(text))] = rng.randrange(256) % 128  # Still UTF-8.
            await client.socket.send(bytes(text), text=True)
            await client.do("ping")
            continue
        answer = await client.ask(type, **fields)
        assert answer.get("code") != "unavailable", (type, fields, answer)
        if answer["type"] == "room":
            known["code"].append(answer["code"])
        if answer["type"] == "race_start":
            known["race"].append(answer["race"])

    assert await bystanders[0].do("sync", race=before["race"]) | {"ref": 0} == before | {"ref": 0}
    assert len(known["race"]) > 5
    for client in clients:
        ids = [frame["player"]["id"] for frame in client.frames if frame["type"] == "welcome"]
        for race in {frame["race"] for frame in client.frames if frame["type"] == "race_start"}:
            stored = await client.ask("sync", race=race)
            if stored["type"] == "race_end" and stored["seed"] is not None:
                record = await verified(client, race)
                (run,) = [run for run in record.runs if run.player.id in ids]
                told = [f for f in client.frames if f["type"] == "moved" and f["race"] == race]
                assert len(told) == len([move for move in run.moves if move != "undo"])
