import socket
import time
from pathlib import Path
from urllib.parse import quote

import pytest

from rig.music import pcm, tone
from rig.server import Room, Server
from rig.workspace import wait_for


@pytest.fixture
def song(workspace):
    """1.9 MB."""
    return tone(workspace.folder() / "song.wav", seconds=10).read_bytes()


def stored(server):
    return sorted(path.name for path in (server.data / "uploads").iterdir())


def assert_nothing_left(server, room):
    wait_for(lambda: stored(server) == [], "the file to go")
    usage = server.call(f"{room.path}/uploads")
    assert (usage["bytes"], usage["total"]) == (0, 0)


def begin(server, room, body, sent):
    connection = server.connect()
    connection.putrequest("POST", f"{room.path}/uploads?name=a.wav")
    connection.putheader("Authorization", f"Bearer {room.dj_key}")
    connection.putheader("Content-Length", len(body))
    connection.endheaders(body[:sent])
    wait_for(lambda: stored(server), "the file")
    return connection


def test_an_upload_belongs_to_its_room_and_its_name_is_only_shown(server, song):
    room, other = Room(server, []), Room(server, [])
    name = quote("../..\\<b>Mé\t.wav", safe="")
    answer = server.call(f"{room.path}/uploads?name={name}", song, key=room.dj_key)
    track = answer["track"]
    assert (track["title"], track["duration"], answer["queued"]) == ("<b>Mé", 10, True)
    assert stored(server) == [track["id"]] and len(server.tracks()) == 3
    enqueue = {"type": "enqueue", "tracks": [track["id"]]}
    assert server.refusal(f"{other.path}/intents", enqueue) == (404, "unknown_track")
    assert server.refusal(f"/api/tracks/{track['id']}", key=other.host_key) == (
        404,
        "unknown_track",
    )
    assert server.refusal(f"{other.path}/uploads/{track['id']}", method="DELETE")[0] == 404
    server.restart()
    room.send("play")
    assert pcm(room, 0.5).max() > 0.1
    assert server.call(f"{room.path}/uploads")["bytes"] == len(song) + 50 * 10
    server.call(f"{room.path}/uploads/{track['id']}", key=room.dj_key, method="DELETE")
    assert room.state()["queue"] == []
    assert_nothing_left(server, room)


def test_listeners_upload_only_where_the_host_allows(server, room, song):
    path, allow = f"{room.path}/uploads", {"type": "setOptions", "guestUploads": True}
    assert [server.refusal(path, song, key=key)[0] for key in (None, room.listen_key)] == [401, 403]
    assert server.refusal(f"{room.path}/intents", allow, key=room.dj_key) == (403, "forbidden")
    server.call(f"{room.path}/intents", allow, key=room.host_key)
    track = server.call(path, song, key=room.listen_key)["track"]
    assert server.refusal(f"{path}/{track['id']}", key=room.listen_key, method="DELETE")[0] == 403


def test_bad_uploads_are_refused_by_cause_and_leave_nothing(workspace, music, song):
    server = Server(
        workspace, music, "--max-upload-mib", 2, "--room-quota-mib", 3, "--total-quota-mib", 5
    )
    room = Room(server)
    path = f"{room.path}/uploads?name=a.mp3"
    for body, refusal in [
        (b"", (400, "empty_upload")),
        (b"<html>" * 99_999, (415, "not_audio")),
        (b"#EXTM3U\n/etc/passwd\n", (415, "not_audio")),
        (song * 2, (413, "too_large")),
    ]:
        assert server.refusal(path, body) == refusal
        assert_nothing_left(server, room)
    rooms = [room, room, Room(server), Room(server)]
    assert [server.request(f"{each.path}/uploads", song).status for each in rooms] == [
        200,
        413,
        200,
        413,
    ]


def test_an_upload_that_is_aborted_stalled_or_killed_leaves_nothing(workspace, music, song):
    server = Server(workspace, music, "--handshake-seconds", 1)
    room = Room(server)
    begin(server, room, song, 1_000_000).sock.shutdown(socket.SHUT_RDWR)
    assert_nothing_left(server, room)
    stalled = begin(server, room, song, 1_000_000)
    assert_nothing_left(server, room)
    stalled = begin(server, room, song, 1_000_000)
    server.restart()
    assert_nothing_left(server, room)
    stalled.close()


def test_a_slow_upload_may_outlast_the_handshake_limit(workspace, music, song):
    server = Server(workspace, music, "--handshake-seconds", 1)
    connection = begin(server, Room(server), song, 0)
    for start in range(0, len(song), 200_000):
        connection.send(song[start : start + 200_000])
        time.sleep(0.3)
    assert connection.getresponse().status == 200


def test_a_full_disk_is_named_and_loses_nothing_once_there_is_room(workspace, music, song, faults):
    server = Server(workspace, music, environment=faults)
    room, full = Room(server), Path(faults["DISK_FULL"])
    connection = begin(server, room, song, 600_000)
    full.touch()
    connection.send(song[600_000:])
    response = connection.getresponse()
    assert response.status == 507 and b"no space left" in response.read()
    assert_nothing_left(server, room)
    assert server.refusal(f"{room.path}/intents", {"type": "remove", "entry": 2}) == (
        507,
        "storage_failed",
    )
    room.send("play")
    assert pcm(room, 0.5).std() > 0.01
    full.unlink()
    wait_for(lambda: "being saved again" in server.output(), "the database")
    server.restart()
    assert [entry["id"] for entry in room.state()["queue"]] == [1, 3]
