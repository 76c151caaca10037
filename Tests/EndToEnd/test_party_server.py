"""Open and deleted rooms, previews, and what the server shows of itself."""

import json
import re
import sqlite3
import subprocess
import time
from contextlib import closing, suppress
from urllib.parse import quote

import numpy as np
import pytest

from rig.client import Client
from rig.music import ffmpeg, pcm, tone
from rig.probe import RATE, Locator, noise
from rig.server import Room, Server
from rig.workspace import Workspace, wait_for


@pytest.fixture(scope="module")
def shared(music):
    with Workspace() as workspace:
        server = Server(workspace, music, "--allow-origin", "https://friend.test")
        yield server
        assert server.process.poll() is None, server.output()


@pytest.fixture(scope="module")
def song():
    """0.58 MB."""
    with Workspace() as workspace:
        return tone(workspace.folder() / "song.wav", seconds=3).read_bytes()


def stored(server):
    return list((server.data / "uploads").iterdir())


def open_room(server):
    return Room(server, listing=server.call("/api/rooms", {"name": "Open"}, key=None))


def test_deleting_a_busy_room_closes_its_sockets_and_removes_its_files(server, room, song):
    listener, other = Client.joined(room, codecs=["opus"]), Room(server)
    server.call(f"{room.path}/uploads", song)
    room.send("jump", entry=4)
    room.send("play")
    listener.until("audio")
    upload = server.connect()
    upload.putrequest("POST", f"{room.path}/uploads")
    upload.putheader("Authorization", f"Bearer {room.dj_key}")
    upload.putheader("Content-Length", len(song))
    upload.endheaders(song[:300_000])
    wait_for(lambda: len(stored(server)) == 2, "the second file")
    assert server.call(room.path, method="DELETE") == {}
    assert listener.farewell() == "unknown_room"
    with closing(upload), suppress(ConnectionError):
        upload.send(song[300_000:])
        assert upload.getresponse().status in (401, 404)
    wait_for(lambda: not stored(server), "the files to go")
    assert server.refusal(room.path, key=room.host_key) == (401, "unauthorized")
    other.send("play")
    assert pcm(other, 0.2).std() > 0.01
    server.restart()
    assert server.refusal(room.path) == (404, "unknown_room")


def test_an_open_room_has_nothing_of_the_library(workspace, music, song):
    server = Server(workspace, music, "--open-rooms")
    room, track = open_room(server), server.tracks()[0]["id"]
    playlist = server.call("/api/playlists", b"00.mp3\n")["id"]
    host = Client.joined(room, key=room.host_key)
    assert host.ask("setOptions", requests=True, autoplay=True, mode="everyone") == "applied"
    tried = 0
    for route in server.call("/api/routes")["routes"]:
        if route["path"].split("/")[2] not in (
            "server",
            "rooms",
            "join",
            "badges",
            "home",
            "speaker",
        ):
            path = route["path"].replace("*", playlist if "playlists" in route["path"] else track)
            body = b"00.mp3\n" if route["method"] == "POST" else None
            for key in (room.listen_key, room.host_key, host.token):
                refusal = server.refusal(path, body, key=key, method=route["method"])
                assert refusal in [(403, "forbidden"), (404, "unknown_track")], route
            tried += 1
    assert tried >= 19
    assert (
        host.ask("enqueue", tracks=[track]) == host.ask("request", track=track) == "unknown_track"
    )
    assert host.ask("play") == "empty_queue"
    own = server.call(f"{room.path}/uploads?queue=0", song, key=room.host_key)["track"]["id"]
    assert host.ask("play") == host.ask("next") == "applied"
    assert {entry["track"]["id"] for entry in room.state()["queue"]} == {own}
    assert server.request(f"{room.path}/playlists", {}, key=room.host_key).status in (403, 409)
    assert server.call("/api/playlists")["total"] == 1


