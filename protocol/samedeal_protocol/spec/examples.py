"""An example of every message. The boards come from the rules, so they are true to their seed."""

from typing import Any

from ..games import Run, commitment, get_game
from .account_examples import ACCOUNT_EXAMPLES
from .analysis_examples import ANALYSIS_ANSWERS, ANALYSIS_REQUESTS
from .event_examples import EVENT_ANSWERS, EVENT_REQUESTS

_GAME = "bobby"
_SEED = "example-0"
_RACE = "34cj35na2ftn"
_ROOM = "K7QX3M"
_NOW = 1_798_200_000_000
_TODAY = "2026-12-25"
_CLOSES_AT = 1_798_243_200_000
_CLOCK_MS = 300_000
_ADA = {"id": "7wh2zckbtwm9", "name": "Ada", "bot": False}
_BO = {"id": "uzwp43zmxqnh", "name": "Bo", "bot": False}

Fields = dict[str, Any]


def examples() -> dict[str, Fields]:
    """One frame for each `type`."""
    every = _requests() | EVENT_REQUESTS | _answers() | EVENT_ANSWERS
    every |= ANALYSIS_REQUESTS | ANALYSIS_ANSWERS
    every |= ACCOUNT_EXAMPLES
    return {kind: {"type": kind, **fields} for kind, fields in every.items()}


def _requests() -> dict[str, Fields]:
    game, race = {"game": _GAME}, {"race": _RACE}
    return {
        "hello": {"protocol": 1, "name": "Ada"},
        "identify": {"token": "an-example-token"},
        "ping": {"ref": 1},
        "set_name": {"name": "Ada"},
        "queue": game,
        "queue_any": {"games": [_GAME, "klondike"]},
        "leave_queue": {},
        "create_room": {**game, "seats": 4, "time_limit_s": 300},
        "join_room": {"code": _ROOM},
        "leave_room": {},
        "start_room": {},
        "set_ready": {"ready": True},
        "change_room": {"seats": 6, "time_limit_s": 180},
        "remove_member": {"player": _BO["id"]},
        "end_room_race": {},
        "rematch": race,
        "cancel_rematch": race,
        "decline_rematch": race,
        "daily": game,
        "past_daily": {**game, "date": "2026-12-01"},
        "practice": {**game, "seed": _SEED},
        "race_house": {**game, "level": "medium"},
        "race_ghost": {**race, "player": _BO["id"]},
        "move": {**race, "seq": 1, "move": "draw"},
        "undo": {**race, "seq": 2},
        "get_hint": race,
        "sync": race,
        "stop": race,
        "get_daily": game,
        "get_leaderboard": {**game, "board": "rating", "limit": 10},
        "get_profile": {"player": _ADA["id"]},
        "follow": {"player": _BO["id"]},
        "unfollow": {"player": _BO["id"]},
        "list_followed": {},
        "get_replay": race,
        "get_leaderboard_csv": {"game": "bobby", "board": "daily", "date": "2026-12-01"},
        "get_history_csv": {"player": _ADA["id"]},
        "list_games": {},
        "list_queues": {},
        "list_races": game,
        "watch": race,
        "watch_room": {"code": _ROOM},
        "unwatch": {},
    }


