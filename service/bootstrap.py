"""Wires the service together. Nothing else builds these objects."""

from dataclasses import dataclass

from redis import Redis

from service.accounts.accounts import Accounts
from service.clock import Now, wall_clock
from service.config import DEFAULT_PUBLIC_URL, Settings, SetupError
from service.limits.buckets import Buckets
from service.limits.rates import Rates
from service.limits.streams import OpenStreams
from service.matches.actions import Actions
from service.matches.handler import CommandHandler
from service.matches.queries import Queries
from service.matches.quotas import MatchQuota
from service.matches.rematch import Rematches
from service.matches.snapshots import Snapshots
from service.monitoring.exposition import Exposition
from service.monitoring.meter import Meter
from service.notify.hub import Hub
from service.notify.match_streams import MatchStreams
from service.notify.my_streams import MyStreams
from service.notify.reminders import Reminders
from service.notify.tickets import Tickets
from service.notify.webhooks.addresses import AddressGuard, Network
from service.notify.webhooks.composer import Composer
from service.notify.webhooks.courier import Courier
from service.notify.webhooks.registry import Registry
from service.notify.webhooks.sender import Sender
from service.notify.webhooks.transport import Transport
from service.store.changes import Changes
from service.store.commit import Committer
from service.store.connection import connect, connect_plainly
from service.store.deliveries import Deliveries
from service.store.due import DueWork
from service.store.log import MatchLog
from service.store.notices import Feeds
from service.store.places import Places
from service.store.players import Players
from service.store.projections import Projections
from service.store.queues import Queues
from service.store.signing_keys import SigningKeys
from service.store.totals import Totals
from service.store.uptime import Uptime
from service.store.webhooks import Webhooks
from service.upkeep.erasure import Erasure
from service.upkeep.exports import Exports
from service.upkeep.keyring import Keyring


@dataclass(frozen=True, slots=True)
class Services:
    settings: Settings
    now: Now
    committer: Committer
    log: MatchLog
    players: Players
    due: DueWork
    queues: Queues
    snapshots: Snapshots
    handler: CommandHandler
    accounts: Accounts
    actions: Actions
    queries: Queries
    rematches: Rematches
    uptime: Uptime
    keyring: Keyring
    exports: Exports
    erasure: Erasure
    hub: Hub
    tickets: Tickets
    match_streams: MatchStreams
    my_streams: MyStreams
    reminders: Reminders
    registry: Registry
    sender: Sender
    courier: Courier
    rates: Rates
    open_streams: OpenStreams
    meter: Meter
    exposition: Exposition


def store_urls(settings: Settings) -> tuple[str, str]:
    """Of the store, and of the queues."""
    if settings.redis_url is None:
        raise SetupError("CONCHE_REDIS_URL is not set; set it, or run 'conche serve'.")
    return settings.redis_url, settings.queue_url or settings.redis_url


def bootstrap(settings: Settings, buckets: Buckets | None = None) -> Services:
    (url, queue_url), timeout_s = store_urls(settings), settings.store_timeout_ms / 1000
    replicas = settings.wait_for_replicas
    confirmed = connect(url, timeout_s, replicas) if replicas else None
    queue_store = connect_plainly(queue_url, timeout_s)
    return wire(
        settings, connect(url, timeout_s), queue_store, confirmed_store=confirmed, buckets=buckets
    )


def wire(
    settings: Settings,
    store: Redis,
    queue_store: Redis,
    now: Now = wall_clock,
    network: Network | None = None,
    confirmed_store: Redis | None = None,
    buckets: Buckets | None = None,
) -> Services:
    rates = Rates(buckets or Buckets(), settings, now)
    open_streams, totals = OpenStreams(settings.max_streams), Totals(queue_store)
    meter = Meter(totals, lambda: open_streams.count, now)
    committer = Committer(confirmed_store or store)
    log = MatchLog(store, committer)
    players = Players(store, committer)
    queues = Queues(queue_store)
    snapshots = Snapshots(log, settings.cached_matches)
    handler = CommandHandler(log, committer, snapshots, queues, now)
    quota = MatchQuota(Places(store), settings.max_active_matches, now)
    actions = Actions(handler, players, quota, now)
    projections = Projections(store)
    queries = Queries(snapshots, projections, players)
    keyring = Keyring(SigningKeys(store, committer), now)
    hub = Hub(Changes(store), Feeds(store))
    public_url = settings.public_url or DEFAULT_PUBLIC_URL
    due = DueWork(store)
    webhooks, deliveries = Webhooks(store, committer), Deliveries(store, committer)
    network = network or Network()
    guard = AddressGuard(network, settings.webhook_allow_private)
    composer, transport = Composer(snapshots, players, public_url), Transport(network, guard)
    sender = Sender(webhooks, deliveries, due, snapshots, composer, transport, meter, now)
    return Services(
        settings=settings,
        now=now,
        committer=committer,
        log=log,
        players=players,
        due=due,
        queues=queues,
        snapshots=snapshots,
        handler=handler,
        accounts=Accounts(players, committer, rates, settings.admin_token, now),
        actions=actions,
        rematches=Rematches(actions, handler, snapshots, players),
        uptime=Uptime(store),
        queries=queries,
        keyring=keyring,
        exports=Exports(queries, log, keyring),
        erasure=Erasure(players, webhooks, projections, snapshots, handler, now),
        hub=hub,
        tickets=Tickets(players, committer, now),
        match_streams=MatchStreams(hub, log, snapshots, queries, players, settings.cached_matches),
        my_streams=MyStreams(hub, projections, snapshots, players, public_url),
        reminders=Reminders(snapshots, committer, queues, now),
        registry=Registry(webhooks, deliveries, committer, queues, guard, public_url, now),
        sender=sender,
        courier=Courier(sender.attempt),
        rates=rates,
        open_streams=open_streams,
        meter=meter,
        exposition=Exposition(meter, totals, due, queues, now),
    )
