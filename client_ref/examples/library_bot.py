"""One rated race on the Python library: python library_bot.py [ADDRESS] [GAME]"""

import asyncio
import sys

from samedeal_client import connect


def choose(board):
    """Take a card home, else turn one, else stop."""
    home = [move for move in board.legal if "-f" in move and not move.startswith("f")]
    # Where redeals have no limit, this bot would go round for ever.
    turn = ["draw", "redeal"] if board.redeals > 0 else ["draw"]
    return next((move for move in home + turn if move in board.legal), None)


async def main(address="127.0.0.1:8765", game="bobby"):
    async with connect(address, name="Library bot", bot=True) as client:
        race = await client.queue(game)
        result = await race.play(choose)
    print(f"Race {result.race}")
    for run in result.standings:
        print(f"{run.place}. {run.player.name}: {run.score} cards, {run.outcome}")


asyncio.run(main(*sys.argv[1:]))
