"""Debian's stock snapclient, and a browser beside it."""

import json
import socket
import struct
import subprocess
import time

import numpy as np
import pytest

from rig.browser import Chromium
from rig.client import Client
from rig.freezes import repeat_after_freeze
from rig.music import tone
from rig.party import Party, start_snapclient, wait_until_in_step
from rig.probe import RATE, Agreement
from rig.server import Room, Server
from rig.stage import Stage
from rig.workspace import Workspace, wait_for


@pytest.fixture(scope="module")
def party():
    """It checks on the way that a speaker hears nothing until it is claimed."""
    with Workspace() as workspace:
        party = Party(
            workspace, "--snapcast-port", 0, seconds=100, cuts=(60.003, 70.007), speakers=1
        )
        party.tracks = party.server.tracks()
        party.room = Room(party.server, party.tracks[::2])
        party.room.send("play")
        start_snapclient(party.stage, 0, party.server)
        [party.speaker] = wait_for(
            lambda: party.server.call("/api/speakers")["speakers"], "the speaker"
        )
        assert party.speaker["room"] is None and party.stage.listen(1.5).std() == 0
        party.room.send("claimSpeakers")
        party.stage.wait_for_sound()
        time.sleep(2)
        yield party


def first_heard(party, recording):
    """Seconds into the recording of its first sound, and the probe's position at its end."""
    return np.argmax(np.abs(recording) > 0.01) / RATE, party.locator.positions(recording)[-1]


def test_a_speaker_is_a_member_with_volume_and_delay(party):
    loud = party.stage.listen(0.5).std()
    party.room.send("configure", member=party.speaker["id"], volume=0.5, delay=0.05)
    [member] = party.room.state()["members"]
    assert (member["speaker"], member["volume"], member["delay"]) == (True, 0.5, 0.05)
    wait_for(lambda: 0.01 * loud < party.stage.listen(0.5).std() < 0.7 * loud, "a lower volume")
    party.room.send("configure", member=party.speaker["id"], volume=1, delay=0)


@repeat_after_freeze
def test_pause_and_seek_reach_a_speaker_quickly(party):
    party.room.send("pause")
    time.sleep(0.5)
    assert party.stage.listen(0.5).std() < 1e-4
    party.room.send("seek", position=30)
    party.room.send("play")
    onset, position = first_heard(party, party.stage.listen(1.5)[0])
    assert onset < 0.6 and position == pytest.approx(31.25, abs=0.2)


