import base64
import hashlib
import json
import signal
import socket
import subprocess
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from rig.client import Client
from rig.command import ENVIRONMENT, complaint, output, run
from rig.link import Link
from rig.server import BINARY, Room, Server, make_certificate
from rig.workspace import Workspace, wait_for

MOCK_KEY = "mock-secret"


class Watcher:
    def __init__(self, workspace, *arguments, **variables):
        self.log = workspace.folder() / "log"
        with self.log.open("wb") as log:
            command = [BINARY, "remote", *arguments, "watch"]
            environment = ENVIRONMENT | variables
            self.process = workspace.spawn(command, env=environment, stdout=log, stderr=log)

    def lines(self, count):
        wait_for(lambda: self.log.read_text().count("\n") >= count, f"line {count}", 5)
        return self.log.read_text().splitlines()

    def events(self, count):
        return [json.loads(line) for line in self.lines(count)]


class Peer(BaseHTTPRequestHandler):
    """One request to a mock, for what the real server never does, or only after a long time."""

    def do_GET(self):
        with suppress(ConnectionError):
            self.server.script(self)

    do_POST = do_GET

    def answer(self, status, body=b"", **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def upgrade(self):
        """Returns the hello."""
        proof = self.headers["Sec-WebSocket-Key"] + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
        accept = base64.b64encode(hashlib.sha1(proof.encode()).digest()).decode()
        self.protocol_version = "HTTP/1.1"
        headers = {"Upgrade": "websocket", "Connection": "Upgrade", "Sec-WebSocket-Accept": accept}
        self.answer(101, **headers)
        return json.loads(self.read_frame()[1])

    def read_frame(self):
        first, second = self.rfile.read(2)
        length = int.from_bytes(self.rfile.read(2)) if second & 127 == 126 else second & 127
        mask = self.rfile.read(4)
        payload = self.rfile.read(length)
        return first & 15, bytes(byte ^ mask[index % 4] for index, byte in enumerate(payload))

    def send(self, kind, **fields):
        text = json.dumps({"type": kind, **fields}).encode()
        self.wfile.write(b"\x81\x7f" + len(text).to_bytes(8) + text)

    def log_message(self, *_):
        pass


@pytest.fixture
def mock(workspace):
    """Serves a script on loopback, and returns a link to it."""

    def serve(script):
        server = workspace.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Peer))
        server.script = script
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        workspace.callback(server.shutdown)
        return f"http://127.0.0.1:{server.server_port}/music/r/den?x=1#{MOCK_KEY}"

    return serve


@pytest.fixture(scope="module")
def server(music):
    with Workspace() as workspace:
        yield Server(workspace, music)


@pytest.fixture
def dj(room):
    return room.url(key=room.dj_key)


def test_playback(room, dj):
    assert output("remote", room.url(), "status") == "Paused  Probe 0  0:00 / 0:30\n"
    assert output("remote", dj, "seek", "0:20.5") == "Paused  Probe 0  0:20 / 0:30\n"
    status = json.loads(output("remote", dj, "seek", "-15", "--json"))
    assert (status["position"], status["seeking"]) == (pytest.approx(5.5), False)
    assert output("remote", "next", TUTTI_LINK=dj).startswith("Paused  Probe 1  0:00")
    assert output("remote", dj, "play").startswith("Playing  Probe 1")
    assert room.state()["playing"]
    assert output("remote", dj, "previous").startswith("Playing  Probe 0")
    assert output("remote", dj, "pause").startswith("Paused  Probe 0")


def test_add_and_queue(dj):
    assert output("remote", dj, "add", "probe", "&", "1") == "Added  Probe 1\n"
    assert output("remote", dj, "add", "--next", "Probe 2") == "Added next  Probe 2\n"
    assert 'Nothing matches "AC/DC é"' in complaint("remote", dj, "add", "AC/DC é")
    assert [line[:12] for line in output("remote", dj, "queue").splitlines()] == [
        "> 1  Probe 0",
        "  2  Probe 2",
        "  3  Probe 1",
        "  4  Probe 2",
        "  5  Probe 1",
    ]
    queue = json.loads(output("remote", dj, "queue", "--json"))
    assert queue["entry"] == queue["queue"][0]["id"]


def test_a_refusal_is_the_servers_own(server, room):
    body = server.request(f"{room.path}/intents", {"type": "play"}, key=room.listen_key).body
    refusal = json.loads(body)
    assert complaint("remote", room.url(), "play") == f"tutti: {refusal['error']['message']}\n"
    result = run("remote", room.url(), "play", "--json")
    assert (result.returncode, json.loads(result.stdout), result.stderr) == (1, refusal, "")
    for action in ("status", "watch"):
        assert "not valid" in complaint("remote", room.url(key="wrong"), action)


