"""Each game's guided minute: a made-up position and a few moves. Both clients show these."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from .board import Board
from .deck import RANKS, card_name
from .game import Game


class Step(NamedTuple):
    words: str
    #: The moves of one tap.
    moves: str


class Lesson(NamedTuple):
    #: Bottom to top. Cards before a `|` lie face down.
    piles: Mapping[str, str]
    #: In the order of drawing.
    stock: str
    steps: tuple[Step, ...]
    base: str | None = None

    def opening(self, game: Game) -> Board:
        dealt = game.deal("")
        parts = {pile: self.piles.get(pile, "").rpartition("|") for pile in dealt.piles}
        return type(dealt)(
            {pile: face_up.split() for pile, (_, _, face_up) in parts.items()},
            self.stock.split()[::-1],
            redeals=dealt.redeals,
            base=self.base,
            score=0,
            face_down={pile: tuple(parts[pile][0].split()) for pile in dealt.view().hidden},
        )


def _blondes(base: str) -> Lesson:
    def shifted(cards: str) -> str:
        """The cards are written for a base of Ace."""
        ranks = (RANKS * 2)[RANKS.index(base) :]
        return re.sub(r"\b\w", lambda rank: ranks[RANKS.index(rank[0])], cards)

    two, five, three, ace = (card_name(shifted(card)) for card in ("2H", "5D", "3C", "AD"))
    tableau = enumerate(shifted("JC 5D 8H 6S JS KC 8D KS 3H").split(), 1)
    return Lesson(
        piles={"r": shifted("9S 4H QD 5C 2H"), "f1": shifted("AS")}
        | {f"t{number}": card for number, card in tableau},
        stock=shifted("3C 9D AD 7S TH"),
        base=base,
        steps=(
            Step(f"Foundations build up in alternating colours. Tap the reserve's {two}.", "r-f1"),
            Step(f"Piles build down in alternating colours. Tap the {five}.", "t2-t4"),
            Step(
                f"The empty pile refilled from the stock, and its {three} can go home. Tap it.",
                "t2-f1",
            ),
            Step("Nothing else moves, so tap the stock. You go through it only once.", "draw"),
            Step(f"The {ace} has the base rank, so it starts a foundation. Tap it.", "w-f2"),
        ),
    )


_BOBBY = Lesson(
    piles={"f1": "3C 4D 5S 6H"},
    stock="7C 2H JD 9S",
    steps=(
        Step(
            "The aim is to get cards onto the two foundations. Tap the stock to draw one.", "draw"
        ),
        Step("A foundation takes a card one rank up or down, in any suit. Tap the 7♣.", "w-f1"),
        Step("Draw again.", "draw"),
        Step(
            "The 2♥ needs the 3♣, which is buried. Tap the 3♣: the cards slide across one by one,"
            " and it ends on top.",
            "f1-f2 f1-f2 f1-f2 f1-f2 f1-f2",
        ),
        Step("Now the 2♥ fits. Tap it.", "w-f2"),
    ),
)

_KLONDIKE = Lesson(
    piles={
        "t1": "AH",
        "t2": "3D | 9H",
        "t3": "5S 6C | TS",
        "t4": "8C QC 2S | KC",
        "t5": "JD 3S 8H 5H | 4C",
        "t6": "2D 7D QH 6H JH | 9D",
        "t7": "AD 4D 8S KH 3C TD | 7S",
    },
    stock="2H 5C QS 9C",
    steps=(
        Step("Each suit goes home from its ace up to its king. Tap the A♥.", "t1-f3"),
        Step(
            "Piles build down in alternating colours, so both nines fit the 10♠. Tap the 9♦: it "
            "hides more cards.",
            "t6-t3",
        ),
        Step("Cards in a run move together. Tap the 10♠ to move both onto the J♥.", "t3-t6:2"),
        Step("Only a king starts an empty pile. Tap the K♣.", "t4-t1"),
        Step("When no more cards will turn up, tap the stock.", "draw"),
    ),
)

_KLONDIKE_3 = Lesson(
    piles={**_KLONDIKE.piles, "t1": "KD", "t2": "3D | 9S", "t6": "2D 7D QH 6H JH | 4S"},
    stock="5C JS 8D AS 2H 9C",
    steps=(
        Step("Tap the stock. It turns three cards, and only the top one plays.", "draw"),
        Step("Piles build down in alternating colours. Tap the 8♦ to put it on the 9♠.", "w-t2"),
        Step("Draw again.", "draw"),
        Step(
            "The A♠ could go home, but two cards cover it. Tap the stock to start again.", "redeal"
        ),
        Step("With the 8♦ gone, the threes fall differently. Draw.", "draw"),
        Step("Now the A♠ is on top. Tap it to send it home.", "w-f4"),
    ),
)

_SPIDER_1 = Lesson(
    piles={
        "t1": "7S",
        "t2": "5S QS | 9S 8S",
        "t3": "9S | KS QS JS TS 3S",
        "t4": "8S 5S | 6S 5S 4S 3S 2S AS",
        "t5": "4S 7S TS | KS",
        "t6": "4S 6S | 2S",
        "t7": "AS 8S 3S | 5S",
        "t8": "JS 6S | KS",
        "t9": "7S 9S TS | 2S",
        "t10": "QS 4S | AS",
    },
    stock="JS 4S 8S TS QS 6S 3S 9S AS 7S",
    steps=(
        Step("Build runs down from king to ace. Tap the 7♠ to put it on the 8♠.", "t1-t2"),
        Step("That emptied a pile, which takes any card. Tap the 3♠ that blocks the 10♠.", "t3-t1"),
        Step("A run moves together. Tap the 9♠ to put its run on the 10♠.", "t2-t3:3"),
        Step("Tap the 6♠ to complete the run. It goes home by itself.", "t4-t3:6"),
        Step("When you run out of good moves, tap the stock. It deals onto every pile.", "draw"),
    ),
)

_SPIDER_2 = Lesson(
    piles={
        "t1": "4H JS | 8S",
        "t2": "5S KH | 8H",
        "t3": "9S AH | 7H",
        "t4": "3S 5H | 9H",
        "t5": "6S",
        "t6": "4S 6H | QS JS 2H",
        "t7": "AS 8H 3S | 5S",
        "t8": "JH 6S | KS",
        "t9": "7S 9H TS | 2S",
        "t10": "QH 4S | AS",
    },
    stock="JH 4S 8S TH QS 6H 3S 9S AH 7S",
    steps=(
        Step(
            "Build down from king to ace. The 7♥ fits both eights: tap it, and it joins its suit.",
            "t3-t2",
        ),
        Step("A run of one suit moves together. Tap the 8♥.", "t2-t4:2"),
        Step(
            "Mixed suits can't move together, but an empty pile is worth it. Tap the 6♠.", "t5-t4"
        ),
        Step("An empty pile takes any card. Tap the 2♥ to free the run under it.", "t6-t5"),
        Step("When you run out of good moves, tap the stock. It deals onto every pile.", "draw"),
    ),
)

#: By game.
LESSONS = {
    "bobby": _BOBBY,
    "blondes_and_brunettes": _blondes("5"),
    "signora": _blondes("A"),
    "klondike": _KLONDIKE,
    "klondike_3": _KLONDIKE_3,
    "spider_1": _SPIDER_1,
    "spider_2": _SPIDER_2,
}
