import shutil
import time
from itertools import pairwise

import numpy as np
import pytest
import websocket

from rig.client import Client
from rig.probe import RATE, Locator, noise
from rig.server import Room, Server
from rig.workspace import wait_for


def of_type(kind, messages):
    return [message for message in messages if message["type"] == kind]


@pytest.mark.parametrize("codec", ["opus", "pcm"])
def test_a_hello_alone_brings_unbroken_audio_well_ahead(room, codec):
    client = Client(room, {"codecs": [codec], "name": "Ada"})
    assert client.receive()["codec"] == codec
    assert client.receive()["type"] == "state"
    offset = client.clock_offset()
    room.send("play")
    audio = [client.until("audio")]
    while audio[-1]["position"] < 9:
        audio.append(client.until("audio"))
    assert [message["flags"] for message in audio] == [1] + [0] * (len(audio) - 1)
    assert all(before["end"] == pytest.approx(after["start"]) for before, after in pairwise(audio))
    assert audio[0]["position"] == 0 and audio[0]["count"] <= 10
    assert audio[-1]["end"] - (time.monotonic() + offset) > 6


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


def test_a_member_without_audio_gets_a_position_every_second(room):
    room.send("play")
    client = Client(room)
    positions = [client.until("position") for _ in range(3)]
    for before, after in pairwise(positions):
        assert after["at"] - before["at"] == pytest.approx(1, abs=0.5)
        assert after["position"] - before["position"] == pytest.approx(after["at"] - before["at"])
    assert not of_type("audio", client.collect(0))


@pytest.mark.parametrize(
    ("hello", "code"),
    [
        ({"key": None}, "unauthorized"),
        ({"key": "guess"}, "unauthorized"),
        ({"protocol": 2}, "unsupported_protocol"),
    ],
)
def test_no_key_no_audio_and_no_state(room, hello, code):
    room.send("play")
    client = Client(room, {"codecs": ["pcm"]} | hello)
    assert client.receive()["error"]["code"] == code
    assert client.receive() == {"type": "close", "code": 1008}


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


def test_a_listener_controls_nothing(room):
    client = Client(room)
    client.send("play", id=1)
    assert client.until("result")["error"]["code"] == "forbidden"
    assert not room.state()["playing"]


def test_a_token_keeps_name_and_role(server, room):
    welcome = Client(room, {"key": room.dj_key, "name": " Ada\x1b "}).until("welcome")
    assert (welcome["member"]["name"], welcome["member"]["role"]) == ("Ada", "dj")
    again = Client(room, {"key": None, "token": welcome["token"]})
    assert again.until("welcome")["member"] == welcome["member"]
    assert again.until("members")["count"] == 1
    elsewhere = Client(Room(server), {"token": welcome["token"]}).until("welcome")["member"]
    assert elsewhere == welcome["member"] | {"role": "listener", "link": "listener"}
    assert Client(room).until("welcome")["member"]["name"] not in ("", "Ada")


def test_a_storm_of_seeks_is_coalesced_and_every_id_answered(room):
    room.send("play")
    before = room.settled_state()["splice"]["epoch"]
    client = Client(room, {"key": room.dj_key})
    for index in range(90):
        client.send("seek", position=index / 10, id=index)
    outcomes = {(result := client.until("result"))["id"]: result["outcome"] for _ in range(90)}
    assert outcomes[89] == "applied" and set(outcomes.values()) == {"applied", "superseded"}
    state = room.state()
    assert state["timeline"][-1]["position"] == 8.9
    assert state["splice"]["epoch"] - before < 15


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


def test_a_reconnect_resumes_where_its_audio_ends(room):
    room.send("play")
    first = Client(room, {"codecs": ["opus"]})
    clock = first.until("welcome")["clock"]
    last = first.until("audio", lambda message: message["position"] > 5)
    resume = {"clock": clock, "epoch": last["epoch"], "from": last["start"]}
    resumed = Client(room, {"codecs": ["opus"], "resume": resume}).until("audio")
    assert last["start"] - 0.02 <= resumed["due"] <= last["start"]


def test_a_full_room_refuses_politely(workspace, music):
    room = Room(Server(workspace, music, "--max-listeners", 1))
    Client(room).until("welcome")
    late = Client(room)
    assert late.receive()["error"]["code"] == "room_full"
    assert late.receive() == {"type": "close", "code": 1008}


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
