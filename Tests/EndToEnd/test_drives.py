"""Music drives that go away, stall or fail, with faults that rig/faults.c puts in."""

import shutil
import sqlite3
import tempfile
import wave
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from rig.client import Client
from rig.feeds import feed, item, subscribe
from rig.music import ffmpeg, pcm, tone
from rig.server import Room, Server
from rig.workspace import wait_for

WHOLE_FILE = "0 999999999"
# Past the headers, and before the middle that a scan reads.
EARLY_PART = "150000 160000"


@pytest.fixture
def drive(workspace, music):
    return shutil.copytree(music, workspace.folder() / "drive")


def serve(workspace, folder, faults, *flags):
    server = Server(workspace, folder, *flags, environment=faults)
    server.wait_for_analysis()
    server.call(f"{server.first_room()}/intents", {"type": "pause"})
    return server


def unplug(drive):
    away = drive.rename(drive.with_name("away"))
    return lambda: away.rename(drive)


def unmount(drive):
    plug_in = unplug(drive)
    drive.mkdir()
    return plug_in


def lose_connection(drive):
    (drive / ".fault").write_text(f"error {WHOLE_FILE} *")
    return (drive / ".fault").unlink


def wait_for_drive(room):
    def waiting():
        state = room.state()
        return state.get("waitingFor") == "drive" and state

    state = wait_for(waiting, "the room to wait")
    assert state["playing"]
    return state["entry"], state["position"]


def resumes_at(room, bring_back):
    client = Client(room, {"codecs": ["pcm"]})
    client.until("state")
    bring_back()
    # On a busy machine the first audio can be late, so the timeline says where it begins.
    [*_, resumed] = client.until("state", lambda state: state["timeline"][-1]["rate"])["timeline"]
    assert client.until("audio")["entry"] == resumed["entry"]
    return resumed["entry"], resumed["position"]


@pytest.mark.parametrize("take_away", [unplug, unmount, lose_connection])
def test_a_room_keeps_its_place_and_its_requests_while_the_drive_is_away(
    workspace, drive, faults, take_away
):
    server = serve(workspace, drive, faults)
    room = Room(server, server.tracks()[:2])
    room.send("setOptions", autoplay=True, requests=True)
    room.send("request", track=server.tracks()[2]["id"])
    room.send("seek", position=5)
    room.settled_state()
    Client.joined(room, codecs=["opus"])
    bring_back = take_away(drive)
    room.send("play")
    entry, position = wait_for_drive(room)
    # A file that is open may have been read 32 KB further before the connection was lost.
    assert entry == 1 and 5 <= position <= (7.5 if take_away is lose_connection else 5)
    server.rescan()
    assert room.get("requests")["total"] == 1 and room.state()["queueLength"] == 2
    wait_for(lambda: 'the drive that holds "00.mp3"' in server.output(), "the log")
    assert resumes_at(room, bring_back) == (1, position)


def test_a_drive_that_fails_in_mid_track_is_waited_for(workspace, drive, faults):
    room = Room(serve(workspace, drive, faults))
    client = Client(room, {"codecs": ["pcm"]})
    room.send("play")
    client.until("audio")
    bring_back = lose_connection(drive)
    entry, position = wait_for_drive(room)
    wait_for(lambda: all(each["rate"] == 0 for each in room.state()["timeline"]), "the silence")
    assert entry == 1 and resumes_at(room, bring_back) == (1, pytest.approx(position, abs=1e-3))


def test_a_drive_inside_the_music_folder_may_be_mounted_after_the_start(workspace, music, faults):
    folder = workspace.folder()
    tone(folder / "own.wav")
    # This is on another device, as a mounted drive would be.
    other = Path(workspace.enter_context(tempfile.TemporaryDirectory(dir="/dev/shm")))
    (folder / "nas").symlink_to(shutil.copytree(music, other / "share"))
    server = serve(workspace, folder, faults)
    room = Room(server, server.tracks()[:3])
    room.send("play")
    room.settled_state()
    room.send("setOptions", levelling=False)
    server.kill()
    mount = unplug(other / "share")
    server.start()
    entry, position = wait_for_drive(room)
    assert entry == 1 and len(server.tracks()) == 1
    assert resumes_at(room, mount) == (1, pytest.approx(position, abs=1e-3))
    wait_for(lambda: len(server.tracks()) == 4, "the listing")


def test_one_file_that_cannot_be_read_is_skipped(workspace, drive, faults):
    room = Room(serve(workspace, drive, faults))
    (drive / ".fault").write_text(f"error {WHOLE_FILE} 00")
    client = Client(room, {"codecs": ["pcm"]})
    room.send("play")
    assert client.until("notice")["message"] == 'Skipped "Probe 0": input/output error.'
    assert client.until("audio")["entry"] == 2