@repeat_after_freeze
def test_a_speaker_plays_an_announcement_whole(party):
    song = tone(party.workspace.folder() / "a.wav", hertz=6000, level=0.3).read_bytes()
    start = party.stage.now()
    party.server.call(f"{party.room.path}/announcements", song)
    time.sleep(2)
    recording = party.stage.since(start)[0]
    windows = recording[: len(recording) // 480 * 480].reshape(-1, 480)
    heard = np.flatnonzero(np.abs(np.fft.rfft(windows))[:, 60] > 0.2 * 240) / 100
    assert heard[0] < 0.6 and len(heard) == pytest.approx(100, abs=3)


@repeat_after_freeze
def test_a_speaker_survives_a_storm_of_seeks(party):
    for position in range(40):
        party.room.send("seek", position=position)
        time.sleep(0.05)
    assert first_heard(party, party.stage.listen(1)[0])[1] == pytest.approx(39.8, abs=0.25)
    assert party.room.state()["memberCount"] == 1


@repeat_after_freeze
def test_a_queue_edit_near_the_end_does_not_break_a_speaker(party):
    party.room.send("jump", entry=1)
    party.room.send("clear")
    party.room.send("enqueue", tracks=[party.tracks[2]["id"]])
    party.room.send("seek", position=55)
    time.sleep(2.5)
    start = party.stage.now()
    time.sleep(0.5)
    party.room.send("enqueue", tracks=[party.tracks[1]["id"]], next=True)
    time.sleep(3.5)
    agreement = Agreement.measure(party.locator, party.stage.since(start))
    assert agreement.lost_windows == 0 and agreement.largest_jump_ms < 15


def test_bad_messages_close_only_their_own_connection(party):
    header = struct.Struct("<3H4iI")
    for message in (
        header.pack(5, 0, 0, 0, 0, 0, 0, 2**31),
        header.pack(5, 0, 0, 0, 0, 0, 0, 1) + b"x",
        b"GET / " * 9,
    ):
        with socket.create_connection(
            ("127.0.0.1", party.server.snapcast_port()), timeout=5
        ) as connection:
            connection.sendall(message)
            assert connection.recv(100) == b""
    assert party.stage.listen(0.5).std() > 0.01


def test_only_the_admin_assigns_speakers(party):
    path = f"/api/speakers/{party.speaker['id']}"
    assert party.server.refusal(path, {"room": None}, key=party.room.host_key) == (403, "forbidden")
    assert party.server.refusal(path, {"room": "nowhere"}) == (404, "unknown_room")
    party.server.call(path, {"room": None})
    wait_for(lambda: party.stage.listen(0.3).std() < 1e-4, "silence")
    assert party.room.state()["members"] == []
    party.server.call(path, {"room": party.room.id})
    party.stage.wait_for_sound()


@pytest.mark.parametrize("player", ["browser", "speaker"])
def test_each_channel_mode_plays_its_part(workspace, player):
    music, stage = workspace.folder(), Stage(workspace, 1)
    left_only = np.sin(np.arange(60 * RATE) / 10)[:, None] * [12_000, 0]
    command = ["lame", "--quiet", "-r", "-s", "48", "-m", "s", "-", music / "left.mp3"]
    subprocess.run(command, input=left_only.astype("<i2").tobytes(), check=True)
    room = Room(Server(workspace, music, "--snapcast-port", 0))
    room.send("claimSpeakers")
    room.send("play")
    if player == "browser":
        Chromium(workspace, stage.environment_for(0)).open(room.url())
    else:
        start_snapclient(stage, 0, room.server)
    stage.wait_for_sound()
    levels = {}
    for channel in ("stereo", "left", "right", "mono"):
        room.send("configure", member=room.state()["members"][0]["id"], channel=channel)
        time.sleep(1)
        levels[channel] = stage.listen(0.3).std()
    ratios = [levels[channel] / levels["stereo"] for channel in ("left", "right", "mono")]
    assert ratios == pytest.approx([1, 0, 0.5], abs=0.1)


def test_made_up_speakers_do_not_crowd_out_peoples_devices(workspace, music):
    server = Server(workspace, music, "--snapcast-port", 0, "--max-devices", 8, "--max-speakers", 3)
    room = Room(server)
    client = Client(room)
    token = client.until("welcome")["token"]
    client.socket.close()
    for number in range(20):
        hello = json.dumps({"ID": str(number), "HostName": "x"}).encode()
        with socket.create_connection(
            ("127.0.0.1", server.snapcast_port()), timeout=5
        ) as connection:
            connection.sendall(
                struct.pack("<3H4i2I", 5, 1, 0, 0, 0, 0, 0, len(hello) + 4, len(hello)) + hello
            )
            assert connection.recv(1)
        wait_for(lambda: not server.call("/api/speakers")["speakers"], "it to leave")
    assert server.request(room.path, key=token).status == 200


@pytest.mark.parametrize("codec", ["flac", "opus"])
def test_snapclient_plays_the_other_codecs_through_a_seek(workspace, codec):
    party = Party(
        workspace, "--snapcast-port", 0, "--snapcast-codec", codec, seconds=60, speakers=1
    )
    room = Room(party.server)
    room.send("claimSpeakers")
    room.send("play")
    start_snapclient(party.stage, 0, party.server)
    party.stage.wait_for_sound()
    room.send("seek", position=30)
    wait_until_in_step(party.stage, party.locator, room, within=0.6)
    assert room.state()["position"] > 30