def test_open_rooms_are_limited_in_size_number_and_time(workspace, music, song):
    server = Server(workspace, music, "--open-rooms", "--open-room-mib", 1)
    terms = server.call("/api/server", key=None)["openRooms"]
    assert terms == {"quotaBytes": 1 << 20, "lifetime": 86_400}
    old, young, spare = (open_room(server) for _ in range(3))
    refused = server.request("/api/rooms", {}, key=None)
    assert refused.status == 429 and 500 < int(refused.headers["Retry-After"]) <= 600
    assert old.state()["expires"] == pytest.approx(time.time() + 86_400, abs=30)
    assert Room(server).state()["expires"] is None
    server.call(f"{old.path}/uploads", song, key=old.host_key)
    assert server.refusal(f"{old.path}/uploads", song, key=old.host_key) == (413, "quota_exceeded")
    for key in (spare.dj_key, old.host_key):
        assert server.refusal(spare.path, key=key, method="DELETE") == (403, "forbidden")
    server.call(spare.path, key=spare.host_key, method="DELETE")
    server.kill()
    with closing(sqlite3.connect(server.data / "tutti.db")) as database, database:
        database.execute("UPDATE rooms SET expires = expires - 86400 WHERE id = ?", [old.id])
    server.start()
    wait_for(lambda: server.request(old.path).status == 404, "the room to expire")
    wait_for(lambda: not stored(server), "its upload to go")
    assert server.call(young.path, key=young.host_key)["expires"]


def test_a_preview_is_the_stretch_that_was_asked_for(shared):
    room, second = Room(shared), shared.tracks()[1]["id"]
    before = room.settled_state()
    clip = shared.request(f"/api/tracks/{second}/clip?from=7.5&length=2", key=room.dj_key)
    assert clip.headers["Content-Type"] == "audio/mpeg"
    decoded = ffmpeg("-i", "-", "-ac", 1, "-ar", RATE, "-f", "f32le", "-", data=clip.body)
    samples = np.frombuffer(decoded, "<f4")
    assert len(samples) / RATE == pytest.approx(2, abs=0.1)
    # That track starts 30 s into the probe. An MP3 may start with 25 ms of its codec's delay.
    positions = Locator(noise(60, 1)).positions(samples)[2:38]
    assert positions == pytest.approx(37.5 + 0.05 * np.arange(2, 38), abs=0.03)
    assert room.state()["splice"] == before["splice"]


def scanned(workspace, is_light):
    """What a reader makes of a grid of modules."""
    image = np.kron(np.array(is_light, "u1") * 255, np.ones((6, 6), "u1"))
    path = workspace.folder() / "code.pgm"
    path.write_bytes(b"P5 %d %d 255\n" % image.shape[::-1] + image.tobytes())
    command = ["zbarimg", "--quiet", "--raw", "--nodbus", path]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


def test_the_qr_codes_of_the_api_are_the_links(shared, workspace):
    room = Room(shared)
    links = room.get("links?base=https://party.test/music", key=room.host_key)["links"]
    for link, key in zip(links, [room.listen_key, room.dj_key, room.host_key], strict=True):
        is_light = np.pad([[module == "0" for module in row] for row in link["qr"]], 4, "maximum")
        url = f"https://party.test/music/r/{room.id}#{key}"
        assert scanned(workspace, is_light) == link["url"] == url


def test_the_terminals_qr_code_and_short_code_lead_to_the_first_room(shared, workspace):
    room = Room(shared, listing=shared.call("/api/rooms")["rooms"][0])
    lines = [line for line in shared.output().splitlines() if "█" in line]
    is_light = [[mark in half for mark in line] for line in lines for half in ("█▀", "█▄")]
    assert scanned(workspace, np.pad(is_light, 2)) == room.url()
    code = re.search(r"enter (\d{4} \d{4})", shared.output())[1]
    assert shared.call("/api/join", {"code": code}, key=None)["listenKey"] == room.listen_key


@pytest.mark.parametrize(
    ("flags", "environment"), [(["--hide-links"], {}), ([], {"JOURNAL_STREAM": "8:1"})]
)
def test_a_log_holds_no_keys(workspace, music, flags, environment):
    server = Server(workspace, music, *flags, environment=environment)
    room = Room(server)
    secrets = [server.token, Client.joined(room).token, room.listen_key]
    secrets.append(server.call(f"{room.path}/code", b"")["code"])
    server.call(f"{room.path}/links", {"role": "listener"})
    for listing in server.call("/api/rooms")["rooms"]:
        secrets += [listing[name] for name in ("listenKey", "djKey", "hostKey")]
    server.process.terminate()
    assert server.process.wait(10) == 0
    output = server.output()
    assert "tutti rooms" in output and not [secret for secret in secrets if secret in output]
    assert not re.search(r"█|\d{4} \d{4}", output)


