import random

import fakeredis
import pytest

from service.matches import actions
from service.store.connection import connect
from tests.processes import running_store

pytest.register_assert_rewrite("tests.contract", "tests.harness")

from tests.harness import Conche  # noqa: E402


@pytest.fixture(autouse=True)
def same_luck(request, monkeypatch):
    """In this process, a test gets the same deals and the same random moves on every run."""
    random.seed(request.node.name)
    seeds = random.Random(request.node.name)
    monkeypatch.setattr(actions, "new_seed", lambda: seeds.randbytes(32))


@pytest.fixture(scope="session")
def real_store():
    with running_store("--appendfsync", "no") as store:
        yield store


@pytest.fixture
def real_redis(real_store):
    redis = connect(real_store.url, 60)
    redis.flushall()
    yield redis
    redis.close()


@pytest.fixture
def fake_redis():
    return fakeredis.FakeRedis(server=fakeredis.FakeServer(), protocol=2)


@pytest.fixture
def conche(fake_redis):
    return Conche(fake_redis)


@pytest.fixture(params=["fake_redis", "real_redis"])
def on_each_store(request):
    """The service on fakeredis, and again on the real server."""
    return Conche(request.getfixturevalue(request.param))
