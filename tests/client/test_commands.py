"""The `samedeal` command."""

import asyncio
import json
import re
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from samedeal_client.wording import result_notes
from tests.client.printed import complaint, output, read_until
from tests.rig.redis_process import free_port

RECORD = Path(__file__).parents[2] / "protocol/vectors/records/practice.json"


@pytest.mark.lowest_versions
def test_two_bots_race_keep_their_ratings_and_leave_a_replay(server, start, monkeypatch):
    monkeypatch.setenv("SAMEDEAL_SERVER", server.http)
    for _ in range(2):
        said = [output(bot) for bot in [start("bot", "--name", "[/]:cat:") for _ in range(2)]]
    board = output(start("leaderboard", "--bots"))
    assert re.findall(r"(\[/\]:cat:( 2)?) \[bot \w{4}\] +\d+\? +2$", board, re.MULTILINE), board
    assert "1 to 2 of 2" in board and "[/]:cat: 2" in board
    race = re.search(r"^Race (\w+):", said[0], re.MULTILINE)[1]
    assert f"Saved {race}.json" in output(start("replay", race))
    assert "verifies" in output(start("verify", f"{race}.json"))
    assert "verifies" in output(start("verify", "-"), output(start("replay", race, "-o", "-")))


def test_bots_that_wait_for_several_games_meet_in_the_one_they_share(server, start):
    common = ("bot", "-s", server.address, "--or", "Klondike 3")
    for bot in [start(*common, "-g", "signora"), start(*common, "--or", "spider-1")]:
        assert re.search(r"^Race \w+: Klondike, draw 3, ", output(bot), re.MULTILINE)


def test_bots_race_twice_in_a_room(shared_server, start):
    common = ("bot", "-s", shared_server.address, "-g", "blondes", "--races", 2)
    host = start(*common, "--new-room")
    guest = start(*common, "--room", read_until(host, r"Waiting in room (\w+)")[1].lower())
    races = [re.findall(r"^Race (\w+):", output(bot), re.MULTILINE) for bot in (guest, host)]
    assert races[0] == races[1] and len(set(races[0])) == 2


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--daily"], "streak 1"),
        (["--house", "easy"], "House (easy)"),
        (["--practice"], "practice"),
    ],
)
def test_a_bot_plays_its_authors_function(shared_server, start, tmp_path, flags, said):
    (tmp_path / "mine.py").write_text("def pick(view):\n    return None\n")
    out = output(start("bot", "-s", shared_server.ws, "--strategy", "mine:pick", *flags))
    assert said in out and re.search(r"mine:pick \[bot \w{4}\] +1 .* stopped", out)


def test_a_race_with_face_down_cards_is_saved_and_verifies(shared_server, samedeal):
    server = ("-s", shared_server.address)
    said = samedeal.output("bot", *server, "-g", "Klondike", "--practice", "--strategy", "easy")
    record = samedeal.output("replay", *server, re.search(r"^Race \w+:", said, re.M)[0], "-o", "-")
    assert "(Klondike, practice) verifies" in samedeal.output("verify", "-", typed=record)


def test_a_killed_bot_finishes_its_run(shared_server, start):
    command = ("bot", "-s", shared_server.address, "--house", "easy")
    first = start(*command, "--delay", 1)
    race = read_until(first, r"^Race (\w+):")[1]
    first.kill()
    first.wait()
    assert re.findall(r"^Race (\w+):", output(start(*command)), re.MULTILINE) == [race]


def test_an_illegal_move_shows_the_board_and_the_move(shared_server, start, tmp_path):
    (tmp_path / "bad.py").write_text("def pick(view):\n    return 'redeal'\n")
    bot = start("bot", "-s", shared_server.address, "--practice", "--strategy", "bad.py:pick")
    said = complaint(bot)
    assert "'redeal'" in said and "legal: draw" in said and "Traceback" not in said


@pytest.mark.parametrize("command", [["play"], ["bot"], ["leaderboard"], ["replay", "r"]])
def test_an_unreachable_server_is_one_line(samedeal, command):
    port = free_port()
    said = samedeal.complaint(*command, "--server", f"127.0.0.1:{port}")
    assert said == f"samedeal: Can't reach http://127.0.0.1:{port}: connection refused.\n"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (["verify", "missing.json"], "Can't read missing.json"),
        (["verify", "."], "Is a directory"),
        (["verify", "-"], "JSON is broken"),
        (["leaderboard", "--date", "2026-02-30"], "`date` is wrong"),
        (["leaderboard", "-s", "ftp://x"], "not a server's address"),
        (["replay", "nothing"], "no race"),
        (["bot", "--daily", "--practice"], "only one of"),
        (["bot", "--token", "wrong"], "token"),
        (["play", "--game", "chess"], "no game"),
        (["play"], "needs a terminal"),
    ],
)
def test_bad_input_is_one_line_that_names_the_cause(shared_server, samedeal, command, cause):
    said = samedeal.complaint(*command, SAMEDEAL_SERVER=shared_server.address)
    assert cause in said and said.count("\n") == 1