def test_control_characters_reach_neither_the_terminal_nor_other_members(server, room, song):
    text = "Ada Lovelace\x1b[2J\x07\x9b\u202e\r\nByron"
    controls = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]")
    guest = Client.joined(room, name=text)
    assert guest.ask("chat", text=text) == guest.ask("rename", name=text + "!") == "applied"
    room.send("setOptions", name=text)
    name = quote(text.replace("\r\n", ""))
    server.call(f"{room.path}/uploads?name={name}.wav", song)
    # A file that goes bad is the one thing of a guest's that the terminal names.
    server.wait_for_analysis()
    stored(server)[0].write_bytes(bytes(len(song)))
    room.send("jump", entry=4)
    room.send("play")
    shown = [guest.until("notice")["message"], guest.member["name"]]
    wait_for(lambda: "Lovelace" in server.output(), "the warning")
    state = room.state()
    shown += [state["name"], state["members"][0]["name"], room.get("chat")["messages"][0]["text"]]
    assert all("Lovelace" in each and "\n" not in each for each in shown), json.dumps(shown)
    assert not controls.search("".join(shown) + server.log.read_bytes().decode())


def test_a_line_break_in_a_parameter_is_refused_rather_than_dropping_the_rest(shared, song):
    room = Room(shared, [])
    for escape in ("%0A", "%0D", "%0d%0a"):
        path = f"{room.path}/uploads?name=a{escape}b.wav&queue=0"
        assert shared.refusal(path, song) == (400, "invalid_field")
    assert room.state()["queue"] == []


@pytest.mark.parametrize("path", ["/", "/r/any", "/admin", "/speaker"])
def test_pages_run_only_their_own_scripts_and_cannot_be_framed(shared, path):
    def policy(**headers):
        text = shared.request(path, key=None, headers=headers).headers["Content-Security-Policy"]
        return {name: sources for name, *sources in map(str.split, text.split(";"))}

    rules, own = policy(), f"127.0.0.1:{shared.port}"
    for name in ("default-src", "base-uri", "frame-ancestors"):
        assert rules[name] == ["'none'"]
    assert rules["script-src"] == rules["style-src"] == ["'self'"]
    assert rules["connect-src"] == ["'self'", f"ws://{own}", f"wss://{own}"]
    assert policy(Host="a.test; script-src *") == rules | {"connect-src": ["'self'"]}


def test_a_foreign_origin_changes_nothing(shared):
    room = Room(shared)
    routes = [each for each in shared.call("/api/routes")["routes"] if each["method"] != "GET"]
    intent, own = {"type": "setRepeat", "mode": "all"}, f"http://127.0.0.1:{shared.port}"
    for origin in ("https://elsewhere.test", "null", "http://127.0.0.1", f"{own}.elsewhere.test"):
        for route in routes:
            options = {"method": route["method"], "headers": {"Origin": origin}}
            path = route["path"].replace("*", room.id)
            assert shared.refusal(path, intent, **options) == (403, "forbidden_origin"), route
    assert room.state()["repeat"] == "off"
    for origin in (own, "https://friend.test"):
        assert shared.call(f"{room.path}/intents", intent, headers={"Origin": origin})


def test_a_ban_ends_an_upload_that_is_trickling_in(shared):
    room = Room(shared, [])
    room.send("setOptions", guestUploads=True)
    guest, connection = Client.joined(room), shared.connect()
    connection.putrequest("POST", f"{room.path}/uploads")
    connection.putheader("Authorization", f"Bearer {guest.token}")
    connection.putheader("Content-Length", 1 << 24)
    connection.endheaders(bytes(20_000))
    wait_for(lambda: room.get("uploads")["bytes"] == 1 << 24, "the upload")
    room.send("ban", member=guest.id)
    wait_for(lambda: connection.send(bytes(1000)) or room.get("uploads")["bytes"] == 0, "its end")
    assert json.load(connection.getresponse())["error"]["code"] == "banned"
