import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.processes import PATIENCE_SECONDS, running_serve

BOT = Path(__file__).parents[2] / "examples" / "bot.py"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running_serve(tmp_path_factory.mktemp("data"), {"CONCHE_BOT_THINK_MS": "5"}) as conche:
        yield conche


def run_bot(server, *arguments, token=""):
    # Without site-packages, to show that it needs only the standard library.
    command = [sys.executable, "-S", BOT, "--url", server.url, *arguments]
    environment = {**os.environ, "CONCHE_TOKEN": token, "no_proxy": "*"}
    return subprocess.run(
        command, capture_output=True, text=True, env=environment, timeout=3 * PATIENCE_SECONDS
    )


def test_the_example_plays_a_whole_match_against_hard(server):
    ended = run_bot(server, "--game", "chocolate_bars", "--against", "hard")

    assert (ended.returncode, ended.stderr) == (0, "")
    assert "Finished in place 2" in ended.stdout
    assert server.stderr == ""


def test_the_example_takes_a_free_seat_at_a_private_table(server):
    token = server.request("POST", "/v1/players", {"name": "Ada"})[1]["token"]
    table = {
        "game": "chocolate_bars",
        "seats": [{"kind": "bot", "level": "easy"}, {"kind": "open"}],
    }
    match = server.request("POST", "/v1/matches", table, token)[1]

    refused = run_bot(server, "--join", match["id"])
    ended = run_bot(server, "--join", match["id"], f"--invite={match['invite_code']}")

    assert refused.stderr.startswith("Refused: There is no such match")
    assert ended.stdout.startswith(f"Playing seat 1 of {match['id']}\nFinished in place")
