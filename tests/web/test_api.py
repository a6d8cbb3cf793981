"""The HTTP API, beside the socket whose answers it gives."""

import csv
import io
import itertools
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import pytest
import requests

from samedeal_protocol.messages.spreadsheets import MOST_ROWS
from samedeal_server import rates
from samedeal_server.api.http.resources import RESOURCES
from tests.archive.moving import let_go
from tests.events.evening import organise
from tests.rig.races import in_room, secret_seed
from tests.spec.pages import DOCS, blocks
from tests.web.club import evening
from tests.web.test_previews import preview

SCRIPTS = Path(sys.executable).parent


@pytest.fixture
def http():
    with requests.Session() as session:
        session.trust_env = False
        yield session


def rows(response):
    assert response.headers["Content-Type"] == "text/csv; charset=utf-8"
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))


async def test_it_answers_and_refuses_as_the_socket_does(server, redis, join, wire, http):
    club, visitor, api = (
        await evening(server, redis, join),
        await wire(server),
        server.http + "/api",
    )
    daily, event = {"game": "bobby", "board": "daily"}, {"event": club.event}
    for path, status, kind, fields in [
        ("games", 200, "list_games", {}),
        ("dailies/bobby", 200, "get_daily", {"game": "bobby"}),
        ("leaderboards/bobby/daily?utm=1", 200, "get_leaderboard", daily),
        ("leaderboards/bobby/daily?bots=true", 200, "get_leaderboard", daily | {"bots": True}),
        (f"players/{club.ada.id}", 200, "get_profile", {"player": club.ada.id}),
        ("players/nobody", 404, "get_profile", {"player": "nobody"}),
        ("races", 200, "list_races", {}),
        (f"races/{club.sealed}", 403, "get_replay", {"race": club.sealed}),
        ("events", 200, "list_events", {}),
        (f"events/{club.code.lower()}", 200, "get_event", event),
        (f"events/{club.event}/results", 200, "get_event_results", event),
        (f"events/{club.event}/series", 200, "get_series", event),
    ]:
        answer = await visitor.ask(kind, **fields)
        del answer["ref"]
        response = http.get(f"{api}/{path}")
        assert (response.status_code, response.json()) == (status, answer), path
    assert club.code not in http.get(f"{api}/events").text
    replay = await visitor.do("get_replay", race=club.race)
    assert http.get(f"{api}/races/{club.race}").json() == replay["record"]

    for path, status, cause in [
        ("leaderboards/chess/daily", 404, "The games are bobby, "),
        ("leaderboards/bobby/best.csv", 404, "The boards are established, "),
        ("leaderboards/bobby/daily?date=2026-02-30", 400, "`date` is wrong"),
        ("leaderboards/bobby/season?date=2026-12", 400, "YYYY-MM-DD"),
        ("leaderboards/bobby/daily?offset=1&offset=2", 400, "`offset` is given more than once"),
        ("players/%00%ff.csv", 404, "no player"),
        ("players/a%0Ab", 404, "no player"),
        ("games/", 404, "/api/openapi.json"),
    ]:
        response = http.get(f"{api}/{path}")
        assert (response.status_code, cause in response.json()["message"]) == (status, True), path

    for path, names in [
        ("leaderboards/bobby/season.csv", ["Ada", "'=Bo"]),
        (f"events/{club.code}.csv", ["Ada", "'=Bo"]),
        (f"events/{club.code}/series.csv", ["Ada", "'=Bo"]),
    ]:
        assert [row["Name"] for row in rows(http.get(f"{api}/{path}"))] == names
    history = rows(http.get(f"{api}/players/{club.ada.id}.csv"))
    assert [(row["Mode"], row["Opponent"]) for row in history] == [("event", "'=Bo"), ("daily", "")]
    first = http.get(f"{api}/players/{club.ada.id}?limit=1")
    last = http.get(urljoin(first.url, first.links["next"]["url"]))
    assert (last.json()["races"][0]["mode"], last.links) == ("daily", {})

    known = {"If-None-Match": last.headers["ETag"], "Origin": "https://club.example"}
    again = http.get(last.url, headers=known)
    assert (again.status_code, again.headers["Access-Control-Allow-Origin"]) == (304, "*")
    await club.ada.do("set_name", name="Lovelace")
    assert http.get(last.url, headers=known).json()["player"]["name"] == "Lovelace"


