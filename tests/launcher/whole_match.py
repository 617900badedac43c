"""A client that plays through real processes, choosing from `legal`."""

import random

from tests.processes import eventually


class Table:
    """One person, in seat 0, against a bot."""

    def __init__(self, conche, level="medium"):
        self.conche = conche
        self._choices = random.Random(0)
        self._token = conche.request("POST", "/v1/players", {"name": "Ada"})[1]["token"]
        table = {
            "game": "chocolatiers",
            "seats": [{"kind": "me"}, {"kind": "bot", "level": level}],
            "options": {"first_seat": 0},
        }
        status, self.match = conche.request("POST", "/v1/matches", table, self._token)
        assert status == 201, self.match
        self._path = f"/v1/matches/{self.match['id']}"

    def entries(self):
        path = f"{self._path}/events?limit=1000"
        return self.conche.request("GET", path, token=self._token)[1]["entries"]

    def play_turn(self):
        """Send commands until the turn passes to the bot or the match ends."""
        while self.match["legal"]:
            command = self._choices.choice(self.match["legal"])
            body = {"expected_version": self.match["version"], "command": command}
            status, reply = self.conche.request("POST", f"{self._path}/commands", body, self._token)
            assert status == 200, reply
            self.match = reply["match"]

    def wait_for_the_bot(self):
        def look():
            status, match = self.conche.request("GET", self._path, token=self._token)
            return status == 200 and (match["legal"] or match["status"] != "active") and match

        self.match = eventually(look, "the bot to move")

    def play_to_the_end(self):
        while self.match["status"] == "active":
            self.play_turn()
            self.wait_for_the_bot()
        return self.match


def play_against_a_bot(conche):
    return Table(conche).play_to_the_end()