def test_a_mistake_exits_with_2_and_shows_no_key(room, dj):
    for arguments in (["remote", "play", dj], ["remote", dj, "seek", dj], ["rooms", dj], [dj]):
        assert room.dj_key not in complaint(*arguments, status=2)
    result = run("remote", dj, "dance", "--json")
    assert (result.returncode, json.loads(result.stdout)["error"]["code"]) == (2, "usage")


@pytest.mark.parametrize("action", ["status", "watch"])
def test_a_server_that_is_down_is_named(action):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        origin = f"http://127.0.0.1:{unheard.getsockname()[1]}"
        assert origin in complaint("remote", f"{origin}/r/den#key", action)


def test_a_proxy_in_the_environment_is_not_used(workspace, room, mock):
    proxy = mock(lambda peer: peer.answer(502)).partition("/music")[0]
    variables = {"http_proxy": proxy.removeprefix("http://"), "no_proxy": "", "NO_PROXY": ""}
    assert output("remote", room.url(), "status", **variables).startswith("Paused")
    assert Watcher(workspace, room.url(), **variables).lines(1)[0].startswith("Paused")


def test_https_needs_a_trusted_certificate_for_that_host(workspace, music):
    chain, key = make_certificate(workspace.folder())
    other, _ = make_certificate(workspace.folder())
    server = Server(workspace, music, "--tls-cert", chain, "--tls-key", key, certificate=chain)
    link = Room(server).url().replace("http:", "https:")
    assert output("remote", link, "status", "--ca-file", chain).startswith("Paused")
    assert Watcher(workspace, link, "--ca-file", chain).lines(1)[0].startswith("Paused")
    misnamed = link.replace("127.0.0.1", "localhost")
    for action in ("status", "watch"):
        for arguments in ([link], [link, "--ca-file", other], [misnamed, "--ca-file", chain]):
            assert "certificate" in complaint("remote", *arguments, action)


def test_watch_tells_each_change_and_ends_on_an_interrupt(workspace, room):
    watcher = Watcher(workspace, room.url(), "--json")
    watcher.events(1)
    intents = [("seek", {"position": 28.5}), ("play", {}), None, ("pause", {})]
    for count, intent in enumerate(intents, 2):
        if intent:
            room.send(intent[0], **intent[1])
        watcher.events(count)
    watcher.process.send_signal(signal.SIGINT)
    assert watcher.process.wait(5) == 0
    assert [(event["event"], event["track"]["title"]) for event in watcher.events(5)] == [
        ("status", "Probe 0"),
        ("seek", "Probe 0"),
        ("play", "Probe 0"),
        ("track", "Probe 1"),
        ("pause", "Probe 1"),
    ]


def test_watch_comes_back_as_the_same_member(workspace, server, room):
    link = Link(server.port, 0, 0, seed=1)
    watcher = Watcher(workspace, room.url(port=link.port), "--json")
    watcher.events(1)
    members = room.state()["members"]
    link.cut(0.5)
    room.send("next")
    wait_for(lambda: (seen := watcher.events(3)[-1])["event"] == "status" and seen, "the return")
    events = watcher.events(3)
    assert "disconnected" in [event["event"] for event in events]
    assert events[-1]["track"]["title"] == "Probe 1"
    assert room.state()["members"] == members
    assert [member["name"] for member in members] == ["Terminal"]


