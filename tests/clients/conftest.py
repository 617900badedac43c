import pytest

from tests.processes import running_serve


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with running_serve(tmp_path_factory.mktemp("data")) as conche:
        yield conche