async def test_no_path_gives_away_a_deal_that_is_still_in_play(server, redis, join, http):
    club = await evening(server, redis, join)
    await in_room(club.ada, club.bo)
    live = club.ada.race
    seeds = [secret_seed(redis, race) for race in (live, club.sealed)]
    ids = {"game": "bobby", "board": "daily", "player": club.bo.id, "event": club.event}
    for resource, race in itertools.product(RESOURCES, (live, club.sealed)):
        response = http.get(f"{server.http}/api{resource.path.format(**ids, race=race)}")
        assert response.status_code == (403 if "race" in resource.in_path else 200)
        assert not any(secret in response.text for secret in (*seeds, '"moves"', '"piles"'))


async def test_archived_races_and_events_are_served(start_server, redis, join, http, tmp_path):
    without = start_server()
    server = start_server(archive_url=f"sqlite:///{tmp_path}/archive.sqlite")
    club = await evening(server, redis, join)
    event = f"events/{club.code}"
    paths = [f"races/{club.race}", event, f"{event}.csv", f"{event}/results"]
    pages = [f"/replay/{club.race}", f"/ghost/{club.race}/{club.ada.id}", f"/event/{club.code}"]

    def everything():
        responses = [http.get(f"{server.http}/api/{path}") for path in paths]
        assert all(responses)
        return [each.text for each in responses], [preview(server, page) for page in pages]

    before = everything()
    await let_go(redis, f"sd:race:{club.race}", f"sd:event_results:{club.event}")
    server.stop()
    server.start()
    assert everything() == before
    assert http.get(f"{server.http}/api/races/{club.sealed}").status_code == 403

    for path in paths:
        refused = http.get(f"{without.http}/api/{path}")
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "5")
        assert "archive" in refused.json()["message"]
    assert preview(without, pages[0])[0] == "A solitaire race"
    assert http.get(f"{without.http}/api/leaderboards/bobby/daily").ok


async def test_a_long_events_results_are_whole(server, redis, join, http):
    club = await evening(server, redis, join)
    event = await organise(club.ada, club.ada, format="arena")
    run = json.loads(redis.db.lindex(f"sd:event_results:{club.event}", 0)) | {"player": club.ada.id}
    rounds = range(1, 503)
    redis.db.rpush(f"sd:event_results:{event}", *(json.dumps(run | {"round": n}) for n in rounds))
    first = http.get(f"{server.http}/api/events/{event}/results")
    rest = http.get(urljoin(first.url, first.links["next"]["url"]))
    results = first.json()["results"] + rest.json()["results"]
    assert ([each["round"] for each in results], rest.links) == (list(reversed(rounds)), {})

    [series] = redis.db.keys("sd:series:*")
    redis.db.hset(series, "earlier", json.dumps({f"p{n}": [1, 1, 1, 1] for n in range(500)}))
    assert len(rows(http.get(f"{server.http}/api/events/{club.event}/series.csv"))) == 502


async def test_a_long_board_is_whole_in_its_files(server, redis, http):
    ids = [f"p{number}" for number in range(MOST_ROWS + 150)]
    redis.db.zadd("sd:board:bobby:humans:rating", {id: -place for place, id in enumerate(ids)})
    first = http.get(f"{server.http}/api/leaderboards/bobby/rating.csv")
    rest = http.get(urljoin(first.url, first.links["next"]["url"]))
    assert [row["Player id"] for row in rows(first) + rows(rest)] == ids
    assert not rest.links
    assert rest.headers["Content-Disposition"] == 'attachment; filename="samedeal-bobby-rating.csv"'


async def test_a_private_server_answers_only_to_a_key(start_server, redis, admin, join, wire, http):
    server = start_server(invite_key="club")
    ada = await join(server, name="Ada", invite="club")
    key = admin("issue-key", "Club site").strip()
    assert "already" in admin("issue-key", " Club site", fails=True)

    def ask(key, path=f"players/{ada.id}"):
        return http.get(f"{server.http}/api/{path}", headers={"Authorization": f"Bearer {key}"})

    description = http.get(f"{server.http}/api/openapi.json").json()
    for path in description["paths"]:
        refused = http.get(server.http + re.sub(r"{\w+}", "x", path))
        assert (refused.status_code, refused.headers["WWW-Authenticate"]) == (401, "Bearer"), path
    assert [ask(other).status_code for other in ("club", ada.token, key[:-1])] == [401] * 3
    assert ask(key).json()["player"]["name"] == "Ada"
    assert ask(f"<{key}>.").headers["Cache-Control"] == "private, no-cache"
    await (await wire(server)).refused("invite_required", "hello", protocol=1, invite=key)
    assert key not in str(redis.db.hgetall("sd:api_keys")) + admin("keys") + admin("log")

    admin("revoke-key", "Club site")
    assert ask(key).json()["message"] == "That key has been revoked."
    assert "No key has that name" in admin("revoke-key", "club", fails=True)
    assert ask(admin("issue-key", "Club site").strip()).ok
    listed = json.loads(admin("keys", "--json"))
    assert [bool(key["revoked_utc"]) for key in listed] == [True, False]


