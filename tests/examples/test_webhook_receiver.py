import http.client
import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

from tests.launcher.whole_match import Table
from tests.processes import PATIENCE_SECONDS, eventually, running_serve

EXAMPLE = Path(__file__).parents[2] / "examples" / "webhook_receiver.py"
TOKEN = "operator-secret"


def test_the_example_prints_each_signed_notification_once_and_tidies_up(tmp_path):
    settings = {"CONCHE_WEBHOOK_ALLOW_PRIVATE": "1", "CONCHE_ADMIN_TOKEN": TOKEN}
    printed = tmp_path / "printed"

    def lines(count):
        found = printed.read_text().splitlines()
        return found if len(found) >= count else None

    with running_serve(tmp_path / "data", settings) as conche, printed.open("w") as out:
        command = [sys.executable, EXAMPLE, "--conche", conche.url]
        environment = {**os.environ, "CONCHE_TOKEN": TOKEN, "no_proxy": "127.0.0.1"}
        example = subprocess.Popen(command, stdout=out, env=environment)
        try:
            _, _, url, _, webhook = eventually(lambda: lines(2))[0].split()
            log = f"/v1/webhooks/{webhook}/deliveries"

            def latest():
                return conche.request("GET", log, token=TOKEN)[1]["items"][0]

            test = eventually(lambda: latest()["status"] == "delivered" and latest())
            conche.request("POST", f"{log}/{test['id']}/redeliver", {}, TOKEN)
            eventually(lambda: len(latest()["attempts"]) == 2)
            with closing(http.client.HTTPConnection(urlsplit(url).netloc)) as unsigned:
                unsigned.request("POST", "/", b"{}")
                assert unsigned.getresponse().status == 401
            page = f"{conche.url}/m/{Table(conche).match['id']}"
            eventually(lambda: lines(4))
        finally:
            example.terminate()
            status = example.wait(PATIENCE_SECONDS)

        assert sorted(lines(4)[1:]) == [
            f"match.started {page}",
            f"turn.started {page}",
            f"webhook.test {conche.url}/",
        ]
        assert (status, conche.request("GET", log, token=TOKEN)[0]) == (0, 404)
        assert conche.stderr == ""
