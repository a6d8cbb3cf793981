"""The public Python names and the commands keep every promise of the frozen ones."""

import pytest

from samedeal_client import Client, SamedealError
from samedeal_protocol import games
from tests.spec.pages import DOCS

from .command_line import command_breaks, command_line
from .frozen import VERSIONS, each_version, read
from .python_names import PUBLIC_MODULES, name_breaks, python_names


@each_version
def test_todays_python_names_break_nothing(version):
    assert name_breaks(read(version / "python.json"), python_names()) == []


@each_version
def test_todays_commands_break_nothing(version):
    assert command_breaks(read(version / "commands.json"), command_line()) == []


def test_the_policy_lists_the_public_modules():
    policy = (DOCS / "clients/compatibility.md").read_text("utf-8")
    assert all(f"| `{module}` |" in policy for module in PUBLIC_MODULES)


async def renamed(self, game, difficulty="medium", *, wait=True): ...
async def reordered(self, level="medium", game=None, *, wait=True): ...
async def another_default(self, game, level="hard", *, wait=True): ...
async def by_keyword_only(self, game, *, level="medium", wait=True): ...
async def demanding(self, game, level="medium", *, pace, wait=True): ...
def blocking(self, game, level="medium", *, wait=True): ...
async def extended(self, game, level="medium", pace=1, *, wait=True, name=None): ...


@pytest.mark.parametrize(
    ("method", "complaint"),
    [
        (renamed, "no longer takes level as it did"),
        (reordered, "no longer takes game as it did"),
        (another_default, "no longer takes level as it did"),
        (by_keyword_only, "no longer takes level as it did"),
        (demanding, "now needs pace"),
        (blocking, "is no longer the same coroutine"),
    ],
)
def test_a_changed_signature_is_caught(monkeypatch, method, complaint):
    before = python_names()
    monkeypatch.setattr(Client, "race_house", method)
    assert f"samedeal_client.Client.race_house {complaint}" in name_breaks(before, python_names())


def test_new_optional_parameters_are_no_break(monkeypatch):
    before = python_names()
    monkeypatch.setattr(Client, "race_house", extended)
    assert name_breaks(before, python_names()) == []


def test_a_lost_name_or_base_class_is_caught(monkeypatch):
    before = python_names()
    monkeypatch.setattr(games, "__all__", [name for name in games.__all__ if name != "shuffle"])
    monkeypatch.setattr("samedeal_client.Busy", type("Busy", (SamedealError,), {}))
    breaks = name_breaks(before, python_names())
    assert "samedeal_protocol.games.shuffle is gone" in breaks
    assert "samedeal_client.Busy is no longer a Refused" in breaks


@pytest.mark.parametrize(
    ("words", "entry", "complaint"),
    [
        ("samedeal bot --races", None, "is gone"),
        ("samedeal-server $SAMEDEAL_REDIS_URL", None, "is gone"),
        ("samedeal-server $SAMEDEAL_PORT", {"default": 80}, "changed its default"),
        ("samedeal-server --flaky", {"values": 1}, "changed its values"),
        ("samedeal replay #2", {"values": 1, "required": True}, "is now required"),
    ],
)
def test_a_changed_command_is_caught(words, entry, complaint):
    frozen = read(VERSIONS[0] / "commands.json")
    changed = {key: value for key, value in (frozen | {words: entry}).items() if value is not None}
    assert command_breaks(frozen, changed) == [f"{words} {complaint}"]