@pytest.mark.parametrize("part", [WHOLE_FILE, "8000 9000", "60000 61000"])
def test_a_file_that_stalls_holds_up_only_the_rooms_that_want_it(workspace, drive, faults, part):
    server = serve(workspace, drive, faults)
    stalled, skipping = Room(server), Room(server)
    others = [Room(server, server.tracks()[1:]) for _ in range(6)]
    (drive / ".fault").write_text(f"stall {part} 00")
    for room in (stalled, skipping):
        Client.joined(room, codecs=["opus"])
        room.send("play")
    for room in others:
        client = Client(room, {"codecs": ["pcm"]})
        room.send("play")
        assert client.until("audio")["entry"] == 1
        room.send("pause")

    wait_for_drive(skipping)
    client = Client(skipping, {"codecs": ["pcm"]})
    skipping.send("next")
    assert client.until("audio", lambda audio: audio["entry"] == 2)

    entry, position = wait_for_drive(stalled)
    assert entry == 1 and position < 8
    wait_for(lambda: all(each["rate"] == 0 for each in stalled.state()["timeline"]), "the silence")
    assert resumes_at(stalled, (drive / ".fault").unlink) == (1, pytest.approx(position, abs=1e-3))


@pytest.mark.parametrize("kind", ["error", "end"])
def test_a_read_that_fails_in_analysis_is_not_the_end_of_the_file(workspace, faults, kind):
    drive = workspace.folder() / "drive"
    tone(drive / "a.mp3", seconds=40)
    tone(drive / "b.aiff", seconds=40)
    tone(drive / "c.flac", seconds=40)
    tone(drive / "d.m4a", "-c:a", "alac", seconds=40)
    (drive / ".fault").write_text(f"{kind} {EARLY_PART} *")
    server = serve(workspace, drive, faults)
    assert [(each["duration"], each["analysed"]) for each in server.tracks()] == [(40, False)] * 4
    (drive / ".fault").unlink()
    server.rescan()
    server.wait_for_analysis()
    assert [(each["duration"], each["analysed"]) for each in server.tracks()] == [(40, True)] * 4


def test_a_read_that_fails_in_the_tags_does_not_cost_the_title(workspace, drive, faults):
    (drive / ".fault").write_text(f"tags {WHOLE_FILE} 00")
    server = serve(workspace, drive, faults)
    (drive / ".fault").unlink()
    server.rescan()
    assert [each["title"] for each in server.tracks()] == ["Probe 0", "Probe 1", "Probe 2"]


def test_a_read_that_fails_in_analysis_does_not_delete_an_episode(workspace, music, faults, host):
    server = serve(workspace, music, faults, "--allow-private-feeds")
    cache = server.data / "cache/episodes"
    (cache / ".fault").write_text("error 1500000 1510000 *")
    audio = host.serve("/a.wav", tone(workspace.path / "a.wav", seconds=20).read_bytes())
    _, [episode] = subscribe(server, host.serve("/feed", feed(item("A", audio))))
    room = Room(server, [episode])
    room.send("seek", position=10)
    wait_for(lambda: list(cache.glob("[!.]*")) and not room.state()["download"], "the download")
    room.settled_state()
    [file] = cache.glob("[!.]*")
    room.send("play")
    wait_for(lambda: room.state()["position"] > 12, "the episode to play")
    (cache / ".fault").unlink()
    wait_for(lambda: room.state()["track"]["analysed"], "the second analysis")
    assert file.exists() and room.state()["duration"] == 20


def write_sparse_wav(path, hertz):
    """Silent at its start, middle and end."""
    samples = np.zeros(4 * 48_000)
    samples[24_000:48_000] = 9000 * np.sin(2 * np.pi * hertz * np.arange(24_000) / 48_000)
    path.parent.mkdir(exist_ok=True)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, 48_000, 0, "NONE", ""))
        file.writeframes(samples.astype("<i2").tobytes())


@pytest.mark.parametrize(("second_hertz", "plays"), [(880, False), (440, True)])
def test_only_a_true_copy_stands_in_for_a_deleted_file(workspace, faults, second_hertz, plays):
    folder = workspace.folder()
    write_sparse_wav(folder / "a/take.wav", 440)
    write_sparse_wav(folder / "b/take.wav", second_hertz)
    server = serve(workspace, folder, faults)
    room = Room(server, server.tracks()[:1])
    (folder / "a/take.wav").unlink()
    server.rescan()
    client = Client(room, {"codecs": ["pcm"]})
    room.send("play")
    assert client.until("audio" if plays else "notice")


def test_a_file_that_is_moved_and_retagged_at_once_still_plays_in_its_queue(workspace, faults):
    folder = workspace.folder()
    old = tone(folder / "old.flac", seconds=5)
    server = serve(workspace, folder, faults)
    room = Room(server)
    server.kill()
    ffmpeg("-i", old, "-c", "copy", "-metadata", "title=New", folder / "new.flac")
    old.unlink()
    server.start()
    server.wait_for_analysis()
    server.rescan()
    room.send("play")
    assert pcm(room, 0.5).max() > 0.1


def test_a_track_that_an_earlier_version_shortened_is_analysed_again(server):
    server.wait_for_analysis()
    server.kill()
    with closing(sqlite3.connect(server.data / "tutti.db")) as database, database:
        database.execute("UPDATE tracks SET duration = 5, timescale = 1, audio_hash = NULL")
    server.start()
    server.wait_for_analysis()
    assert [each["duration"] for each in server.tracks()] == [30, 20, 10]
