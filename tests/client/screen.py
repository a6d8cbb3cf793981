"""The terminal client, driven by Textual's pilot at 80×24."""

import re
from contextlib import asynccontextmanager

from textual import events

from samedeal_client.terminal.app import SamedealApp
from samedeal_client.terminal.cards import CanvasWidget, Spot
from samedeal_client.terminal.table import pile_keys
from samedeal_protocol.games import GAMES, card_move
from tests.rig.waiting import eventually

BOBBY, BLONDES = GAMES["bobby"], GAMES["blondes_and_brunettes"]
MARKUP = "[red]x[/b] :cat: <b>$a"


class Terminal:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    def pause(self):
        """As if the player had waited, so that the next press is no double press."""
        self.app.last_press = (None, None, 0)

    async def press(self, *keys):
        for key in keys:
            self.pause()
            await self.pilot.press(key)

    async def click(self, offset, **options):
        self.pause()
        await self.pilot.click(offset=offset, **options)

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    async def sees(self, *texts):
        """A text may leave out the badges of guests, whose codes are random."""

        def shows(text):
            return text in self.text or text in re.sub(r" (\[guest \w{4}\]|#\w{4})", "", self.text)

        try:
            await eventually(lambda: all(map(shows, texts)))
        except AssertionError:
            raise AssertionError(f"{texts} never showed on:\n{self.text}") from None

    async def table(self):
        await self.sees("q stop")
        await eventually(lambda: self.app.screen.race.playing)
        await self.sees("space  ")
        return self.app.screen.race

    def type_ahead(self, keys):
        """All at once, where the pilot would wait for each key to be handled."""
        self.pause()
        for key in keys:
            self.app.post_message(events.Key(key, key if len(key) == 1 else None))

    async def double_click_on(self, text):
        """As the terminal delivers it: the pilot's clicks go straight to the screen."""
        await self.sees(text)
        y, line = next(row for row in enumerate(self.text.splitlines()) if text in row[1])
        self.pause()
        for kind in (events.MouseDown, events.MouseUp) * 2:
            self.app.post_message(kind(None, line.index(text), y, 0, 0, 1, False, False, False))

    def cell(self, pile, buried=None):
        felt = self.app.screen.query_one(CanvasWidget)
        x, y = max(at for at, spot in felt.canvas.spots.items() if spot == Spot(pile, buried))
        return felt.region.x + x, felt.region.y + y

    async def click_on(self, text):
        await self.sees(text)
        y, line = next(row for row in enumerate(self.text.splitlines()) if text in row[1])
        await self.click((line.index(text), y))


@asynccontextmanager
async def terminal(client, game=BOBBY, link=None, app=SamedealApp):
    app = app(client, game, link)
    async with app.run_test(size=(80, 24), notifications=True) as pilot:
        await pilot.pause()
        yield Terminal(app, pilot)


def keys_for(game, moves):
    keys = pile_keys(game)
    for move in map(card_move, moves):
        if move is None:
            yield "space"
        else:
            count = ["up"] * move.count if game.kinds[move.source] == "tableau" else []
            yield from ["m", *keys[move.source], *count, *keys[move.target]]