def test_watch_ends_quietly_when_its_reader_goes(workspace, room):
    command = [BINARY, "remote", room.url(), "watch"]
    process = workspace.spawn(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    assert process.stdout.readline().startswith(b"Paused")
    process.stdout.close()
    assert (process.wait(5), process.stderr.read()) == (0, b"")


def test_watch_answers_pings_waits_as_told_and_accepts_a_ban(mock):
    hellos, times, pongs = [], [], []

    def script(peer):
        hellos.append(peer.upgrade())
        times.append(time.monotonic())
        if len(hellos) > 1:
            return peer.send("error", error={"code": "banned", "message": "You are banned."})
        peer.send("welcome", token="device")
        peer.wfile.write(b"\x89\x01!")
        pongs.append(peer.read_frame())
        peer.send("error", error={"code": "busy", "message": "Busy.", "retryAfter": 0.8})

    result = run("remote", mock(script), "watch")
    assert result.stderr == "tutti: Busy. Trying again.\ntutti: You are banned.\n"
    assert result.returncode == 1
    assert pongs == [(10, b"!")]
    assert times[1] - times[0] >= 0.8
    assert [(hello.get("token"), hello["codecs"]) for hello in hellos] == [
        (None, []),
        ("device", []),
    ]


def test_watch_drops_an_oversized_message(workspace, mock):
    def script(peer):
        peer.upgrade()
        peer.send("welcome", token="device")
        peer.send("state", padding="x" * (5 << 20))

    assert "a message is over" in Watcher(workspace, mock(script)).lines(1)[0]


@pytest.mark.parametrize("action", ["status", "watch"])
def test_a_redirect_is_not_followed(mock, action):
    paths = []

    def script(peer):
        paths.append(peer.path)
        peer.answer(302, Location=f"http://127.0.0.1:{peer.server.server_port}/elsewhere")

    assert "redirects" in complaint("remote", mock(script), action)
    assert paths and all(path.startswith("/music/api/rooms/den") for path in paths)


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [
        (200, lambda: b"<html>", "does not answer as Tutti does"),
        (200, lambda: b"[" * 100_000, "does not answer as Tutti does"),
        (200, lambda: [], "not a room"),
        (200, lambda: bytes(65 << 20), "answer is over"),
        (400, lambda: {"error": {"code": "x", "message": f"\x1b[2J\n{MOCK_KEY}"}}, ": [2J [key]"),
    ],
)
def test_a_strange_answer_gets_one_safe_sentence(mock, status, body, cause):
    assert cause in complaint("remote", mock(lambda peer: peer.answer(status, body())), "status")


def test_next_names_its_entry_and_a_forbidden_add_becomes_a_request(mock):
    intents = []

    def script(peer):
        if peer.command == "GET":
            tracks = {"items": [{"id": "t", "title": "Tune"}]}
            return peer.answer(200, {"playing": True, "entry": 7, "tracks": tracks})
        intents.append(json.loads(peer.rfile.read(int(peer.headers["Content-Length"]))))
        if intents[-1]["type"] == "enqueue":
            return peer.answer(403, {"error": {"code": "forbidden", "message": "No."}})
        return peer.answer(200, {"outcome": "applied"})

    link = mock(script)
    output("remote", link, "next")
    assert output("remote", link, "add", "tune") == "Requested  Tune\n"
    assert intents[::2] == [{"type": "next", "from": 7}, {"type": "request", "track": "t"}]


def test_rooms_reads_every_page(mock):
    rooms = [{"id": str(number), "djKey": "key"} for number in range(501)]

    def script(peer):
        if "/links" in peer.path:
            return peer.answer(404, {})
        offset = int(peer.path.rpartition("offset=")[2])
        peer.answer(200, {"total": len(rooms), "rooms": rooms[offset : offset + 500]})

    origin = mock(script).partition("/r/")[0]
    listing = json.loads(output("rooms", "--server", origin, "--json", TUTTI_ADMIN_TOKEN="token"))
    links = [room["links"]["dj"] for room in listing["rooms"]]
    assert links == [f"{origin}/r/{number}#key" for number in range(501)]


def test_rooms_makes_no_token(workspace, server):
    origin, data = f"http://127.0.0.1:{server.port}", workspace.path / "absent"
    assert "admin-token" in complaint("rooms", "--server", origin, "--data", data)
    assert not data.exists()


def test_rooms_lists_links(workspace, server, room, dj):
    origin, data = f"http://127.0.0.1:{server.port}", workspace.folder()
    (data / "admin-token").write_text(server.token + "\n")
    assert f"  DJ        {dj}\n" in output("rooms", "--server", origin, "--data", data)
    assert "admin" in complaint(
        "rooms", "--server", origin, "--data", data, TUTTI_ADMIN_TOKEN=room.dj_key
    )


def test_volume(room):
    host = room.url(key=room.host_key)
    assert output("remote", host, "volume", 35) == "Volume 35\n"
    assert json.loads(output("remote", room.url(), "volume", "--json")) == {"volume": 0.35}


def test_watch_shows_what_is_said(workspace, room, dj):
    watcher = Watcher(workspace, room.url())
    watcher.lines(1)
    assert output("remote", dj, "say", "good", "evening") == ""
    assert watcher.lines(2)[1].endswith("> good evening")


def test_authors_are_named(workspace, server, room):
    watcher = Watcher(workspace, room.url())
    watcher.lines(1)
    ada = Client(room, {"key": room.dj_key, "name": "Ada"})
    ada.send("enqueue", tracks=[server.tracks()[0]["id"]])
    ada.send("next")
    assert watcher.lines(2)[1] == "Paused  Probe 1  0:00 / 0:20  (by Ada)"
    assert output("remote", room.url(), "queue").endswith("(added by Ada)\n")
