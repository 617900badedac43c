#!/usr/bin/env python3
"""A bot of your own: it takes a seat through the public API, and waits for its turn on the stream.

    python examples/bot.py                          # plays a new match against Conche's easy bot
    python examples/bot.py --join ID --invite CODE  # takes a free seat in someone's match

It knows no game's rules and needs only the standard library. To make it clever, change `choose`.
"""

import argparse
import json
import os
import random
import sys
import time
import uuid
from collections.abc import Iterator
from http.client import HTTPException, HTTPResponse
from urllib.error import HTTPError
from urllib.request import Request, urlopen

PATIENCE_SECONDS = 60
"""How long a connection may be silent, and the server out of reach."""


def choose(match: dict) -> dict:
    """`state` is all that this seat may see, and each of `legal` can be posted as it stands."""
    return random.choice(match["legal"])


class RefusedError(Exception):
    def __init__(self, answer: HTTPError) -> None:
        try:
            problem = json.load(answer)
        except ValueError:
            problem = {}
        super().__init__(problem.get("detail", answer))
        self.status = answer.code


class Conche:
    def __init__(self, url: str, token: str | None) -> None:
        self.url = url.rstrip("/") + "/v1"
        self.token = token

    def call(self, path: str, body: dict | None = None) -> dict:
        # Every try carries the same key, so a move whose answer was lost is not made twice.
        headers = {"Idempotency-Key": str(uuid.uuid4())} if self.token and body is not None else {}
        return self._insist(lambda: json.load(self._open(path, body, headers)))

    def follow(self, match: dict) -> Iterator[dict]:
        """The match after each entry from here on. A broken stream resumes where it broke."""
        path, version = f"/matches/{match['id']}/stream", match["version"]
        while True:
            headers = {"Last-Event-ID": str(version)}
            with self._insist(self._open, path, None, headers) as stream:
                try:
                    for line in stream:
                        if line.startswith(b"data:") and line.endswith(b"\n"):
                            match = json.loads(line[5:])["match"]
                            version = match["version"]
                            yield match
                except (OSError, HTTPException):
                    pass
            time.sleep(1)

    def _open(self, path: str, body: dict | None, headers: dict) -> HTTPResponse:
        headers = {**headers, "Content-Type": "application/json"}
        if self.token:
            headers["Authorization"] = f"Bearer {self.token}"
        data = None if body is None else json.dumps(body).encode()
        return urlopen(Request(self.url + path, data, headers), timeout=PATIENCE_SECONDS)

    def _insist(self, attempt, *arguments):
        give_up_at = time.monotonic() + PATIENCE_SECONDS
        while True:
            try:
                return attempt(*arguments)
            except HTTPError as error:
                fault, pause = error, int(error.headers.get("Retry-After", 1))
                if (error.code != 429 and error.code < 500) or pause >= PATIENCE_SECONDS:
                    raise RefusedError(error) from None
            except (OSError, HTTPException) as error:
                fault, pause = error, 1
            if time.monotonic() > give_up_at:
                sys.exit(f"Giving up on {self.url}: {fault}")
            print(f"Trying {self.url} again: {fault}", file=sys.stderr)
            time.sleep(pause)


def take_a_seat(conche: Conche, given: argparse.Namespace) -> dict:
    if not conche.token:
        conche.token = conche.call("/players", {"name": given.name})["token"]
    if not given.join:
        seats = [{"kind": "me"}, {"kind": "bot", "level": given.against}]
        return conche.call("/matches", {"game": given.game, "seats": seats})
    code = {"invite_code": given.invite} if given.invite else {}
    return conche.call(f"/matches/{given.join}/seats", code)


def play(conche: Conche, match: dict) -> dict:
    news = conche.follow(match)
    while match["status"] in ("open", "active"):
        if match["legal"]:
            move = {"expected_version": match["version"], "command": choose(match)}
            try:
                conche.call(f"/matches/{match['id']}/commands", move)
            except RefusedError as refusal:
                # Something happened first, such as a resignation. The stream will bring it.
                if refusal.status != 409:
                    raise
        match = next(news)
    return match


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__.splitlines()[0],
        epilog="It signs up as a new player, unless CONCHE_TOKEN holds a token.",
    )
    parser.add_argument("--url", default=os.environ.get("CONCHE_URL", "http://127.0.0.1:8000"))
    parser.add_argument("--name", default="Example bot")
    parser.add_argument("--game", default="chocolatiers", help="for a new match")
    parser.add_argument("--against", default="easy", help="the rival's level, for a new match")
    parser.add_argument("--join", metavar="ID", help="a match with a free seat")
    parser.add_argument("--invite", metavar="CODE", help="if that match is private")
    given = parser.parse_args()
    conche = Conche(given.url, os.environ.get("CONCHE_TOKEN"))
    try:
        match = take_a_seat(conche, given)
        print(f"Playing seat {match['you']} of {match['id']}", flush=True)
        match = play(conche, match)
    except RefusedError as refusal:
        sys.exit(f"Refused: {refusal}")
    except KeyboardInterrupt:
        sys.exit(130)
    if result := match["result"]:
        print(f"Finished in place {result['ranks'][match['you']]}. Scores: {result['scores']}")
    else:
        print("The match was called off.")


if __name__ == "__main__":
    main()
