import shutil

import numpy as np
import pytest
import websocket

from rig.client import Client
from rig.probe import RATE, Locator, noise
from rig.server import Room, Server
from rig.workspace import wait_for


def test_the_samples_are_those_of_the_position_broadcast(room):
    client = Client(room, {"codecs": ["pcm"]})
    room.send("seek", position=12.5)
    room.send("play")
    message = client.until(
        "audio", lambda message: message["position"] > 13 and message["count"] > 4
    )
    samples = np.frombuffer(b"".join(message["packets"]), "<i2")[::2] / 32768
    assert Locator(noise(60, 1)).positions(samples)[0] == pytest.approx(
        message["position"], abs=0.5 / RATE
    )


def test_a_socket_must_start_with_a_hello_and_in_time(workspace, music):
    room = Room(Server(workspace, music, "--handshake-seconds", 1))
    eager, silent = Client(room, None), Client(room, None)
    eager.send("play")
    for client in (eager, silent):
        assert client.receive()["error"]["code"] == "hello_required"
        assert client.receive()["type"] == "close"


def test_a_foreign_origin_is_refused(room):
    with pytest.raises(websocket.WebSocketBadStatusException, match="403"):
        Client(room, origin="http://elsewhere.test")


def test_bad_messages_get_errors_and_the_socket_lives_on(room):
    client = Client(room, {"key": room.dj_key})
    for text, code in [
        ("{", "invalid_json"),
        ('{"type":"x"}', "unknown_type"),
    ]:
        client.socket.send(text)
        assert client.until("error")["error"]["code"] == code
    client.send("seek", position=-1, id="mine")
    assert client.until("result")["id"] == "mine"
    client.socket.send_frame(websocket.ABNF.create_frame('{"type":"time",' + " " * 5000, 1, fin=0))
    client.socket.send_frame(websocket.ABNF.create_frame('"sent":7}', 0))
    assert client.until("time")["sent"] == 7
    client.socket.send(" " * 65_537)
    assert client.until("error")["error"]["code"] == "too_large"
    assert client.receive() == {"type": "close", "code": 1009}


def test_listeners_who_stop_reading_cost_bounded_memory(server, room):
    room.send("play")
    stalled = [Client(room, {"codecs": ["pcm"]}) for _ in range(50)]
    healthy = Client(room, {"codecs": ["opus"]})
    healthy.until("audio", lambda message: message["position"] > 6)
    before = server.memory_bytes()
    # Each seek makes 1.4 MB for each of them.
    for position in (20, 10, 0):
        room.send("seek", position=position)
        healthy.until(
            "audio", lambda message, start=position: start + 6 < message["position"] < start + 8
        )
    assert server.memory_bytes() - before < len(stalled) * 200_000


def test_a_file_that_cannot_be_decoded_is_skipped_with_a_notice(workspace, music):
    folder = workspace.folder() / "music"
    shutil.copytree(music, folder)
    (folder / "fake.mp3").write_text("Not audio")
    server = Server(workspace, folder)
    wait_for(lambda: 'fake.mp3": it is not audio in a known format' in server.output(), "a warning")
    room = Room(server)
    (folder / "01.mp3").write_bytes(bytes(50_000))
    client = Client(room, {"codecs": ["opus"]})
    room.send("seek", position=29.5)
    room.send("play")
    assert (
        client.until("notice")["message"] == 'Skipped "Probe 1": it is not audio in a known format.'
    )
    assert client.until("audio", lambda message: message["entry"] == 3)
    assert room.state()["playing"]
