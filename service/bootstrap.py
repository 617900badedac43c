"""Wires the service together. Nothing else builds these objects."""

from dataclasses import dataclass

from redis import Redis

from service.accounts.accounts import Accounts
from service.clock import Now, wall_clock
from service.config import DEFAULT_PUBLIC_URL, Settings, SetupError
from service.matches.actions import Actions
from service.matches.handler import CommandHandler
from service.matches.queries import Queries
from service.matches.rematch import Rematches
from service.matches.snapshots import Snapshots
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
from service.store.connection import connect
from service.store.deliveries import Deliveries
from service.store.due import DueWork
from service.store.log import MatchLog
from service.store.notices import Feeds
from service.store.players import Players
from service.store.projections import Projections
from service.store.queues import Queues
from service.store.signing_keys import SigningKeys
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


def store_urls(settings: Settings) -> tuple[str, str]:
    """Of the store, and of the queues."""
    if settings.redis_url is None:
        raise SetupError("CONCHE_REDIS_URL is not set; set it, or run 'conche serve'.")
    return settings.redis_url, settings.queue_url or settings.redis_url


def bootstrap(settings: Settings) -> Services:
    store, queues = (connect(url, settings.store_timeout_ms / 1000) for url in store_urls(settings))
    return wire(settings, store, queues)


def wire(
    settings: Settings,
    store: Redis,
    queue_store: Redis,
    now: Now = wall_clock,
    network: Network | None = None,
) -> Services:
    committer = Committer(store)
    log = MatchLog(store, committer)
    players = Players(store, committer)
    queues = Queues(queue_store)
    snapshots = Snapshots(log, settings.cached_matches)
    handler = CommandHandler(log, committer, snapshots, queues, now)
    actions = Actions(handler, players, now)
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
    sender = Sender(webhooks, deliveries, due, snapshots, composer, transport, now)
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
        accounts=Accounts(players, settings.admin_token, now),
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
    )
