"""What a chat program learns from a link."""

import re
from html.parser import HTMLParser
from pathlib import Path

import samedeal_client
from samedeal_protocol.pages import PAGES
from samedeal_server import rates
from tests.rig.races import in_room, secret_seed

MARKUP = '"><b>Zed</b>\\1&amp;'


def preview(server, path):
    """The title and the description."""
    found, parser = {}, HTMLParser()

    def note(tag, pairs):
        assert tag != "b", "a name became markup"
        found[dict(pairs).get("property")] = dict(pairs).get("content")

    parser.handle_starttag = note
    status, page = server.get(path)
    assert status == 200
    parser.feed(page)
    return found["og:title"], found["og:description"]


def test_the_server_knows_every_page_of_the_browser_but_the_secret_ones():
    web = Path(samedeal_client.__file__).with_name("web")
    table = re.search(r"const PAGES = {(.*?)\n};", (web / "main.js").read_text(), re.DOTALL)[1]
    secret = re.search(r"SECRET_PAGES = (.*);", (web / "ui/routes.js").read_text())[1]
    names = set(re.findall(r'^  "?([\w-]+)"?:', table, re.MULTILINE))
    assert names - set(re.findall(r"\w+", secret)) == PAGES


async def test_previews_name_the_game_and_the_players_and_spoil_nothing(server, redis, join):
    zed, ada = await join(server, name=MARKUP), await join(server, name="Ada")
    code = await in_room(zed, ada)
    race = zed.race
    assert preview(server, f"/room/{code.lower()}).") == (
        "You're invited to a race at Bobby",
        f"With {MARKUP} and Ada. 2 seats, and the same deal for everyone.",
    )
    assert preview(server, f"/replay/{race}")[0] == "A solitaire race"
    seed = secret_seed(redis, race)
    await ada.play_to(4)
    await ada.stop()
    await zed.stop()
    await zed.result()
    for page in "replay", "race", "watch/race":
        assert preview(server, f"/{page}/{race}")[0] == f"{MARKUP} and Ada at Bobby"
        assert seed not in server.get(f"/{page}/{race}")[1]
    assert preview(server, f"/ghost/{race}/{ada.id}")[0] == "Can you beat Ada at Bobby?"
    assert preview(server, f"/ghost/{race}")[0] == "Can you beat this run?"
    assert preview(server, f"/player/{zed.id}") == (MARKUP, "1 race at solitaire.")
    for path in "/daily/bobby/2026-12-01", "/boards?game=bobby&board=daily&date=2026-12-01":
        assert preview(server, path)[0] == "The Bobby daily of 1 December 2026"
    event = await ada.do("create_event", name=MARKUP, format="rounds", games=["bobby", "signora"])
    assert preview(server, f"/event/{event['code']}") == (
        MARKUP,
        "3 rounds of Bobby and Signora. Open to join: 0 players.",
    )
    for odd in "/player/%ff%00", "/replay/" + "x" * 99, "/daily/bobby/soon", "/daily/x", "/event//":
        assert preview(server, odd)
    for path in "/key/secret", "/invite/secret", "//room":
        assert server.get(path)[0] == 404


async def test_a_private_server_previews_nothing(start_server, join):
    server = start_server(invite_key="club")
    ada = await join(server, name="Ada", invite="club")
    room = await ada.do("create_room", game="bobby", seats=2)
    event = await ada.do("create_event", name="Club night", format="arena", games=["bobby"])
    for page, real in ("room", room["code"]), ("event", event["code"]), ("player", ada.id):
        assert server.get(f"/{page}/{real}") == server.get(f"/{page}/{'A' * len(real)}")


async def test_previews_count_as_guesses_of_a_code(start_server, join):
    server = start_server(no_rate_limits=False)
    ada = await join(server, name="Ada")
    code = (await ada.do("create_room", game="bobby", seats=2))["code"]
    assert "Ada" in preview(server, f"/room/{code}")[1]
    for _ in range(rates.WRONG_CODES.burst + 10):
        wrong = server.get("/room/AAAAAA")
    assert server.get(f"/room/{code}") == wrong
    await ada.refused("rate_limited", "watch_room", code=code)
