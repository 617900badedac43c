"""A real cluster on loopback: three primaries, each with a replica."""

from contextlib import ExitStack, contextmanager, suppress

from redis import Redis, RedisError

from tests.processes import eventually, free_port, running_store

_SLOTS = 16384
_OPTIONS = {
    "cluster-enabled": "yes",
    "cluster-node-timeout": "2000",
    "repl-diskless-sync-delay": "0",
    # Or a replica that has had nothing from its primary would never take its place.
    "repl-ping-replica-period": "1",
}


class Cluster:
    def __init__(self, nodes):
        self.nodes = nodes
        self.url = "redis://" + ",".join(f"127.0.0.1:{node.port}" for node in nodes)

    def primaries(self):
        return [node for node in self.nodes if info(node, "replication").get("role") == "master"]

    def replica_of(self, primary):
        found = [n for n in self.nodes if info(n, "replication").get("master_port") == primary.port]
        return found[0] if found else None

    def is_whole(self):
        """Every node sees every slot served, and every replica has caught up."""
        views = [info(node, "replication") for node in self.nodes]
        linked = [view for view in views if view.get("master_link_status") == "up"]
        return len(linked) == len(self.nodes) - 3 and all(map(self._sees_all, self.nodes))

    def _sees_all(self, node):
        with suppress(RedisError):
            members = ask(node, "CLUSTER", "SLOTS")
            sound = b"cluster_state:ok" in ask(node, "CLUSTER", "INFO")
            return sound and sum(len(owners) - 2 for owners in members) == len(self.nodes)
        return False


def ask(node, *command):
    with Redis.from_url(node.url, socket_timeout=10, protocol=2) as client:
        return client.execute_command(*command)


def info(node, section):
    with suppress(RedisError):
        return ask(node, "INFO", section)
    return {}


@contextmanager
def running_cluster(replicas=True):
    options = [word for name, value in _OPTIONS.items() for word in (f"--{name}", value)]
    with ExitStack() as stack:
        buses, nodes = [], []
        for _ in range(6 if replicas else 3):
            buses.append(free_port())
            node = running_store(*options, "--cluster-port", str(buses[-1]), tcp=True)
            nodes.append(stack.enter_context(node))
        for number, node in enumerate(nodes[:3]):
            first, end = (round(_SLOTS * n / 3) for n in (number, number + 1))
            ask(node, "CLUSTER", "ADDSLOTSRANGE", first, end - 1)
            ask(node, "CLUSTER", "SET-CONFIG-EPOCH", number + 1)
        for at, node in enumerate(nodes):
            for other, bus in zip(nodes[:at], buses, strict=False):
                ask(node, "CLUSTER", "MEET", "127.0.0.1", other.port, bus)
        for primary, replica in zip(nodes, nodes[3:], strict=False):
            _follow(replica, ask(primary, "CLUSTER", "MYID"))
        cluster = Cluster(nodes)
        eventually(cluster.is_whole, "the cluster to form")
        yield cluster


def _follow(replica, primary_id):
    eventually(lambda: primary_id in ask(replica, "CLUSTER", "NODES"), "the nodes to meet")
    ask(replica, "CLUSTER", "REPLICATE", primary_id)
