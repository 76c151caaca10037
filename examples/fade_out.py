#!/usr/bin/env python3
"""Fades a room out, pauses it, and puts its volume back for next time.

examples/fade_out.py HOST_LINK [SECONDS]
"""

import json
import sys
import time
from typing import Any
from urllib.error import HTTPError
from urllib.parse import unquote, urljoin, urlsplit
from urllib.request import Request, urlopen

STEPS_PER_SECOND = 2


def call(link: str, route: str = "", body: dict[str, Any] | None = None) -> Any:
    """A link is SERVER/r/ROOM#KEY, and the room's routes are under SERVER/api/rooms/ROOM."""
    path, key = urlsplit(link).path, urlsplit(link).fragment
    url = urljoin(link, f"../api/rooms/{path.rpartition('/')[2]}{route}")
    data = json.dumps(body).encode() if body else None
    try:
        with urlopen(Request(url, data, {"Authorization": f"Bearer {unquote(key)}"})) as response:
            return json.load(response)
    except HTTPError as refusal:
        sys.exit(json.load(refusal)["error"]["message"])


def fade_out(link: str, seconds: float) -> None:
    volume = call(link)["options"]["volume"]
    steps = max(round(seconds * STEPS_PER_SECOND), 1)
    try:
        for left in reversed(range(steps)):
            call(link, "/intents", {"type": "setOptions", "volume": volume * left / steps})
            time.sleep(1 / STEPS_PER_SECOND)
        call(link, "/intents", {"type": "pause"})
        # A pause is heard a moment after it is accepted.
        time.sleep(1)
    finally:
        call(link, "/intents", {"type": "setOptions", "volume": volume})


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    fade_out(sys.argv[1], float(sys.argv[2]) if len(sys.argv) == 3 else 10)
