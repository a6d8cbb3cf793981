"""An example of each message about analysis."""

from typing import Any

Fields = dict[str, Any]

_RUN = {"race": "34cj35na2ftn", "player": "7wh2zckbtwm9"}
_PLAY = {"moves": ["w-f1"], "source": "w", "target": "f1", "cards": 1, "text": "Play 4♥ on 5♠"}
_DRAW = {"moves": ["draw"], "source": "stock", "target": "w", "cards": 0, "text": "Draw"}

ANALYSIS_REQUESTS: dict[str, Fields] = {"get_analysis": _RUN, "practice_from": {**_RUN, "seq": 12}}
ANALYSIS_ANSWERS: dict[str, Fields] = {
    "analysis": {
        **_RUN,
        "game": "bobby",
        "score": 50,
        "seq": 204,
        "winnable_until": 203,
        "line": ["w-f1", "draw", "w-f1"],
        "steps": [_PLAY, _DRAW, {**_PLAY, "text": "Play 3♣ on 4♥"}],
        "summary": "The deal could be won until move 204, and not after it.",
        "turning_point": {
            "seq": 203,
            "played": _DRAW,
            "better": _PLAY,
            "verdict": "lost",
            "sight": "seen",
            "text": "Move 204 was to draw. The way to win was to play 4♥ on 5♠.",
        },
        "moments": [],
        "time": {
            "total_ms": 171_000,
            "first_move_ms": 2_000,
            "drawing_ms": 70_000,
            "playing_ms": 99_000,
            "pauses": [{"seq": 88, "ms": 9_000}],
            "text": "2:51 in all: 1:10 on draws and 1:39 on other moves.",
        },
        "opponent": None,
    },
    "analysis_progress": {**_RUN, "stage": "moments", "percent": 60},
}
