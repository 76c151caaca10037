"""What a listener's key can read, fill and hold up."""

import http.client
import json
import shutil
import socket

import pytest

from rig.client import Client
from rig.music import ffmpeg, tone
from rig.server import Room, Server
from rig.workspace import wait_for


def first_room(server):
    return Room(server, listing=server.call("/api/rooms")["rooms"][0])


@pytest.fixture
def song(workspace):
    """48 KB."""
    return tone(workspace.folder() / "song.wav", seconds=0.25).read_bytes()


def test_a_playlists_unmatched_lines_keep_their_secrets(workspace, music):
    folder = shutil.copytree(music, workspace.folder() / "music")
    lines = [
        "00.mp3",
        "/home/sesame/Music/gone.mp3",
        r"C:\Users\sesame\gone.mp3",
        "file:///home/sesame/gone.mp3",
        "http://radio.test/sesame/live?listen_key=sesame",
        "http://sesame:sesame/x@radio.test/live",
    ]
    (folder / "mix.m3u").write_text("\n".join(lines))
    server = Server(workspace, folder)
    room = first_room(server)
    path = f"/api/playlists/{server.call('/api/playlists')['playlists'][0]['id']}"

    def entries(key):
        answer = server.call(path, key=key)
        assert (answer["count"], answer["notFoundCount"]) == (1, 5)
        return [each["entry"] for each in answer["notFound"]]

    assert entries(room.listen_key) == []
    assert entries(room.dj_key) == ["gone.mp3"] * 3 + ["http://radio.test…", "http://…"]
    assert entries(server.token) == lines[1:]


def test_a_guests_upload_waits_for_a_dj_unless_the_host_chooses_otherwise(server, song):
    room = first_room(server)
    room.send("pause")
    guest = Client.joined(room)

    def upload(query=""):
        return server.call(f"{room.path}/uploads?name=Mine.wav{query}", song, key=guest.token)

    answer = upload()
    assert (answer["queued"], answer.get("requested")) == (False, True)
    quiet = {"type": "request", "track": upload("&queue=0")["track"]["id"]}
    server.call(f"{room.path}/intents", quiet, key=guest.token)
    room.send("next")
    assert "Mine" not in [room.state()["track"]["title"], *room.upcoming()]
    server.restart()
    requests = room.get("requests")["requests"]
    assert [each["needsApproval"] for each in requests] == [True, True]
    room.send("accept", request=requests[0]["id"])
    assert room.upcoming()[0] == "Mine"
    choice = {"type": "setOptions", "queueGuestUploads": True}
    assert server.refusal(f"{room.path}/intents", choice, key=room.dj_key) == (403, "forbidden")
    server.call(f"{room.path}/intents", choice, key=room.host_key)
    server.restart()
    assert upload()["queued"]


def upload_until_refused(room, song, key, address="127.0.0.1"):
    for count in range(100):
        connection = http.client.HTTPConnection(
            "127.0.0.1", room.server.port, timeout=30, source_address=(address, 0)
        )
        headers = {"Authorization": f"Bearer {key}"}
        connection.request("POST", f"{room.path}/uploads?queue=0", song, headers)
        answer = json.load(connection.getresponse())
        connection.close()
        if "error" in answer:
            assert answer["error"]["code"] == "quota_exceeded"
            return count
    raise AssertionError("nothing was refused")


@pytest.mark.parametrize("limit", [("--room-quota-mib", 1), ("--max-uploads", 16)])
def test_guests_get_shares_of_the_quota_and_a_ban_frees_one(workspace, music, limit):
    server = Server(workspace, music, *limit)
    room = first_room(server)
    # Two of these are just under an eighth of a mebibyte.
    song = tone(workspace.folder() / "song.wav", seconds=0.335).read_bytes()
    addresses = [1, 1, 1, 2, 3, 4]
    guests = [Client.joined(room) for _ in addresses]
    counts = [
        upload_until_refused(room, song, guest.token, f"127.0.0.{number}")
        for guest, number in zip(guests, addresses, strict=True)
    ]
    assert counts == [2, 2, 0, 2, 2, 0]
    server.restart()
    room.send("ban", member=guests[0].member["id"])
    wait_for(lambda: len(list((server.data / "uploads").iterdir())) == 6, "the files to go")
    assert upload_until_refused(room, song, guests[5].token) == 2
    assert upload_until_refused(room, song, room.dj_key) == 8


