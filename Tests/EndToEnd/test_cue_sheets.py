"""What a listener hears of a file that a cue sheet splits."""

import numpy as np

from rig.client import Client
from rig.music import ffmpeg, pcm
from rig.server import Room, Server
from rig.workspace import wait_for

SHEET = 'TITLE "Ramp"\nFILE "ramp.wav" WAVE\n' + "".join(
    f"TRACK {number} AUDIO\nTITLE T{number}\nINDEX 01 {start}\n"
    for number, start in enumerate(["00:00:00", "00:11:07", "00:11:44", "00:12:20"], 1)
)
# No two samples within a second are alike, so any slip shows.
RAMP = (np.arange(14 * 48_000) % 48_000 // 2 + 1).astype("<i2")


def write_ramp(path):
    stereo = np.repeat(RAMP, 2).tobytes()
    ffmpeg("-f", "s16le", "-ar", 48_000, "-ac", 2, "-i", "-", "-c:a", "flac", path, data=stereo)


def heard(server, tracks, position):
    room = Room(server, tracks=[])
    room.send("setOptions", levelling=False)
    client = Client(room, {"codecs": ["pcm"]})
    room.send("enqueue", tracks=tracks)
    room.send("seek", position=position)
    room.settled_state()
    room.send("play")
    return np.round(pcm(room, 1.5, client) * 32768)


def test_tracks_join_and_seek_to_the_sample(workspace):
    folder = workspace.folder()
    write_ramp(folder / "ramp.mka")
    (folder / "ramp.cue").write_text(SHEET)
    server = Server(workspace, folder)
    server.wait_for_analysis()
    server.restart()
    tracks = server.tracks()
    assert [track["title"] for track in tracks] == ["T1", "T2", "T3", "T4"]
    sound = heard(server, [track["id"] for track in tracks[1:]], 0.25)
    start = 11 * 48_000 + 7 * 640 + 12_000
    silence = np.flatnonzero(sound)[0]
    # The first moments fade in.
    assert np.array_equal(
        sound[silence + 2000 :], RAMP[start + 2000 :][: len(sound) - silence - 2000]
    )


def test_a_file_that_was_one_track_stays_in_its_queue_and_playlist(workspace):
    folder = workspace.folder()
    write_ramp(folder / "ramp.flac")
    server = Server(workspace, folder)
    [whole] = server.tracks()
    room = Room(server, tracks=[whole])
    playlist = server.call(f"{room.path}/playlists", {"name": "Kept"})["id"]
    server.kill()
    (folder / "ramp.cue").write_text(SHEET)
    server.start()
    wait_for(lambda: len(server.tracks()) == 4, "the split")
    [kept] = server.call(f"/api/playlists/{playlist}")["tracks"]
    assert (kept["id"], kept["duration"]) == (whole["id"], 14)
    assert len(server.call(server.first_room())["queue"]) == 1
    assert room.state()["track"]["id"] == whole["id"]
    assert heard(server, [whole["id"]], 11).any()
