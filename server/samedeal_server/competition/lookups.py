"""The requests that only read: leaderboards, profiles, the daily and the list of races."""

from typing import Any

from samedeal_protocol import messages as m
from samedeal_protocol.games import GAMES, Game
from samedeal_server.storage.state import Line, RaceState, StreakState
from samedeal_server.storage.store import Store

from . import merits, views
from .days import DAY_MS, date_of
from .dealer import DAILY_CLOCKS
from .ratings import Strength
from .refusals import Refusal, known_game

PAGE = 20
BOARDS = ("rating", "daily", "season", "fastest")


async def leaderboard(store: Store, ask: m.GetLeaderboard, asker: m.Player | None) -> m.Leaderboard:
    game, board = known_game(ask.game), ask.board
    if board not in BOARDS:
        raise Refusal(m.ErrorCode.BAD_MESSAGE, f"The boards are {', '.join(BOARDS)}.")
    name, date = board, None
    if board in ("daily", "season"):
        date = ask.date or date_of(await store.exact_now() // DAY_MS)
        name = f"daily:{date}"
        if board == "season":
            name, date = f"season:{date[:7]}", f"{date[:7]}-01"
    page = await store.page(
        game.id,
        bool(ask.bots),
        name,
        offset=ask.offset or 0,
        limit=ask.limit or PAGE,
        around=ask.around,
        player=asker.id if asker else None,
    )
    return m.Leaderboard(
        ref=ask.ref,
        game=game.id,
        board=board,
        total=page.total,
        entries=[_entry(game, board, line) for line in page.lines],
        offset=page.offset,
        bots=bool(ask.bots),
        date=date,
        own=_entry(game, board, page.own) if page.own else None,
    )


async def daily_info(store: Store, ask: m.GetDaily, asker: m.Player | None) -> m.DailyInfo:
    game, day = known_game(ask.game), await store.exact_now() // DAY_MS
    bot, player = (asker.bot, asker.id) if asker else (False, None)
    page = await store.page(game.id, bot, f"daily:{date_of(day)}", player=player)
    return m.DailyInfo(
        ref=ask.ref,
        game=game.id,
        date=date_of(day),
        closes_at=(day + 1) * DAY_MS,
        time_limit_s=DAILY_CLOCKS * game.time_limit_s,
        total=page.total,
        streak=_current(page.streak, day),
        race=page.attempt,
        own=_entry(game, "daily", page.own) if page.own else None,
    )


async def profile(store: Store, ask: m.GetProfile, asker: m.Player | None) -> m.Profile:
    player = asker.id if ask.player is None and asker else ask.player
    if player is None:
        raise Refusal(m.ErrorCode.HELLO_REQUIRED, "Name a `player`, or send `hello` for your own.")
    found = await store.profile(player, list(GAMES), ask.offset or 0, ask.limit or PAGE)
    return m.Profile(
        ref=ask.ref,
        player=found.player,
        created_at=found.created_at,
        ratings=[Strength.load(found.ratings.get(game)).shown(game) for game in GAMES],
        streaks=[
            m.Streak(
                game=game,
                current=_current(found.streaks[game], found.now // DAY_MS),
                best=found.streaks[game].best,
            )
            for game in GAMES
        ],
        total=found.total,
        races=found.races,
    )


async def replay(store: Store, ask: m.GetReplay, asker: m.Player | None) -> m.Replay:
    return m.Replay(ref=ask.ref, record=await store.record(ask.race))


async def live_races(store: Store, ask: m.ListRaces, asker: m.Player | None) -> m.Races:
    game = None if ask.game is None else known_game(ask.game).id
    live = await store.live_races(game, ask.limit or PAGE)
    races = [m.ListedRace(**views.header(race), scores=_scores(race)) for race in live.races]
    return m.Races(ref=ask.ref, total=live.total, races=races)


def _scores(race: RaceState) -> dict[str, int]:
    scores = {player: run.score for player, run in race.runs.items()}
    if race.ghost:
        passed = race.ghost.steps_by(race.now - race.starts_at)
        scores[race.ghost.player.id] = race.ghost.steps[passed - 1].score
    return scores


def _current(streak: StreakState, today: int) -> int:
    return streak.length if streak.day >= today - 1 else 0


def _entry(game: Game, board: str, line: Line) -> m.Entry:
    facts: dict[str, Any]
    if board == "rating":
        strength = Strength.load(line.rating)
        facts = {"races": strength.races, "provisional": strength.provisional}
        facts["rating"] = int(line.merit)
    elif board == "fastest":
        facts = {"score": game.cards, "time_ms": -int(line.merit)}
    else:
        facts = dict(zip(("score", "time_ms"), merits.unpack(line.merit), strict=True))
    return m.Entry(rank=line.rank, player=line.player, race=line.race, **facts)
