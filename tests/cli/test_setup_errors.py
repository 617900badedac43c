import socket

import pytest
import redis

from service.launcher.data_folder import DataFolder
from service.launcher.embedded_store import open_embedded_store
from tests.processes import run_conche, running_serve, running_store


def complaint(*arguments, **options):
    """The one line with which the command gives up."""
    ended = run_conche(*arguments, **options)
    assert ended.returncode > 0
    assert ended.stdout == ""
    (line,) = ended.stderr.splitlines()
    assert line.startswith("conche: ")
    return line


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        line = complaint("serve", "--port", port, "--data", tmp_path)

    assert f"Port {port} on 127.0.0.1 is in use" in line
    assert "--port" in line


def test_a_host_that_is_no_address_is_named(tmp_path):
    line = complaint("serve", "--host", "127..1", "--port", "0", "--data", tmp_path)

    assert "'127..1' is not an address of this machine; set --host" in line


def test_a_folder_that_another_conche_holds_is_refused_and_that_conche_carries_on(tmp_path):
    with running_serve(tmp_path) as first:
        line = complaint("serve", "--port", "0", "--data", tmp_path)

        assert f"in use by another Conche (process {first.pid})" in line
        assert "--data" in line
        assert DataFolder(tmp_path).socket.exists()
        assert first.request("GET", "/readyz")[0] == 200


@pytest.mark.parametrize("path", ["file", "file/beneath"])
def test_a_folder_that_cannot_be_written_is_named(tmp_path, path):
    (tmp_path / "file").touch()

    line = complaint("serve", "--port", "0", "--data", tmp_path / path)

    assert "cannot be written" in line
    assert f"{path}: " in line
    assert "--data" in line


def test_a_damaged_store_is_reported_and_left_as_it_is(tmp_path):
    with open_embedded_store(DataFolder(tmp_path)) as url:
        redis.Redis.from_url(url).set("flavor", "mint")
    (log,) = tmp_path.glob("store/appendonlydir/*.incr.aof")
    damaged = b"not a command\r\n" + log.read_bytes()
    log.write_bytes(damaged)

    line = complaint("serve", "--port", "0", "--data", tmp_path)

    assert "are damaged (Bad file format" in line
    assert "Bad file format" in line
    assert log.read_bytes() == damaged


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("CONCHE_BOT_WORKERS", "0"),
        ("CONCHE_API_PROCESSES", "many"),
        ("CONCHE_REDIS_URL", "http://:s3cr3t@127.0.0.1"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, name, value):
    line = complaint("serve", "--port", "0", "--data", tmp_path, env={name: value})

    assert name in line
    assert "s3cr3t" not in line


@pytest.mark.parametrize("role", [("api", "--port", "0"), ("worker",)])
def test_a_single_role_needs_a_store(role):
    assert "CONCHE_REDIS_URL is not set" in complaint(*role)


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("redis://127.0.0.1:{}/0", "refused the login"),
        ("redis://:s3cr3t-wrong@127.0.0.1:{}/0", "refused the login"),
        ("redis://:s3cr3t@127.0.0.1:{}/99", "has no such database"),
        ("redis://:s3cr3t@127.0.0.1:{}/0?flavor=mint", "has an option"),
    ],
)
def test_a_url_that_can_never_work_is_not_waited_for(url, cause):
    with running_store("--requirepass", "s3cr3t", tcp=True) as store:
        line = complaint("worker", env={"CONCHE_REDIS_URL": url.format(store.port)})

    assert cause in line
    assert "s3cr3t" not in line


def test_with_no_server_and_no_network_the_other_ways_to_get_a_store_are_named(tmp_path):
    # A port that is bound but not listening stands in for a proxy that is down.
    with socket.socket() as proxy:
        proxy.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{proxy.getsockname()[1]}"
        offline = {"https_proxy": address, "HTTPS_PROXY": address, "no_proxy": "", "NO_PROXY": ""}
        bare = dict.fromkeys(("PATH", "HOME", "XDG_CACHE_HOME"), str(tmp_path))

        line = complaint("serve", "--port", "0", "--data", tmp_path, env=offline | bare)

    assert "Valkey could not be fetched" in line
    assert "on PATH, or set CONCHE_REDIS_URL" in line


@pytest.mark.parametrize("arguments", [("serve", "--port", "70000"), ("serve", "--x"), ("bake",)])
def test_a_mistyped_command_points_to_the_help(arguments):
    line = complaint(*arguments)

    assert arguments[-1] in line
    assert "--help" in line
