"""An example of each message about events."""

from typing import Any

Fields = dict[str, Any]

_EVENT = {"event": "m4kq7wtz2ahd"}
_CODE = "K7PX3MHC"
_ADA = {"id": "7wh2zckbtwm9", "name": "Ada", "bot": False}
_RUN = {"player": _ADA, "race": "34cj35na2ftn", "game": "bobby", "score": 41}
_PLAN = {"name": "Friday night", "format": "rounds", "games": ["bobby", "klondike"], "rounds": 4}
_HEADER = {
    **_EVENT,
    **_PLAN,
    "code": _CODE,
    "state": "running",
    "round": 1,
    "total": 12,
    "size": 500,
    "entrants": "people",
    "listed": False,
    "open_table": False,
    "racing": False,
}
_TOTAL = {"rank": 1, "player": _ADA, "points": 22, "score": 41, "time_ms": 93_400, "played": 1}

EVENT_REQUESTS: dict[str, Fields] = {
    "create_event": _PLAN,
    "join_event": {"code": _CODE},
    "leave_event": _EVENT,
    "start_event": _EVENT,
    "end_round": _EVENT,
    "remove_entrant": {**_EVENT, "player": _ADA["id"]},
    "cancel_event": _EVENT,
    "get_event": _EVENT,
    "watch_event": _EVENT,
    "get_event_results": {**_EVENT, "round": 1},
    "get_series": _EVENT,
    "get_event_csv": _EVENT,
    "list_events": {},
}
EVENT_ANSWERS: dict[str, Fields] = {
    "event": {**_HEADER, "standings": [{**_TOTAL, "status": "in", "by_round": [22]}]},
    "event_live": {
        **_EVENT,
        "round": 2,
        "starts_at": 1_798_200_000_000,
        "running": 12,
        "ranking": [{**_RUN, "outcome": None}],
        "boards": [],
    },
    "event_results": {
        **_EVENT,
        "results": [
            {**_RUN, "round": 1, "place": 1, "time_ms": 93_400, "outcome": "stuck", "points": 22}
        ],
    },
    "series": {"series": "Winter", "events": [], "standings": [_TOTAL]},
    "event_csv": {"text": "\ufeffRank,Name,Points\r\n1,Ada,22\r\n"},
    "events": {"events": [], "own": [_HEADER]},
}
