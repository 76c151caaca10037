"""Limits at their defaults and by their flags. Those of uploads and feeds are tested with these."""

import re
import subprocess
from pathlib import Path

import pytest

from rig.client import Client
from rig.server import BINARY, Room, Server

DEFAULTS = {
    "max-message-bytes": 64 * 1024,
    "max-json-depth": 32,
    "handshake-seconds": 10,
    "max-per-address": 256,
    "max-listeners": 20_000,
    "max-rooms": 1000,
    "max-queue": 10_000,
    "max-upload-mib": 1024,
    "max-feed-mib": 32,
    "max-episode-mib": 2048,
    "max-seeks": 100,
}


def test_each_limit_has_a_flag_a_default_and_a_line_in_the_docs():
    text = subprocess.run([BINARY, "--help"], capture_output=True, text=True, check=True).stdout
    flags = dict(re.findall(r"--([\w-]+) N .*default: (\d+)", text.partition("Limits:")[2]))
    assert {name: int(flags[name]) for name in DEFAULTS} == DEFAULTS
    docs = (Path(__file__).parents[2] / "docs/configuration.md").read_text()
    for name, default in flags.items():
        assert re.search(rf"`--{name}`.*\b{default}\b", docs), name


@pytest.mark.parametrize(
    ("flags", "size", "depth"),
    [((), 65_536, 32), (("--max-message-bytes", 2000, "--max-json-depth", 5), 2000, 5)],
)
def test_a_message_may_reach_its_size_and_depth_but_not_pass_them(
    workspace, music, flags, size, depth
):
    room = Room(Server(workspace, music, *flags))
    client = Client.joined(room, key=room.dj_key)

    def nested(levels):
        return '{"type":"pause","id":1,"x":' + "[" * (levels - 1) + "]" * (levels - 1) + "}"

    for text, status, code in [
        (nested(depth).ljust(size), 200, None),
        (nested(depth + 1), 400, "invalid_json"),
        (nested(depth).ljust(size + 1), 413, "too_large"),
    ]:
        assert room.server.request(f"{room.path}/intents", text.encode()).status == status
        client.socket.send(text)
        assert client.until("error" if code else "result").get("error", {}).get("code") == code


def test_an_address_gets_256_connections(room):
    clients = [Client(room, None) for _ in range(256)]
    assert room.server.refusal("/healthz") == (429, "too_many_connections")
    clients[0].send("hello", protocol=1, key=room.listen_key)
    assert clients[0].receive()["type"] == "welcome"


def test_a_queue_holds_10000(server, room):
    tracks = [server.tracks()[0]["id"]]
    for count in (2500, 2500, 2500, 2497):
        room.send("enqueue", tracks=tracks * count)
    intent = {"type": "enqueue", "tracks": tracks}
    assert server.refusal(f"{room.path}/intents", intent) == (409, "queue_full")


def test_seeks_past_their_rate_are_refused(workspace, music):
    room = Room(Server(workspace, music, "--max-seeks", 2))
    dj = Client.joined(room, key=room.dj_key)
    for index in range(3):
        dj.send("seek", position=index, id=index)
    assert dj.until("result", lambda result: result["id"] == 2)["error"]["code"] == "rate_limited"
