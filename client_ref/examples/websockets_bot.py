"""One rated race with nothing but a websocket: no Samedeal code and no rules engine.

    pip install websockets
    python websockets_bot.py [ws://127.0.0.1:8765/ws] [bobby]

Start it twice, and the two race each other. It gives up if the connection drops:
resuming_bot.mjs shows how to come back.
"""

import json
import sys

from websockets.sync.client import connect

URL = sys.argv[1] if len(sys.argv) > 1 else "ws://127.0.0.1:8765/ws"
GAME = sys.argv[2] if len(sys.argv) > 2 else "bobby"


def choose(legal, redeals):
    """Take a card home, else turn one, else stop. Redeals without limit (-1) would never end."""
    home = [move for move in legal if "-f" in move and not move.startswith("f")]
    turn = [move for move in legal if move == "draw" or (move == "redeal" and redeals > 0)]
    return next(iter(home + turn), None)


with connect(URL, proxy=None) as server:

    def send(**request):
        server.send(json.dumps(request))

    send(type="hello", protocol=1, name="Websockets bot", bot=True)
    send(type="queue", game=GAME)
    while True:
        match message := json.loads(server.recv()):
            case {"type": "queued"}:
                print("Waiting for another bot.", flush=True)
            case {"type": "board" | "moved", "race": race, "seq": seq, "legal": [_, *_] as legal}:
                if move := choose(legal, message["redeals"]):
                    send(type="move", race=race, seq=seq + 1, move=move)
                else:
                    send(type="stop", race=race)
            # A run can end, or a new board arrive, while a move is on its way.
            case {"type": "error", "code": "run_over" | "bad_seq"}:
                pass
            case {"type": "error", "message": message}:
                sys.exit(message)
            case {"type": "race_end", "race": race, "standings": standings}:
                break

print(f"Race {race}")
for run in standings:
    print(f"{run['place']}. {run['player']['name']}: {run['score']} cards, {run['outcome']}")
