from service.version import VERSION
from tests.processes import run_conche


def test_version_prints_the_version():
    ended = run_conche("--version")

    assert (ended.returncode, ended.stdout) == (0, f"conche {VERSION}\n")


def test_help_lists_the_commands():
    listed = run_conche("--help").stdout.partition("Commands:")[2]

    assert {"serve", "api", "worker"} <= {line.split()[0] for line in listed.strip().splitlines()}


def test_the_supervisor_never_loads_the_web_framework():
    imports = run_conche("serve", "--help", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr

    assert "service.launcher.roles" in imports
    assert "flask" not in imports
    assert "gevent" not in imports
