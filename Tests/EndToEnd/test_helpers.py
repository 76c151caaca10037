"""Files that break their decoders, with faults that rig/faults.c puts in."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from rig.client import Client
from rig.music import pcm, tone
from rig.server import Room, Server
from rig.workspace import wait_for


def listening(room):
    client = Client(room, {"codecs": ["pcm"]})
    client.until("welcome")
    room.send("play")
    return client


def assert_unbroken_tone(samples):
    expected = np.sin(2 * np.pi * 997 * np.arange(len(samples)) / 48_000)
    assert np.abs(samples - samples.max() * expected).max() < 1e-3 < samples.max()


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("crashes", "it crashed its decoder"),
        ("swells", "it crashed its decoder"),
        ("hangs", "reading it took too long"),
    ],
)
def test_a_file_that_breaks_its_decoder_costs_only_itself(workspace, faults, name, reason):
    folder = workspace.folder()
    tone(folder / "a good.wav", seconds=30)
    server = Server(workspace, folder, environment=faults)
    good = Room(server)
    healthy = workspace.enter_context(ThreadPoolExecutor()).submit(pcm, good, 14, listening(good))
    tone(workspace.path / "new.wav", seconds=10).rename(folder / f"{name}.wav")
    wait_for(lambda: len(server.call(server.first_room())["queue"]) == 2, "the new file")
    tracks = [entry["track"] for entry in server.call(server.first_room())["queue"]]

    client = listening(Room(server, tracks[::-1]))
    assert client.until("notice")["message"] == f'Skipped "{name}": {reason}.'
    assert client.until("audio", lambda message: message["entry"] == 2)
    assert_unbroken_tone(healthy.result())
    if name != "hangs":
        server.wait_for_analysis()
        for _ in range(2):
            assert server.call("/api/library/skipped")["skipped"] == [
                {"path": f"{name}.wav", "reason": reason}
            ]
            assert len(server.tracks()) == 1
            server.restart()


def test_a_track_plays_and_seeks_before_its_analysis_and_outlives_its_helper(workspace, faults):
    folder = workspace.folder()
    # Analysis is stuck on the first, so the second is decoded in a helper.
    tone(folder / "a hangs.wav", seconds=10)
    tone(folder / "b.flac", seconds=400)
    server = Server(workspace, folder, environment=faults)
    server.call(f"{server.first_room()}/intents", {"type": "pause"})
    room = Room(server, server.tracks()[1:])
    room.send("seek", position=300)
    room.settled_state()
    client = listening(room)
    first = client.until("audio")
    for helper in server.helpers():
        with suppress(OSError):
            if Path(f"/proc/{helper}/cmdline").read_bytes().endswith(b"helper\x000\x00"):
                assert server.token.encode() not in Path(f"/proc/{helper}/environ").read_bytes()
                os.kill(helper, signal.SIGKILL)
    start = np.frombuffer(b"".join(first["packets"]), "<i2")[::2] / 32768
    assert first["position"] == 300
    assert_unbroken_tone(np.concatenate([start, pcm(room, 9, client)]))
    assert server.call("/api/library")["pending"] == 2
