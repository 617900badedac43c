"""Conche works when installed outside the checkout.

Slow, and it needs a package index, so `make test` does not collect it: run `make check-package`.
"""

import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from tests.launcher.whole_match import play_against_a_bot
from tests.processes import running

CHECKOUT = Path(__file__).resolve().parents[2]
PACKAGES = ("domain", "service", "workers")


def run(*command, cwd):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.fixture
def source(tmp_path):
    """The working tree without what git ignores: a stale build could hide a missing file."""
    listed = run("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=CHECKOUT)
    for name in filter(None, listed.split("\0")):
        if (CHECKOUT / name).is_file():
            (tmp_path / "source" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, tmp_path / "source" / name, follow_symlinks=False)
    return tmp_path / "source"


def wheel_by_way_of_the_sdist(source):
    run(sys.executable, "-m", "build", cwd=source)
    return next(source.glob("dist/*.whl"))


def git_url(source):
    author = ("-c", "user.name=Conche", "-c", "user.email=conche@example.invalid")
    run("git", "init", "--quiet", cwd=source)
    run("git", "add", "--all", cwd=source)
    run("git", *author, "commit", "--no-gpg-sign", "--message", "Snapshot", cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [wheel_by_way_of_the_sdist, git_url])
def test_an_installed_conche_has_every_file_and_plays_a_match(tmp_path, source, package):
    expected = {
        path.relative_to(source): path.read_bytes()
        for name in PACKAGES
        for path in (source / name).rglob("*")
        if path.is_file()
    }
    home = tmp_path / "venv"
    venv.create(home)
    pip = (sys.executable, "-m", "pip", "--python", home / "bin" / "python")
    constraint = ("--constraint", CHECKOUT / "constraints.txt")
    run(*pip, "install", "--no-compile", *constraint, package(source), cwd=tmp_path)
    shutil.rmtree(source)

    (installed,) = home.glob("lib/*/site-packages")
    assert [name for name in expected if not (installed / name).is_file()] == []
    assert [name for name in expected if (installed / name).read_bytes() != expected[name]] == []

    options = {"program": [home / "bin" / "conche"], "cwd": tmp_path, "env": {"PYTHONPATH": ""}}
    with running("serve", "--port", "0", "--data", "data", **options) as conche:
        spec = (CHECKOUT / "openapi.yaml").read_bytes()
        assert conche.request("GET", "/openapi.yaml") == (200, spec)
        assert conche.request("GET", "/docs")[0] == 200
        assert conche.request("GET", "/")[0] == 200
        assert play_against_a_bot(conche)["status"] == "finished"