def test_guests_get_shares_of_the_queue(workspace, music):
    server = Server(workspace, music, "--max-queue", 32)
    room, track = Room(server, []), server.tracks()[0]["id"]
    room.send("setOptions", mode="everyone")

    def add(guest, count):
        intent = {"type": "enqueue", "tracks": [track] * count}
        return server.request(f"{room.path}/intents", intent, key=guest.token).status

    first, second, third = (Client.joined(room) for _ in range(3))
    assert [add(first, 5), add(first, 4), add(second, 4), add(third, 1)] == [409, 200, 200, 409]
    room.send("jump", entry=8)
    wait_for(lambda: [each["entry"] for each in room.state()["timeline"]] == [8], "the jump")
    # Entries that have been played make way.
    assert add(first, 3) == 200 and room.state()["queueLength"] == 8
    room.send("enqueue", tracks=[track] * 24)


def silent_flac(workspace, hours):
    path = workspace.folder() / "silence.flac"
    source = ["-f", "lavfi", "-i", f"anullsrc=r=1000:cl=mono:n=65535:d={3600 * hours}"]
    ffmpeg(*source, "-frame_size", 65535, "-sample_fmt", "s16", path)
    return path.read_bytes()


def test_an_uploads_waveform_counts_against_the_quota(workspace, music):
    server = Server(workspace, music, "--room-quota-mib", 1)
    room = Room(server, [])
    path = f"{room.path}/uploads?queue=0"
    assert server.refusal(path, silent_flac(workspace, 6)) == (413, "quota_exceeded")
    hour = silent_flac(workspace, 1)
    server.call(path, hour)
    assert room.get("uploads")["bytes"] == len(hour) + 180_000

    # STREAMINFO then claims one second.
    lying = hour[:22] + (1000).to_bytes(4, "big") + hour[26:]
    track = server.call(path, lying)["track"]
    server.wait_for_analysis(120)
    server.wait_for_output("far longer than its header says")
    assert server.refusal(f"/{track['waveform']}") == (409, "not_analysed")


def test_a_guests_flood_waits_for_others_and_is_dropped_when_it_goes(workspace, faults):
    drive = workspace.folder() / "drive"
    tone(drive / "a.wav")
    for name in ("gate", "flood", "other"):
        (drive / f"{name}.m3u").write_text("a.wav")
    server = Server(workspace, drive, environment=faults)
    room = first_room(server)
    ids = {each["name"]: each["id"] for each in server.call("/api/playlists")["playlists"]}

    def ask(name, key):
        connection = workspace.enter_context(socket.create_connection(("127.0.0.1", server.port)))
        head = f"GET /api/playlists/{ids[name]} HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {key}"
        connection.sendall(f"{head}\r\n\r\n".encode())
        # The server has read it by the time that it answers a later connection.
        server.call("/healthz")
        connection.settimeout(20)
        return connection

    def stall(name):
        (drive / "next").write_text(f"stall 0 99 {name}")
        (drive / "next").replace(drive / ".fault")

    guest = Client.joined(room).token
    stall("gate")
    ask("gate", guest)
    flood = [ask("flood", guest) for _ in range(40)]
    dj, other_guest = ask("other", room.dj_key), ask("other", room.listen_key)
    stall("flood")
    assert dj.recv(12) == b"HTTP/1.1 200"
    stall("gate")
    assert other_guest.recv(12) == b"HTTP/1.1 200"
    for connection in flood:
        assert connection.recv(12) == b"HTTP/1.1 200"

    ask("gate", guest)
    for connection in [ask("flood", guest) for _ in range(5)]:
        connection.close()
    last = ask("other", guest)
    stall("flood")
    assert last.recv(12) == b"HTTP/1.1 200"
