"""A stock Firefox, driven over WebDriver BiDi. Playwright can drive only its own build."""

import contextlib
import itertools
import json
import subprocess

from websockets.asyncio.client import connect

from tests.rig.waiting import eventually

# With no name resolved, Firefox can reach nothing but the address that a test gives it.
_PREFERENCES = {"network.dns.disabled": True, "network.proxy.type": 0}
_CENTRE = """(selector, name) => {
    const part = [...document.querySelectorAll(selector)]
        .findLast((each) => each.checkVisibility() && (!name || each.innerText.trim() === name));
    if (!part || part.disabled) return null;
    part.scrollIntoView({ block: "center" });
    const { x, y, width, height } = part.getBoundingClientRect();
    return [Math.round(x + width / 2), Math.round(y + height / 2)];
}"""


class Firefox:
    def __init__(self, socket):
        self.faults = []
        self._socket, self._ids, self._context = socket, itertools.count(1), None

    @classmethod
    @contextlib.asynccontextmanager
    async def launch(cls, program, profile):
        profile.mkdir()
        lines = (f'user_pref("{k}", {json.dumps(v)});\n' for k, v in _PREFERENCES.items())
        (profile / "user.js").write_text("".join(lines))
        command = [program, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            address = profile / "WebDriverBiDiServer.json"
            found = await eventually(
                lambda: address.exists() and address.read_text(), "Firefox", 90
            )
            url = "ws://127.0.0.1:{ws_port}/session".format(**json.loads(found))
            async with connect(url, proxy=None, max_size=None, open_timeout=60) as socket:
                firefox = cls(socket)
                await firefox.command("session.new", capabilities={})
                await firefox.command("session.subscribe", events=["log.entryAdded"])
                created = await firefox.command("browsingContext.create", type="tab")
                firefox._context = created["context"]
                yield firefox
        finally:
            process.terminate()
            process.wait()

    async def command(self, method, **params):
        number = next(self._ids)
        await self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(await self._socket.recv())).get("id") != number:
            if reply["params"]["level"] == "error":
                self.faults.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    async def open(self, url):
        await self.command(
            "browsingContext.navigate", context=self._context, url=url, wait="complete"
        )

    async def reload(self):
        await self.command("browsingContext.reload", context=self._context, wait="complete")

    async def evaluate(self, function, *args):
        call = f"(async () => JSON.stringify(await ({function})(...{json.dumps(args)}) ?? null))()"
        target = {"context": self._context}
        done = await self.command(
            "script.evaluate", expression=call, target=target, awaitPromise=True
        )
        assert done["type"] == "success", done
        return json.loads(done["result"]["value"])

    async def _perform(self, kind, *actions):
        source = {"type": kind, "id": kind, "actions": actions}
        await self.command("input.performActions", context=self._context, actions=[source])

    async def click(self, name=None, selector="a, button"):
        x, y = await eventually(lambda: self.evaluate(_CENTRE, selector, name), name or selector)
        press = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        await self._perform("pointer", {"type": "pointerMove", "x": x, "y": y}, *press)

    async def press(self, key):
        await self._perform("key", *({"type": kind, "value": key} for kind in ("keyDown", "keyUp")))

    async def sees(self, text):
        holds = "(text) => document.body.innerText.includes(text)"
        await eventually(lambda: self.evaluate(holds, text), text)

    async def settled(self):
        holds = "() => !!document.querySelector('.race .board.settled')"
        await eventually(lambda: self.evaluate(holds), "the board")