async def test_an_address_is_limited_in_its_guesses_and_its_requests(start_server, join, http):
    server = start_server(no_rate_limits=False, trusted_proxies="127.0.0.1")
    ada = await join(server)
    code = (await ada.do("create_event", name="Night", format="arena", games=["bobby"]))["code"]

    def first_refusal(address, path, most):
        headers = {"X-Forwarded-For": address}
        answers = (http.get(f"{server.http}/api/{path}", headers=headers) for _ in range(most))
        return next(answer for answer in answers if answer.status_code == 429)

    first_refusal("192.0.2.1", "events/AAAAAAAA", 2 * rates.WRONG_CODES.burst)
    assert "wrong codes" in first_refusal("192.0.2.1", f"events/{code}.csv", 1).json()["message"]
    refused = first_refusal("192.0.2.2", "games", 10 * rates.API_READS.burst)
    assert (refused.json()["code"], refused.headers["Retry-After"]) == ("rate_limited", "1")
    assert http.get(f"{server.http}/api/events/{code}").ok


def test_the_docs_list_every_path_with_its_parameters():
    lines = (DOCS / "clients/http.md").read_text().splitlines()
    for resource in RESOURCES:
        path = re.sub(r"{(\w+)}", lambda name: name[1].upper(), resource.path[1:])
        [row] = [line for line in lines if f"`{path}`" in line and line.startswith("| `")]
        assert set(re.findall(r"`(\w+)`", row.split("|")[-2])) == set(resource.in_query), path


async def test_the_docs_commands_print_what_they_show(start_server, redis, join, admin, tmp_path):
    server, private = start_server(), start_server(invite_key="club")
    club = await evening(server, redis, join)
    names = {"SERVER": server.http, "PRIVATE": private.http, "KEY": admin("issue-key", "a").strip()}
    names |= {"EVENT": club.code, "RACE": club.race, "PLAYER": club.ada.id}
    env = os.environ | names | {"no_proxy": "*", "PATH": f"{SCRIPTS}:{os.environ['PATH']}"}
    steps = re.split(r"(?m)^\$ ", "".join(blocks("clients/http.md", "console")))[1:]
    assert len(steps) > 10
    for command, _, shown in (step.partition("\n") for step in steps):
        printed = subprocess.check_output(
            command, shell=True, cwd=tmp_path, env=env, encoding="utf-8-sig"
        )
        pattern = ".*".join(map(re.escape, shown.strip().split("…")))
        assert re.fullmatch(pattern, printed.strip(), re.DOTALL), f"{command}\n{printed}"


async def test_schemathesis_finds_it_as_described(server, redis, join, tmp_path):
    club = await evening(server, redis, join)
    real = {"player": club.ada.id, "race": club.race, "event": club.event}
    # Half of the ids are real, so that the answers are checked as well as the errors.
    (tmp_path / "schemathesis.toml").write_text(
        "".join(f'dictionaries.{name}.values = ["{id}"]\n' for name, id in real.items())
        + "[parameters]\n"
        + "".join(f'"path.{n}" = {{ dictionary = "{n}", probability = 0.5 }}\n' for n in real)
    )
    options = "--checks all --seed 17 --max-examples 10 --phases coverage,fuzzing --no-color"
    options += " --report-har-path sent.har"
    description = f"{server.http}/api/openapi.json"
    done = subprocess.run(
        [SCRIPTS / "schemathesis", "run", description, "--url", server.http, *options.split()],
        cwd=tmp_path,
        env=os.environ | {"no_proxy": "*"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    sent = json.loads((tmp_path / "sent.har").read_text())["log"]["entries"]
    answered = [urlsplit(s["request"]["url"]).path for s in sent if s["response"]["status"] == 200]
    for resource in RESOURCES:
        pattern = "/api" + re.sub(r"{\w+}", "[^/.]+", resource.path)
        assert any(re.fullmatch(pattern, path) for path in answered), resource.path