def _answers() -> dict[str, Fields]:
    run = Run(get_game(_GAME), _SEED)
    opening = _table(run)
    opening_legal = sorted(run.view().legal)
    changed = run.play("draw")
    after = _table(run)
    moved = {**after, "piles": {pile: after["piles"][pile] for pile in changed}}
    del moved["base"]
    advice = run.game.advise(run.view())
    assert advice is not None
    listed = {
        key: getattr(run.game, key) for key in ("id", "name", "cards", "time_limit_s", "family")
    }

    deal = {"race": _RACE, "game": _GAME, "commitment": commitment(_GAME, _SEED)}
    header = {
        **deal,
        "mode": "ranked",
        "players": [_ADA, _BO],
        "chosen_seed": False,
        "starts_at": _NOW,
        "ends_at": _NOW + _CLOCK_MS,
        "open_table": False,
    }
    room = {
        "code": _ROOM,
        "game": _GAME,
        "seats": 4,
        "players": [_ADA, _BO],
        "chosen_seed": False,
        "time_limit_s": 300,
        "open_table": False,
        "host_plays": True,
        "full": False,
        "status": {_ADA["id"]: "here", _BO["id"]: "away"},
        "tally": {},
    }
    rating = {"rating": 1562, "races": 12, "provisional": False}
    won = {"place": 1, "score": 44, "time_ms": 171_240, "outcome": "stopped"}
    won |= {"rating": 1562, "rating_change": 18, "provisional": False}
    lost = {"place": 2, "score": 39, "time_ms": 208_911, "outcome": "timeout"}
    lost |= {"rating": 1471, "rating_change": -35, "provisional": True}
    practised = {"player": _ADA, "place": 1, "score": 2, "time_ms": 1630, "outcome": "stopped"}
    past = {"race": _RACE, "game": _GAME, "mode": "ranked", "ended_at": _NOW + _CLOCK_MS}
    return {
        "welcome": {
            "player": _ADA,
            "token": "an-example-token",
            "now": _NOW,
            "race": None,
            "awaiting": [],
        },
        "identified": {"player": _ADA, "connected": True, "room": _ROOM},
        "pong": {"ref": 1, "now": _NOW},
        "renamed": {"player": _ADA},
        "queued": {"game": _GAME},
        "left_queue": {},
        "room": room,
        "left_room": {},
        "rematch_offer": {
            "race": _RACE,
            "players": [_ADA["id"]],
            "answers": [
                {"player": _ADA, "answer": "wants"},
                {"player": _BO, "answer": "undecided"},
            ],
        },
        "race_start": header,
        "board": {**opening, "legal": opening_legal, "ends_at": _NOW + _CLOCK_MS},
        "moved": {**moved, "legal": sorted(run.view().legal)},
        "hint": {"race": _RACE, "seq": 1, "move": advice.moves[0], **advice._asdict()},
        "progress": {"race": _RACE, "player": _BO["id"], "score": 2, "outcome": None},
        "race_end": {
            "race": _RACE,
            "seed": _SEED,
            "rated": True,
            "standings": [{"player": _ADA, **won}, {"player": _BO, **lost}],
            "game": _GAME,
            "mode": "ranked",
        },
        "daily_info": {
            "game": _GAME,
            "date": _TODAY,
            "closes_at": _CLOSES_AT,
            "time_limit_s": 600,
            "total": 31,
            "streak": 4,
            "race": None,
            "own": None,
        },
        "leaderboard": {
            "game": _GAME,
            "board": "rating",
            "total": 1,
            "entries": [{"rank": 1, "player": _ADA, **rating}],
            "offset": 0,
            "bots": False,
        },
        "profile": {
            "player": _ADA,
            "created_at": _NOW - 400_000_000,
            "ratings": [{"game": _GAME, **rating}],
            "streaks": [{"game": _GAME, "current": 4, "best": 4}],
            "total": 16,
            "races": [{**past, **won, "players": 2, "opponent": _BO}],
            "totals": [
                {
                    "game": _GAME,
                    "runs": 16,
                    "clears": 1,
                    "mean_score": 31.25,
                    "best_score": 52,
                    "fastest_clear_ms": 171_300,
                    "against_players": {"wins": 8, "losses": 4, "draws": 0},
                    "against_house": {"wins": 0, "losses": 0, "draws": 0},
                }
            ],
        },
        "followed": {"players": [_BO]},
        "replay": {
            "record": {
                "version": 1,
                **deal,
                "mode": "practice",
                "seed": _SEED,
                "solution": None,
                "runs": [{**practised, "moves": ["draw", "w-f2"], "times_ms": [810, 1630]}],
                "chosen_seed": True,
            }
        },
        "games": {"games": [listed]},
        "queues": {"queues": [{"game": _GAME, "people": 1, "bots": 0}]},
        "races": {"total": 1, "races": [{**header, "scores": {_ADA["id"]: 7, _BO["id"]: 5}}]},
        "watching": header,
        "watching_room": room,
        "watch_board": {**after, "player": _ADA["id"]},
        "room_closed": {"code": _ROOM},
        "unwatched": {},
        "csv": {"text": "\ufeffRank,Name,Score\r\n1,Ada,52\r\n"},
        "error": {
            "code": "bad_seq",
            "message": "The next `seq` is 2, not 1.",
            "race": _RACE,
            "seq": 1,
        },
    }


def _table(run: Run) -> Fields:
    view = run.view()
    return {
        "race": _RACE,
        "seq": run.seq,
        "piles": {pile: list(cards) for pile, cards in view.piles.items()},
        "stock": view.stock,
        "redeals": view.redeals,
        "base": view.base,
        "score": view.score,
    }
