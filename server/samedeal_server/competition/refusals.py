"""Every way that a request is refused, in the words that the client gets."""

from samedeal_protocol.games import Game, UnknownGame, get_game
from samedeal_protocol.messages import ErrorCode
from samedeal_server.refusals import Refusal as Refusal
from samedeal_server.storage.link import Refused

_REASONS = {
    "bad_token": (ErrorCode.BAD_TOKEN, "No player on this server has that token."),
    "banned": (ErrorCode.BANNED, "This player is banned from this server."),
    "name_locked": (ErrorCode.NOT_ALLOWED, "The operator set your name, so you can't change it."),
    "running": (ErrorCode.BUSY, "You have an unfinished run in race {race}: finish or stop it."),
    "queued": (ErrorCode.BUSY, "You are waiting in a queue: leave it first."),
    "in_room": (ErrorCode.BUSY, "You are waiting in a room: leave it first."),
    "no_room": (ErrorCode.NOT_FOUND, "There is no room with that code."),
    "not_in_room": (ErrorCode.NOT_FOUND, "You are not in a room."),
    "no_player": (ErrorCode.NOT_FOUND, "There is no player with that id."),
    "no_race": (ErrorCode.NOT_FOUND, "There is no race with that id."),
    "not_your_race": (ErrorCode.NOT_FOUND, "You have no run in a race with that id."),
    "not_their_race": (ErrorCode.NOT_FOUND, "That player has no run in that race."),
    "not_on_board": (ErrorCode.NOT_FOUND, "That player is not on this board."),
    "room_full": (ErrorCode.ROOM_FULL, "All {seats} seats in that room are taken."),
    "not_host": (ErrorCode.NOT_ALLOWED, "Only the room's host can start its race."),
    "alone": (ErrorCode.NOT_ALLOWED, "A race needs two players, and you are alone in the room."),
    "race_goes_on": (ErrorCode.NOT_ALLOWED, "The race before is still going."),
    "no_opponent": (ErrorCode.NOT_ALLOWED, "That race had no live opponent: start a new one."),
    "moved_on": (ErrorCode.NOT_ALLOWED, "You have started something else since that race."),
    "not_started": (ErrorCode.NOT_STARTED, "The race hasn't started: wait for the board."),
    "run_over": (ErrorCode.RUN_OVER, "Your run in this race has ended."),
    "already_played": (ErrorCode.ALREADY_PLAYED, "You have had your attempt at today's daily."),
    "unfinished": (ErrorCode.NOT_REVEALED, "That race is still going."),
    "daily_open": (
        ErrorCode.NOT_REVEALED,
        "That daily stays secret until its day and its last run have ended.",
    ),
    "replaced": (ErrorCode.UNAVAILABLE, "This connection no longer holds your seat."),
    "stale": (ErrorCode.UNAVAILABLE, "The server was overtaken by another change: try again."),
}


def explain(refused: Refused) -> Refusal:
    code, sentence = _REASONS[refused.reason]
    return Refusal(code, sentence.format(**refused.facts))


def known_game(game: str) -> Game:
    try:
        return get_game(game)
    except UnknownGame as error:
        raise Refusal(ErrorCode.BAD_MESSAGE, str(error)) from None
