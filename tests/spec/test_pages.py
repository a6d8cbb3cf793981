"""The protocol's pages name only what exists."""

import json
import re

import pytest

from samedeal_protocol.spec import asyncapi, schema

from .pages import DOCS

PAGES = ["tutorial.md", "protocol.md", "messages.md", "transcripts.md", "compatibility.md"]


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", (DOCS / page).read_text("utf-8")):
        target = DOCS / (path or page)
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_protocol_page_uses_only_the_protocols_words():
    known = set(re.findall(r"\w+", json.dumps(schema())))
    quoted = re.findall(r"`([a-z_]+)`", (DOCS / "protocol.md").read_text("utf-8"))
    assert set(quoted) - known <= {"true"}


def test_the_server_serves_the_specification(shared_server):
    assert json.loads(shared_server.get("/schema.json")[1]) == schema()
    assert json.loads(shared_server.get("/asyncapi.json")[1]) == asyncapi()
