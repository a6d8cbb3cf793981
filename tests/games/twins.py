"""Deals that differ only in the cards that a run never showed."""

from samedeal_protocol.games import UNDO, Run


class Card(str):
    """A card that can be told from its equal in the other deck."""


def dealing(game, deck):
    """The same game, but dealing this deck whatever the seed."""
    return type(type(game).__name__, (type(game),), {"deck": lambda *_: deck.copy()})()


def unseen_places(game, seed, moves):
    """The places in the deck of the cards that are never face up during these moves."""
    deck = [Card(card) for card in game.deck(seed)]
    run, seen = Run(dealing(game, deck), seed), set()
    for move in (*moves, None):
        seen |= {id(card) for cards in run.board.piles.values() for card in cards}
        if move:
            run.undo() if move == UNDO else run.play(move)
    return [place for place, card in enumerate(deck) if id(card) not in seen]


def twin(game, seed, moves, rng):
    """The game, dealing this seed's deck with those cards shuffled."""
    deck, places = game.deck(seed), unseen_places(game, seed, moves)
    cards = [deck[place] for place in places]
    for place, card in zip(places, rng.sample(cards, len(cards)), strict=True):
        deck[place] = card
    return dealing(game, deck)
