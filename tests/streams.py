"""Reading server-sent events, from the in-process service or from a real one."""

import http.client
import json
from contextlib import closing, contextmanager

from tests.contract import assert_fits
from tests.processes import PATIENCE_SECONDS


class Stream:
    """Each event is checked against openapi.yaml."""

    def __init__(self, lines, schema):
        self._lines = lines
        self._schema = schema
        self.last_id = None
        assert self.block() == {"retry": "1000"}

    def block(self):
        """The next event's fields, in which a comment has the name "". None at the end."""
        fields = {}
        for line in self._lines:
            if line == b"\n":
                return fields
            name, _, value = line.decode().rstrip("\n").partition(": ")
            fields[name] = value
        return None

    def next(self):
        """The next event's data. None at the end."""
        for _ in range(PATIENCE_SECONDS // 15):
            fields = self.block()
            if fields is None:
                return None
            if "data" in fields:
                data = json.loads(fields["data"])
                assert_fits(self._schema, data)
                self.last_id = fields["id"]
                return data
        raise AssertionError("The stream sends nothing but heartbeats.")

    def rest(self):
        return list(iter(self.next, None))

    def up_to(self, version):
        moves = [self.next()]
        while moves[-1]["entry"]["version"] < version:
            moves.append(self.next())
        return moves


def _schema_of(path):
    return "Notification" if path.startswith("/v1/me/") else "Move"


def stream_of(match, query=""):
    return f"/v1/matches/{match['id']}/stream{query}"


def versions(moves):
    return [move["entry"]["version"] for move in moves]


@contextmanager
def following(client, path, **more):
    with closing(client.send("GET", path, **more)) as response:
        assert response.status_code == 200, response.text
        lines = (line for chunk in response.response for line in chunk.splitlines(keepends=True))
        yield Stream(lines, _schema_of(path))


@contextmanager
def following_process(process, path, token=None, headers=None):
    headers = {**({"Authorization": f"Bearer {token}"} if token else {}), **(headers or {})}
    connection = http.client.HTTPConnection("127.0.0.1", process.port, timeout=PATIENCE_SECONDS)
    with closing(connection):
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        assert response.status == 200, response.read()
        yield Stream(iter(response.readline, b""), _schema_of(path))
