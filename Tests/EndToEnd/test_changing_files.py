"""A file changes under a room that is playing it."""

import os
import shutil

import pytest

from rig.client import Client
from rig.music import ffmpeg
from rig.server import Room, Server
from rig.witness import unharmed


def replace_by_rename(path, other):
    os.replace(shutil.copy(other, path.with_suffix(".tmp")), path)


def retag(path, _):
    ffmpeg(
        "-i", path, "-c", "copy", "-metadata", "comment=" + "x" * 9000, path.with_name(".a.flac")
    )
    os.replace(path.with_name(".a.flac"), path)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda path, _: path.unlink(), "it was deleted"),
        (lambda path, _: os.truncate(path, 0), "it changed"),
        (lambda path, _: os.truncate(path, path.stat().st_size * 2 // 5), "it "),
        (lambda path, other: path.write_bytes(other.read_bytes()), "it changed"),
        (replace_by_rename, "it changed"),
        (retag, None),
        (lambda path, _: path.rename(path.with_name("moved.flac")), None),
    ],
    ids=["deleted", "emptied", "truncated", "overwritten", "replaced", "retagged", "moved"],
)
def test_a_track_that_changes_while_it_plays(workspace, music, change, cause):
    folder = workspace.folder()
    ffmpeg("-i", music / "00.mp3", first := folder / "0.flac")
    ffmpeg("-i", music / "01.mp3", second := folder / "1.flac")
    server = Server(workspace, folder)
    server.wait_for_analysis()
    server.call(f"{server.first_room()}/intents", {"type": "pause"})
    room = Room(server)
    playing = server.tracks()[0]["id"]
    client = Client(room, {"codecs": ["opus"]})
    room.send("play")
    with unharmed(room):
        change(first, second)
        if cause:
            notice = client.until("notice")
            assert notice["track"] == playing
            titles = ["Probe 0"]
            if first.exists() and first.read_bytes() == second.read_bytes():
                # A scan may have read the new file's title before the room noticed the change.
                titles.append("Probe 1")
            assert any(f'"{title}": {cause}' in notice["message"] for title in titles)
            assert client.until("audio", lambda audio: audio["entry"] == 2)
        else:
            assert client.until("audio", lambda audio: audio["position"] > 13)["entry"] == 1
