"""Plays a transcript against a server, and returns the transcript of what really happened.

    Ada > {...}            Ada sends this frame, connecting first if need be
    Ada < {...}            Ada receives a frame like this one
    Ada drops              her connection is cut with no close frame
    Ada is closed: 4001    the server closes her connection with this code

Other lines are remarks. Ids, tokens and dates in the text stand for the ones that this server
makes, and a `<` line need only hold the fields that matter, so a sketch plays back as a recording.
"""

import json
import re

from tests.rig.waiting import eventually
from tests.rig.wire import Wire

STEP = re.compile(r"(\w+) +(>|<|drops$|is closed:) *(.*)")
# What the server makes up. A room's `code` is one too, but not an error's.
NAMES = {"race", "id", "player", "token", "room", "date", "event", "recovery_code"}
# Only the type of these is promised, as of `at` and every field that ends in `_at`.
TIMES = {"now", "time_ms", "times_ms", "first_move_by"}
# These are there or not by how quick the network was.
MEASURED = {"lag_ms", "ping_ms"}
# The protocol fixes no order between these.
IN_ANY_ORDER = [{"room", "race_start"}, {"room", "race_end"}]
# These follow from the deal, which is the same every time only if its seed was chosen.
CARDS = {"piles", "legal", "base", "seed", "commitment", "solution"}


async def play(url, text, *, exact=False, loose=(), check=True):
    """Frames and fields that the text lacks are let by, unless `exact`.

    The values of `loose` fields may differ, and with `check` off any value may.
    """
    performance = _Performance(url, exact, TIMES | MEASURED | set(loose), check)
    try:
        lines = [await performance.step(line) for line in text.splitlines()]
        if exact:
            await performance.nothing_more()
    finally:
        for wire in performance.wires.values():
            await wire.finish()
    return "\n".join(lines) + "\n"


def frames(text, direction):
    """The JSON objects that go one way in a transcript."""
    steps = filter(None, map(STEP.fullmatch, text.splitlines()))
    return list(filter(None, (_object(step[3]) for step in steps if step[2] == direction)))


def differences(expected, actual, path, *, exact=False, loose=(), bind=lambda field, old, new: old):
    """A sentence for each place where a frame isn't as expected.

    `bind` gives what a text in the expected frame stands for.
    """
    field = path.rpartition(".")[2]
    is_by_game = field in ("ratings", "streaks") and not path.endswith("trend.ratings")
    if not exact and is_by_game and isinstance(actual, list):
        # Games may be added.
        actual = [line for line in actual if line["game"] in {old["game"] for old in expected}]
    if isinstance(expected, dict) and "ghost" in expected:
        loose = {*loose, "name"}
    rules = {"exact": exact, "loose": loose, "bind": bind}
    if type(actual) is not type(expected):
        yield f"{path} is {actual!r}, not {expected!r}"
    elif field in loose:
        return
    elif isinstance(expected, dict):
        optional = MEASURED & set(loose)
        wanted = {bind(None, key, None): expected[key] for key in expected if key not in optional}
        for key, value in wanted.items():
            if key in actual:
                yield from differences(value, actual[key], f"{path}.{key}", **rules)
            else:
                yield f"{path}.{key} is missing"
        if exact and (more := actual.keys() - wanted.keys() - optional):
            yield f"{path} also has {sorted(more)}"
    elif isinstance(expected, list) and len(expected) == len(actual):
        order = sorted if field == "legal" else list
        for one, other in zip(order(expected), order(actual), strict=True):
            yield from differences(one, other, path, **rules)
    elif actual != (bind(field, expected, actual) if isinstance(expected, str) else expected):
        yield f"{path} is {actual!r}, not {expected!r}"


def _object(text):
    try:
        return json.loads(text)
    except ValueError:
        return None


def _compact(frame):
    return json.dumps(frame, separators=(",", ":"), ensure_ascii=False)


class _Performance:
    def __init__(self, url, exact, loose, check):
        self.url, self.exact, self.loose, self.check = url, exact, loose, check
        self.wires = {}
        # What each made-up name in the text stands for on this server.
        self.real = {}
        self.secret_deals = set()

    async def step(self, line):
        step = STEP.fullmatch(line)
        if step is None:
            return line
        who, action, rest = step.groups()
        try:
            return line[: step.start(3)] + await self.act(who, action, rest)
        except AssertionError as problem:
            unread = who in self.wires and self.wires[who].unread
            raise AssertionError(f"{line}\n{problem}\nUnread by {who}: {unread}") from None

    async def act(self, who, action, rest):
        if action == ">":
            return await self.send(who, rest)
        if action == "<":
            return await self.receive(self.wires[who], json.loads(rest))
        wire = self.wires[who]
        if action == "is closed:":
            assert (code := await wire.closed()) == int(rest), f"closed with {code}"
        assert not (self.exact and wire.unread), "the transcript leaves out a frame"
        await self.wires.pop(who).finish()
        return rest

    async def send(self, who, text):
        if who not in self.wires:
            self.wires[who] = await Wire.open(self.url)
        if frame := _object(text):
            names = {field: value for field, value in frame.items() if isinstance(value, str)}
            text = _compact(frame | {key: self.real.get(old, old) for key, old in names.items()})
        await self.wires[who].socket.send(text)
        return text

    async def receive(self, wire, expected):
        def arrived():
            for frame in wire.unread:
                if self.is_meant(expected, frame):
                    return frame
                assert frame["type"] != "error", "a request was refused"
                types = {frame["type"], expected["type"]}
                assert not self.exact or types in IN_ANY_ORDER, "another frame came first"
            return None

        actual = await eventually(arrived, "that frame")
        wire.unread.remove(actual)
        about = actual.get("record", actual)
        if "commitment" in about and not about.get("chosen_seed"):
            self.secret_deals.add(about["race"])
        secret = about.get("race") in self.secret_deals or actual["type"] == "races"
        instants = set(re.findall(r'"(at|\w+_at)":', _compact(actual)))
        names = NAMES if actual["type"] == "error" else NAMES | {"code"}

        def bind(field, old, new):
            return self.real.setdefault(old, new) if field in names else self.real.get(old, old)

        loose = self.loose | instants | (CARDS if secret else set())
        wrong = list(
            differences(expected, actual, actual["type"], exact=self.exact, loose=loose, bind=bind)
        )
        assert not (self.check and wrong), "; ".join(wrong)
        return _compact(actual)

    def is_meant(self, expected, frame):
        """Whether this is the frame that a line speaks of, be it right or wrong."""
        if (frame["type"], frame.get("ref")) != (expected["type"], expected.get("ref")):
            return False
        if self.exact or "ref" in frame:
            return True
        # Pushes may be merged, repeated or added to, so one is known by what it tells of.
        if frame["type"] == "progress" and frame["outcome"] != expected["outcome"]:
            return False
        if len(frame.get("players", ())) != len(expected.get("players", frame.get("players", ()))):
            return False
        known = [key for key in ("race", "player") if str(expected.get(key)) in self.real]
        return all(frame.get(key) == self.real[expected[key]] for key in known)

    async def nothing_more(self):
        for who in self.wires:
            await self.step(f'{who} > {{"type":"ping"}}')
            await self.step(f'{who} < {{"type":"pong","now":0}}')
