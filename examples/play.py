#!/usr/bin/env python3
"""Play any Conche game in a terminal. It knows no rules: it offers what `legal` lists.

python3 examples/play.py                          you against a bot
python3 examples/play.py --rivals open easy       a friend and a bot; prints how to join
python3 examples/play.py --join ID --code CODE    take a seat at that table
"""

import argparse
import http.client
import json
import random
import sys
import time
import urllib.error
import urllib.request
import uuid
from collections.abc import Iterator
from typing import Any

Json = dict[str, Any]
ATTEMPTS = 30


class Refused(Exception):
    def __init__(self, problem: Json) -> None:
        super().__init__(problem["detail"])
        self.code = problem["code"]


class Server:
    def __init__(self, url: str, token: str | None) -> None:
        self.url = url.rstrip("/")
        self.token = token

    def call(self, path: str, body: Json | None = None) -> Any:
        """A GET, or a POST if there is a body. One key covers all tries, so it happens once."""
        headers = {"Content-Type": "application/json", "Idempotency-Key": str(uuid.uuid4())}
        if self.token:
            headers["Authorization"] = f"Bearer {self.token}"
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(f"{self.url}/v1{path}", data, headers)
        for attempt in range(ATTEMPTS):
            try:
                with urllib.request.urlopen(request, timeout=40) as response:
                    return json.load(response)
            except urllib.error.HTTPError as error:
                # Of the limits, only the rate limit passes in a moment.
                brief = error.code == 429 and error.headers["Retry-After"] == "1"
                if not brief and error.code not in (502, 503, 504):
                    raise Refused(json.load(error)) from None
            except (OSError, http.client.HTTPException):
                if not self.token:
                    break
            if not attempt:
                say("The server is not answering. Trying again...")
            time.sleep(1)
        sys.exit(f"Cannot reach Conche at {self.url}. Start it with `make serve`, or pass --url.")


def say(text: str = "") -> None:
    """Other people's names pass through here, so control codes do not."""
    print("".join(c if c.isprintable() or c == "\n" else "?" for c in text), flush=True)


def inline(value: Any) -> str:
    if isinstance(value, dict):
        return "(" + ", ".join(f"{k} {inline(v)}" for k, v in value.items()) + ")"
    if isinstance(value, list):
        return " ".join(map(inline, value)) or "-"
    return "?" if value is None else str(value)


def outline(value: Json, indent: str = "") -> Iterator[str]:
    for name, part in value.items():
        if name == "type" or part is None:
            continue
        if isinstance(part, list) and part and isinstance(part[0], dict):
            for number, item in enumerate(part):
                if indent or len(inline(item)) < 90:
                    yield f"{indent}{name} {number}: {inline(item)[1:-1]}"
                else:
                    yield f"{name} {number}:"
                    yield from outline(item, "    ")
        else:
            yield f"{indent}{name}: {inline(part)}"


def ask(subject: str, choices: list[str]) -> int:
    for number, choice in enumerate(choices, 1):
        say(f"  {number}. {choice}")
    while (answer := input(f"{subject}? ").strip()) not in map(str, range(1, len(choices) + 1)):
        say(f"Type a number from 1 to {len(choices)}, or press Ctrl-C to stop.")
    return int(answer) - 1


def choose(legal: list[Json]) -> Json:
    """Narrows the commands one field at a time, so that no menu is long."""
    field = "type"
    while True:
        values = list(dict.fromkeys(inline(command.get(field)) for command in legal))
        if len(values) > 1 or field == "type":
            shown = [value.partition(".")[2] for value in values] if field == "type" else values
            picked = values[ask("Command" if field == "type" else field.capitalize(), shown)]
            legal = [command for command in legal if inline(command.get(field)) == picked]
        if len(legal) == 1:
            return legal[0]
        field = next(name for name in legal[0] if any(c[name] != legal[0][name] for c in legal))


def sit_down(server: Server, arguments: argparse.Namespace) -> Any:
    if arguments.resume:
        return server.call(f"/matches/{arguments.resume}")
    if arguments.join:
        return server.call(f"/matches/{arguments.join}/seats", {"invite_code": arguments.code})
    rivals = [
        {"kind": "open"} if rival == "open" else {"kind": "bot", "level": rival}
        for rival in arguments.rivals
    ]
    match = server.call("/matches", {"game": arguments.game, "seats": [{"kind": "me"}, *rivals]})
    if match["invite_code"]:
        say(f"Friends join with: --join {match['id']} --code {match['invite_code']}")
    return match


def play(server: Server, match: Json, automatic: bool) -> None:
    path, seen = f"/matches/{match['id']}", 0
    while True:
        for entry in server.call(f"{path}/events?after={seen}&wait=30")["entries"]:
            say(" ".join(event["text"] for event in entry["events"]))
            seen = entry["version"]
        match = server.call(path)
        if seen < match["version"]:
            continue
        if match["status"] in ("finished", "aborted"):
            break
        if match["legal"]:
            say("\n" + "\n".join(outline(match["state"])) + f"\n\nYou are seat {match['you']}.")
            command = random.choice(match["legal"]) if automatic else choose(match["legal"])
            try:
                server.call(f"{path}/commands", {"expected_version": seen, "command": command})
            except Refused as refusal:
                # Such as a rival's resignation while you thought: look again.
                if refusal.code != "stale_version":
                    raise
    if result := match["result"]:
        say(f"\nFinal scores, by seat: {inline(result['scores'])}")
        say(f"Ranks, by seat: {inline(result['ranks'])}. You were seat {match['you']}.")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--url", default="http://127.0.0.1:8000")
    parser.add_argument("--name", default="Player")
    parser.add_argument("--token", help="play as an existing player")
    parser.add_argument("--game", default="chocolatiers", help="an id from /v1/games")
    parser.add_argument("--rivals", nargs="+", default=["medium"], help="a bot's level, or open")
    parser.add_argument("--join", metavar="ID", help="take a seat in this match")
    parser.add_argument("--code", help="its invite code, if it is private")
    parser.add_argument("--resume", metavar="ID", help="go on with this match; needs --token")
    parser.add_argument("--auto", action="store_true", help="choose at random, without asking")
    arguments = parser.parse_args()

    server, match = Server(arguments.url, arguments.token), None
    try:
        if not server.token:
            server.token = server.call("/players", {"name": arguments.name})["token"]
        match = sit_down(server, arguments)
        play(server, match, arguments.auto)
    except Refused as refusal:
        say(str(refusal))
        sys.exit(1)
    except (EOFError, KeyboardInterrupt):
        if match:
            say(f"\nTo go on later: --resume {match['id']} --token {server.token}")


if __name__ == "__main__":
    main()
