"""A room's MP3 stream, through real players. Tests/RoomsTests has its rules."""

import signal
import socket
import time
from itertools import groupby
from urllib.parse import urlsplit

import numpy as np

from rig.probe import MATCH, RATE, WINDOW, Locator, noise
from rig.server import Room, Server, make_certificate
from rig.workspace import wait_for

PLAYERS = {
    "mpg123": ["mpg123", "--no-control", "--stdout", "URL"],
    "ffmpeg": ["ffmpeg", "-nostdin", "-probesize", 32, "-i", "URL", "-f", "s16le", "-"],
}
# A window is located if MATCH squared of it is sound. So the first window after a flawless pause
# can seem to start this many seconds before the last window before it.
PAUSE_OVERLAP = (1 - 2 * MATCH**2) * WINDOW / RATE


def stream_url(room):
    return room.get("links", key=room.listen_key)["streamUrl"]


def start_player(workspace, name, url):
    """Returns the process, and the files that get its samples and its messages."""
    samples, messages = (workspace.folder() / file for file in ("samples", "messages"))
    command = [url if word == "URL" else word for word in PLAYERS[name]]
    with samples.open("wb") as out, messages.open("wb") as errors:
        return workspace.spawn(command, stdout=out, stderr=errors), samples, messages


def passages(path):
    """Each unbroken passage as its first and last position, and each silence as its length."""
    data = path.read_bytes()
    left = np.frombuffer(data[: len(data) // 4 * 4], "<i2")[::2] / 32768
    positions = Locator(noise(60, 1)).positions(left)
    origins = positions - np.arange(len(positions)) * WINDOW / RATE
    found = []
    for origin, windows in groupby(enumerate(origins), lambda each: f"{each[1]:.4f}"):
        indices = [index for index, _ in windows]
        # A window that straddles a splice belongs to neither side.
        if len(indices) > 2:
            span = (positions[indices[0]], positions[indices[-1]])
            found.append(len(indices) * WINDOW / RATE if origin == "nan" else span)
    return found


def test_players_follow_a_seek_a_pause_and_a_track_change(workspace, server, room):
    players = {name: start_player(workspace, name, stream_url(room)) for name in PLAYERS}
    wait_for(lambda: server.metrics()["tutti_stream_readers"] == 2, "both players")

    def play_until(entry, position):
        def is_there():
            state = room.state()
            return state["entry"] == entry and state["position"] >= position

        wait_for(is_there, f"{position} s")

    room.send("play")
    play_until(1, 1)
    room.send("seek", position=28)
    play_until(1, 29)
    room.send("pause")
    time.sleep(1)
    room.send("play")
    play_until(2, 2.5)
    for name, (process, samples, _) in players.items():
        assert process.poll() is None, name
        process.send_signal(signal.SIGINT)
        process.wait()
        _, opening, sought, pause, resumed = passages(samples)
        # The first window of a passage starts up to its own length either side of the splice.
        assert opening[0] < 0.11 and abs(sought[0] - 28) < 0.11 and pause > 0.8, name
        assert -PAUSE_OVERLAP <= resumed[0] - sought[1] < 0.21, name
        # The second track starts at 30 s of the probe, and the passage runs on unbroken into it.
        assert resumed[1] > 30.5, name
    titles = players["mpg123"][2].read_text()
    assert "StreamTitle='Probe 0';" in titles and "StreamTitle='Probe 1';" in titles
    assert "Test room" in players["ffmpeg"][2].read_text()
    wait_for(lambda: server.metrics()["tutti_stream_readers"] == 0, "the readers to go")


def test_a_replaced_address_ends_at_once_and_the_new_one_outlives_a_restart(workspace, music):
    chain, key = make_certificate(workspace.folder())
    server = Server(workspace, music, "--tls-cert", chain, "--tls-key", key, certificate=chain)
    room = Room(server)
    old = urlsplit(stream_url(room)).path
    head = server.request(old, key=None, method="HEAD")
    assert (head.status, head.headers["Content-Type"]) == (200, "audio/mpeg")
    assert "Content-Length" not in head.headers
    reader = server.connect()
    reader.request("GET", old)
    response = reader.getresponse()
    assert response.read(30_000).startswith(b"\xff\xfb")

    new = urlsplit(server.call(f"{room.path}/stream", {}, key=room.host_key)["streamUrl"]).path
    try:
        assert len(response.read()) < 100_000
    except OSError as error:
        assert not isinstance(error, TimeoutError)
    server.restart()
    assert server.refusal(old, key=None) == (404, "not_found")
    assert server.request(new, key=None, method="HEAD").status == 200
    room.send("setOptions", locked=True)
    assert server.refusal(new, key=None) == (403, "room_locked")


def test_a_reader_that_talks_or_half_closes_costs_no_processor_time(workspace, server, room):
    request = f"GET {urlsplit(stream_url(room)).path} HTTP/1.0\r\n\r\n".encode()
    address = ("127.0.0.1", server.port)
    talker, closer = (workspace.enter_context(socket.create_connection(address)) for _ in "12")
    for reader in (talker, closer):
        reader.sendall(request)
        assert reader.recv(15) == b"HTTP/1.1 200 OK"
    server.wait_for_analysis()
    talker.sendall(request)
    closer.shutdown(socket.SHUT_WR)
    before = server.cpu_seconds()
    time.sleep(1)
    # A loop that spun on their input would take the whole second.
    assert server.cpu_seconds() - before < 0.2
    assert server.metrics()["tutti_stream_readers"] == 2
