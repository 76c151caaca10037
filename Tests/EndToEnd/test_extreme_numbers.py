"""No number that a client sends can harm the server."""

import json
from pathlib import Path

from rig.client import Client
from rig.crowd import playing_room
from rig.server import Room
from rig.witness import SPARE_BYTES, frame, unharmed

DESCRIPTION = json.loads((Path(__file__).parents[2] / "Public/openapi.json").read_text())
EDGES = [2**bits + step for bits in (7, 8, 15, 16, 31, 32, 53, 63, 64, 127) for step in (-1, 0, 1)]
EDGES += ["65504", "3.4028235e38", "1.7976931348623157e308", "1e309", "1e99999", "9" * 400]
EDGES += ["0", "0.0", "5e-324", "2.2250738585072014e-308", "1e-45", "1e-99999", "9223372036.854776"]
NUMBERS = [f"{sign}{edge}" for edge in EDGES for sign in ("", "-")] + ["NaN", "Infinity"]


def messages_with_a_hole(room):
    """Each field of each message, with @ for its value and the other fields well formed."""
    usual = {"entry": 1, "member": 1, "request": 1, "choice": 0, "sound": "identify", "role": "dj"}
    usual |= {
        "tracks": [],
        "text": "a",
        "name": "a",
        "emoji": "🔥",
        "episode": "ep-a",
        "track": "a",
    }
    shapes = [{"type": "time", "sent": 1}, {"type": "report", "roundTrip": 0, "outputLatency": 0}]
    for intent in DESCRIPTION["components"]["schemas"]["Intent"]["oneOf"]:
        fields = intent["properties"]
        needed = {name: usual.get(name, "all") for name in intent["required"][1:]}
        base = {"type": fields["type"]["const"], **needed}
        yield from (base | {name: "@"} for name in fields.keys() - {"type"})
    yield from (shape | {name: "@"} for shape in shapes for name in shape)
    yield from [{"type": "play", "id": "@"}, {"type": "spectate", "spectator": "@"}]
    resume = {"clock": Client(room).until("welcome")["clock"], "epoch": 2, "from": 1}
    hello = {"type": "hello", "protocol": 1, "key": room.listen_key, "codecs": ["opus"]}
    for name in resume:
        yield from (
            hello | {"type": kind, "resume": resume | {name: "@"}} for kind in ("hello", "listen")
        )
    yield from (hello | {"settings": {name: "@"}} for name in ("delay", "volume", "channel"))
    yield from (hello | {name: "@"} for name in hello)


def test_numbers_at_every_extreme_in_every_field(workspace):
    room = playing_room(workspace)
    server, other = room.server, Room(room.server)
    other.send("setOptions", requests=True, skipVotes=True)
    other.send("play")
    track, count = server.tracks()[0]["id"], 0
    with unharmed(room, spare_bytes=2 * SPARE_BYTES):
        for shape in messages_with_a_hole(other):
            texts = [json.dumps(shape).replace('"@"', number) for number in NUMBERS]
            # A new member for each few, so that the throttle refuses none unread.
            step = 1 if shape["type"] == "hello" else 9
            for first in range(0, len(texts), step):
                client = Client(other, None if step == 1 else {"key": server.token})
                client.socket.sock.sendall(
                    b"".join(frame(text.encode()) for text in texts[first:][:step])
                )
                if step == 1:
                    assert client.receive()["type"] in ("welcome", "error")
                else:
                    client.send("time", sent=0.25)
                    client.until("time", lambda reply: reply["sent"] == 0.25)
                client.socket.shutdown()
            count += len(texts)
        paths = [f"{other.path}/chat", other.path, "/api/tracks", f"/api/tracks/{track}/waveform"]
        paths += [f"/api/tracks/{track}/cover", f"/api/tracks/{track}/clip"]
        names = ["offset limit after before", "offset limit", "offset limit", "from to points"]
        for path, words in zip(paths, [*names, "size chapter", "from length"], strict=True):
            for query in (f"{name}={number}" for name in words.split() for number in NUMBERS):
                assert server.request(f"{path}?{query}").status in (200, 400, 404, 409)
        for number in NUMBERS:
            assert server.request(f"/api/speakers/{number}", {"room": None}).status == 404
        server.call(other.path, method="DELETE")
    assert count > 5000