def test_a_file_cannot_drive_the_terminal_and_a_changed_one_fails(start, tmp_path):
    record = json.loads(RECORD.read_bytes())
    record["race"] = "\x1b]0;title\x07"
    record["runs"][0]["player"]["name"] = "\x1b[2J[/b]\x9b名"
    (tmp_path / "r.json").write_text(json.dumps(record, indent=1), "utf-16", newline="\r\n")
    said = output(start("verify", "r.json", PYTHONIOENCODING="ascii"))
    assert r"\x1b[2J[/b]\x9b\u540d" in said and not set(said) & set("\x1b\x07\x9b")
    record["runs"][0]["score"] += 1
    (tmp_path / "r.json").write_text(json.dumps(record))
    said = complaint(start("verify", "r.json"))
    assert "Run 1" in said and "score" in said and "\x1b" not in said


def test_a_name_prints_as_it_reads(server, samedeal, tmp_path):
    name = "👩\u200d🔧 🏴\U000e0067\U000e0062\U000e007f می\u200cخ"
    samedeal.output("bot", "-s", server.address, "--daily", "--name", name)
    assert name in samedeal.output("leaderboard", "daily", "--bots", "-s", server.address)
    record = json.loads(RECORD.read_bytes())
    record["runs"][0]["player"]["name"] = name
    assert name in samedeal.output("verify", "-", typed=json.dumps(record))
    record["runs"][0]["score"] += 1
    assert name in samedeal.complaint("verify", "-", typed=json.dumps(record))


async def test_a_pasted_link_names_the_server_too(start_server, player, samedeal):
    server = start_server(invite_key="Club/26?x#1")
    invitation = f"Join us: <{server.http}/#/invite/Club%2F26%3Fx%231>."
    client = await player(server, name="Ada", invite=f"{server.http}/#/invite/Club%2F26%3Fx%231.")
    race = await client.practice("bobby")
    await race.move("draw")
    await race.stop()
    await race.result()
    assert "Nobody" in samedeal.output("leaderboard", "--invite", invitation)
    assert f"Saved {race.id}.json" in samedeal.output(
        "replay", f"({server.http}/#/replay/{race.id})"
    )
    private_link = f"“{server.http}/#/key/{client.token}”\n"
    assert "You are Ada" in samedeal.output("token", "--import", typed=private_link)
    assert "Nobody" in samedeal.output("leaderboard", "-s", server.address)
    assert "needs a terminal" in samedeal.complaint("play", "-s", server.address)
    # None of them took the seat, which would have ended this client.
    assert (await client.profile()).total == 1


async def test_a_player_is_carried_between_devices(shared_server, player, samedeal, config_dir):
    elsewhere = await player(shared_server, name="Ada")
    await elsewhere.close()
    token = ("token", "-s", shared_server.address)
    assert "no token" in samedeal.complaint(*token)
    assert "You are Ada" in samedeal.output(*token, "--import", typed=f" {elsewhere.token}\r\n")
    assert "token" in samedeal.complaint(*token, "--import", typed="wrong\n")
    assert samedeal.output(*token) == f"{elsewhere.token}\n"
    assert "former token is kept" in samedeal.output(*token, "--new")
    assert elsewhere.token in next(config_dir.rglob("*.old")).read_text()


def test_a_token_that_is_unknown_or_damaged_is_named_and_kept(shared_server, samedeal, config_dir):
    samedeal.output("token", "--new", "-s", shared_server.address)
    path = next(config_dir.rglob("player.json"))
    for content in ('{"version": 1, "token": "unknown", "player": "p"}', '{"vers'):
        path.write_text(content)
        said = samedeal.complaint("play", "-s", shared_server.address)
        assert str(path) in said and said.count("\n") == 1
        assert path.read_text() == content


def test_a_private_server_needs_its_key_once(start_server, samedeal):
    command = ("leaderboard", "-s", start_server(invite_key="members-only").address)
    assert "--invite" in samedeal.complaint(*command)
    assert "Nobody" in samedeal.output(*command, "--invite", "members-only")
    assert "Nobody" in samedeal.output(*command)


@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGTERM])
def test_the_demo_leaves_nothing_behind(start, tmp_path, ending):
    (scratch := tmp_path / "tmp").mkdir()
    demo = start(
        *("demo", "--delay", 0.2 if ending else 0.005),
        TMPDIR=str(scratch),
        SAMEDEAL_REDIS_URL=f"redis://127.0.0.1:{free_port()}",
    )
    read_until(demo, "one deal for both")
    children = psutil.Process(demo.pid).children(recursive=True)
    if ending:
        demo.send_signal(ending)
        _, err = demo.communicate(timeout=60)
        assert (demo.returncode, err) == (130, "")
    else:
        assert "The replay verifies" in output(demo)
    assert len(children) >= 2 and psutil.wait_procs(children, timeout=10)[1] == []
    assert list(scratch.iterdir()) == []


def test_other_commands_start_without_textual():
    check = "import sys, samedeal_client.cli; sys.exit('textual' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


async def test_the_first_board_says_what_a_player_still_needs(server, player, samedeal):
    ada, rival = await player(server, name="Ada"), await player(server)
    races = await asyncio.gather(ada.queue("bobby"), rival.queue("bobby"))
    await races[0].move("draw", "w-f2")
    for race in races:
        await race.stop()
    notes = result_notes(await races[0].result(), ada.player.id)
    assert notes == ["Your rating barely moved: your opponent is new, and hardly played."]
    samedeal.output("token", "--import", "-s", server.address, typed=ada.token)
    said = samedeal.output("leaderboard", "-s", server.address)
    assert "Established" in said and "Ada" in said
    assert "you still need 10 races and 5 new opponents" in said
    assert "Bobby · Rating" in samedeal.output("leaderboard", "--me", "-s", server.address)
