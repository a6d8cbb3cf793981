"""The manual's pages name only what exists."""

import json
import re

import pytest

from samedeal_protocol.spec import asyncapi, schema

from .pages import DOCS, ROOT

PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*/*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_protocol_page_uses_only_the_protocols_words():
    known = set(re.findall(r"\w+", json.dumps(schema())))
    quoted = re.findall(r"`([a-z_]+)`", (DOCS / "clients/protocol.md").read_text("utf-8"))
    assert set(quoted) - known <= {"true"}


def test_the_server_serves_the_specification(shared_server):
    assert json.loads(shared_server.get("/schema.json")[1]) == schema()
    assert json.loads(shared_server.get("/asyncapi.json")[1]) == asyncapi()


async def test_a_run_goes_through_the_states_in_the_table(redis, start_server, join):
    table = (DOCS / "clients/protocol.md").read_text("utf-8").partition("## States of a run")[2]
    rows = [row.split("|")[1:6] for row in table.partition("###")[0].splitlines() if "| `" in row]
    server = start_server(countdown=60)
    ada, bo = await join(server), await join(server)

    async def is_in(state):
        ((_, _, to_move, to_stop, to_sync),) = [row for row in rows if row[0].strip() == state]
        answers = (
            await ada.ask("move", race=race, seq=1, move="draw"),
            await ada.ask("sync", race=race),
            await ada.ask("stop", race=race),
        )
        for answer, promised in zip(answers, (to_move, to_sync, to_stop), strict=True):
            assert f"`{answer.get('code', answer['type'])}`" in promised, (state, answer)

    for player in ada, bo:
        await player.do("queue", game="bobby")
    race = (await ada.expect("race_start"))["race"]
    await is_in("Counting down")
    redis.advance(60)
    await ada.ask("sync", race=race)
    await is_in("Playing")
    await is_in("Ended")
    await bo.do("stop", race=race)
    await ada.result()
    await is_in("Settled")
