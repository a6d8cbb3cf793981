"""A node's features, each made with the few services that it needs. A new one is added here."""

from samedeal_server import rates
from samedeal_server.accounts.accounts import Accounts
from samedeal_server.accounts.guard import Guard
from samedeal_server.accounts.own_data import OwnData
from samedeal_server.accounts.passwords import Passwords
from samedeal_server.analysis.cache import Cache
from samedeal_server.analysis.requests import Analyses
from samedeal_server.api.spreadsheets import Spreadsheets
from samedeal_server.archiving.archiver import Archiver
from samedeal_server.archiving.eraser import Eraser
from samedeal_server.background import Background
from samedeal_server.daily.daily import Daily
from samedeal_server.deals.solver import Solver
from samedeal_server.deals.supply import Supply
from samedeal_server.events.audience import Audiences
from samedeal_server.events.director import Director
from samedeal_server.events.requests import EventChanges, EventLookups
from samedeal_server.events.scoring import counted_run
from samedeal_server.events.standings import EventReader
from samedeal_server.fair_play.keeper import SignalKeeper
from samedeal_server.fair_play.networks import Networks
from samedeal_server.feature import Feature
from samedeal_server.leaderboards import points
from samedeal_server.leaderboards.boards import Leaderboards
from samedeal_server.leaderboards.following import Following
from samedeal_server.matchmaking.house import House
from samedeal_server.matchmaking.queue import Queue
from samedeal_server.players.guests import Guests
from samedeal_server.players.presence import Presence
from samedeal_server.players.quotas import Quotas
from samedeal_server.profiles import statistics
from samedeal_server.profiles.profiles import Profiles, history_line
from samedeal_server.races.dealer import Dealer
from samedeal_server.races.offered_games import OfferedGames
from samedeal_server.races.records import Replays
from samedeal_server.races.replayer import Replayer
from samedeal_server.races.seats import Seats
from samedeal_server.races.settler import Settler
from samedeal_server.races.subscriber import Subscribers
from samedeal_server.races.voiding import VoidedRaces
from samedeal_server.rooms.rematches import Rematches
from samedeal_server.rooms.rooms import Rooms
from samedeal_server.rooms.watch import RoomWatching
from samedeal_server.solo.solo import Solo
from samedeal_server.storage.store import Store
from samedeal_server.watching.race_view import RaceViews
from samedeal_server.watching.watching import Watching

from .settings import Settings

CONTRIBUTIONS = [points.earned, history_line, statistics.counted, counted_run]


def make_features(
    settings: Settings,
    store: Store,
    background: Background,
    presence: Presence,
    solver: Solver,
    supply: Supply,
) -> list[Feature]:
    networks, lifted = Networks(store), settings.no_rate_limits
    quotas = Quotas(store, networks.of, lifted)
    wrong_codes = rates.AddressLimit(
        "wrong codes", None if lifted else rates.WRONG_CODES, store.now
    )
    passwords = Passwords(store.now, lifted)
    guard = Guard(store, passwords, quotas)
    games = OfferedGames(settings.games)
    dealer = Dealer(store, games, solver, supply, settings.countdown)

    replayer = Replayer()
    subscribers = Subscribers(store, replayer)
    race_views = RaceViews(store, background, subscribers, replayer)
    seats = Seats(subscribers)
    watching = Watching(store, race_views)
    house = None
    if settings.house_after is not None:
        house = House(settings.house_after, dealer, solver, replayer, background)
    queue = Queue(store, dealer, presence, seats, house)
    rooms = Rooms(store, dealer, background, wrong_codes)
    rematches = Rematches(store, dealer, background, seats)
    analyses = Cache(store)
    events = EventReader(store)
    audiences = Audiences(store, background, replayer, events)
    director = Director(
        store,
        dealer,
        background,
        events,
        keep_days=settings.days_in_redis,
        rest_s=2 * settings.countdown,
    )
    leaderboards = Leaderboards(store)
    presence.catch_up_steps += [
        queue.catch_up,
        rooms.catch_up_before_races,
        seats.catch_up,
        rooms.catch_up_after_races,
        rematches.catch_up,
        audiences.catch_up,
    ]
    return [
        games,
        presence,
        replayer,
        subscribers,
        race_views,
        seats,
        watching,
        queue,
        rooms,
        rematches,
        audiences,
        director,
        EventChanges(store, games, events, director, quotas, wrong_codes),
        EventLookups(store, events, audiences, watching, wrong_codes),
        Guests(store, presence, settings.invite_key, quotas, wrong_codes),
        Accounts(store, passwords, guard),
        OwnData(store, guard),
        Settler(store, background, settings.days_in_redis, CONTRIBUTIONS),
        VoidedRaces(),
        Replays(store),
        leaderboards,
        Following(store),
        Spreadsheets(store, leaderboards),
        RoomWatching(store, background, race_views, watching, wrong_codes),
        Daily(store, solver, dealer, seats, networks.of),
        Solo(store, solver, replayer, dealer, seats, analyses),
        Analyses(store, analyses, quotas),
        Profiles(store),
        SignalKeeper(store, settings.days_in_redis),
        Archiver(store, settings.keep_races_days),
        Eraser(store),
    ]
