import itertools
import json
import socket
import time

import pytest

from rig.server import Room, Server, make_certificate
from rig.workspace import wait_for


def exchange(server, request):
    """Sends raw bytes, and returns all that comes back before the server closes."""
    with socket.create_connection(("127.0.0.1", server.port), timeout=15) as connection:
        connection.sendall(request)
        return b"".join(iter(lambda: connection.recv(65536), b""))


def test_tracks_are_listed_in_pages_and_searched(server):
    server.wait_for_analysis()
    listing = server.call("/api/tracks?limit=1&offset=1")
    assert listing | {"tracks": None} == {
        "scanning": False,
        "pending": 0,
        "total": 3,
        "tracks": None,
    }
    assert listing["tracks"][0] | {"id": None, "waveform": None} == {
        "id": None,
        **dict.fromkeys(["waveform", "cover", "albumId", "albumArtist", "disc", "number", "year"]),
        "side": None,
        "upload": False,
        "favourite": False,
        "live": None,
        "genres": [],
        "missing": False,
        "analysed": True,
        "podcast": None,
        "path": "01.mp3",
        "title": "Probe 1",
        "artists": [],
        "album": None,
        "duration": 20,
        "hasCover": False,
        "chapters": [],
    }
    assert server.call("/api/tracks?limit=&offset=&q=PROBE+02%2Emp3")["total"] == 1
    for query in ("limit=501", "limit=-1", "offset=x", "offset=99999999999999999999"):
        assert server.refusal(f"/api/tracks?{query}") == (400, "invalid_field")


def test_a_new_room_is_empty_and_paused(server):
    created = server.call("/api/rooms", {"name": "New"})
    state = server.call(f"/api/rooms/{created['id']}", key=created["listenKey"])
    fields = [state[name] for name in ("playing", "position", "duration", "track", "queue")]
    assert fields == [False, 0, None, None, []]


def test_each_key_opens_what_it_should(server, room):
    keys = [
        None,
        "wrong",
        Room(server).host_key,
        room.listen_key,
        room.dj_key,
        room.host_key,
        server.token,
    ]
    expected = [
        ("/healthz", None, [200] * 7),
        ("/api/tracks", None, [401, 401, 200, 403, 200, 200, 200]),
        ("/api/rooms", {"name": "x"}, [401, 401, 403, 403, 403, 403, 200]),
        (room.path, None, [401, 401, 403, 200, 200, 200, 200]),
        (f"{room.path}/intents", {"type": "pause"}, [401, 401, 403, 403, 200, 200, 200]),
        ("/api/rooms/nowhere", None, [401, 401, 403, 403, 403, 403, 404]),
    ]
    for path, body, statuses in expected:
        assert [server.request(path, body, key=key).status for key in keys] == statuses, path


def test_bad_intents_leave_the_room_as_it_was(server, room):
    server.wait_for_analysis()
    room.send("seek", position=7)
    before = room.settled_state() | {"at": None, "timeline": None}
    cases = [
        (b"{", 400, "invalid_json"),
        (b"", 400, "invalid_json"),
        (b"[" * 5000, 400, "invalid_json"),
        (b'{"type": "seek", "position": NaN}', 400, "invalid_json"),
        (b" " * 200_000, 413, "too_large"),
        ({"type": "dance"}, 400, "unknown_type"),
        ({"type": "seek", "position": -1}, 400, "invalid_field"),
        ({"type": "seek", "position": 1e300}, 400, "invalid_field"),
        ({"type": "seek", "position": "9"}, 400, "invalid_field"),
        ({"type": "enqueue", "tracks": [before["track"]["id"], "no"]}, 404, "unknown_track"),
        ({"type": "remove", "entry": 99}, 404, "unknown_entry"),
        ({"type": "previous"}, 409, "no_previous_track"),
    ]
    for body, status, code in cases:
        assert server.refusal(f"{room.path}/intents", body) == (status, code)
    assert room.state() | {"at": None, "timeline": None} == before


def test_a_position_past_the_end_is_clamped(room):
    room.send("seek", position=5000)
    assert room.settled_state()["position"] == 30


def test_an_intent_with_an_id_is_applied_once(server, room):
    for _ in range(2):
        reply = room.send("enqueue", tracks=[server.tracks()[0]["id"]], id="once")
        assert reply == {"id": "once", "outcome": "applied"}
    assert len(room.state()["queue"]) == 4


def test_the_page_is_served_and_revalidates(server, room):
    page = server.request(f"/r/{room.id}", key=None)
    assert page.headers["Content-Type"].startswith("text/html")
    headers = {"If-None-Match": page.headers["ETag"]}
    assert server.request(f"/r/{room.id}", key=None, headers=headers).status == 304
    assert server.request("/js/main.js", method="HEAD").body == b""


@pytest.mark.parametrize("path", ["/../Package.swift", "/js/%2e%2e/%2e%2e/LICENSE", "/api/none"])
def test_nothing_else_is_served(server, path):
    assert server.refusal(path) == (404, "not_found")


def test_a_connection_carries_many_requests(server, room):
    connection = server.connect()
    headers = {"Authorization": f"bearer {room.dj_key}"}
    for body in [b'{"type": "pause"}', None] * 3:
        connection.request(
            "POST" if body else "GET", room.path + ("/intents" if body else ""), body, headers
        )
        response = connection.getresponse()
        assert response.status == 200 and response.read()


@pytest.mark.parametrize("is_secure", [False, True])
def test_headers_that_libwebsockets_would_misread(workspace, music, is_secure):
    chain, key = make_certificate(workspace.folder())
    flags = ("--tls-cert", chain, "--tls-key", key) if is_secure else ()
    server = Server(workspace, music, *flags, certificate=chain if is_secure else None)
    login = {"Authorization": f"Bearer {server.token}"}
    connection = server.connect()
    for headers in [
        {"Upgrade": "TLS/1.2", "Connection": "Upgrade"} | login,
        {"X-Auth": "1"} | login,
        {"x-forwarded": ""} | login,
        login | {"Sec": "last"},
    ]:
        connection.request("GET", "/api/tracks?q=;no-such-song&limit=1", headers=headers)
        response = connection.getresponse()
        assert (response.status, json.load(response)["total"]) == (200, 0), headers


def test_unusual_requests_are_answered_or_closed(workspace, music):
    server = Server(workspace, music, "--handshake-seconds", 1)
    post = (
        f"POST /api/rooms HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {server.token}\r\n".encode()
    )
    upgrade = b"Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABk\r\n"
    cases = [
        (post + b"\r\n", b"HTTP/1.1 200"),
        (post + b"Content-Length: 0\r\n\r\n", b"HTTP/1.1 200"),
        (post + b"Content-Length: 2\r\n\r\n{}GET /healthz HTTP/1.1\r\n\r\n", b"HTTP/1.1 200"),
        (post + b"Content-Length: 2\r\n\r\n{}\r\n", b"HTTP/1.1 200"),
        (post + upgrade + b"Content-Length: 2\r\n\r\n{}", b"HTTP/1.1 200"),
        (post + b"Expect: 100-continue\r\nContent-Length: 2\r\n\r\n", b"HTTP/1.1 100"),
        (post + b"Content-Length: -5\r\n\r\n", b"HTTP/1.1 411"),
        (post + b"Transfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n0\r\n\r\n", b"HTTP/1.1 411"),
        (b"DELETE /healthz HTTP/1.0\r\n\r\n", b"HTTP/1.1 405"),
        (b"GET /healthz HTTP/1.1\r\nHo", b""),
        (b"", b""),
    ]
    for request, start in cases:
        assert exchange(server, request)[:12] == start, request
    assert server.call("/healthz")


def test_a_connection_that_takes_over_a_speakers_descriptor_is_served(workspace, music):
    server = Server(workspace, music, "--snapcast-port", 0)
    speakers = ("127.0.0.1", server.snapcast_port())
    for _ in range(20):
        with socket.create_connection(speakers, timeout=30) as speaker:
            speaker.shutdown(socket.SHUT_WR)
            assert speaker.recv(1) == b""
            connection = server.connect()
            connection.connect()
        # The server frees the speaker's connection meanwhile.
        time.sleep(0.01)
        connection.request("GET", "/healthz")
        assert connection.getresponse().status == 200
        connection.close()


def test_a_pipelined_body_is_never_acted_on_and_hangs_nothing(server, room):
    head = f" HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {server.token}\r\n"
    firsts = [
        f"GET /healthz{head}\r\n",
        f"GET /api/tracks{head}\r\n",
        f"POST /x{head}Content-Length: 1\r\n\r\nx",
    ]
    starts = [
        "POST /x",
        "DELETE /api/playlists/x",
        f"POST {room.path}/uploads",
        "\r\nPOST /api/rooms",
    ]
    for first, start, length in itertools.product(firsts, starts, (1, 2, 3000)):
        second = f"{start}{head}Content-Length: {length}\r\nConnection: close\r\n\r\n{'{' * length}"
        assert (
            b"invalid_json" not in exchange(server, (first + second).encode()) or start[0] == "\r"
        )
        assert server.call("/healthz")
    wait_for(lambda: not list((server.data / "uploads").iterdir()), "nothing to be left")


def test_rooms_and_connections_are_limited(workspace, music):
    server = Server(workspace, music, "--max-rooms", 1, "--max-per-address", 3)
    assert server.refusal("/api/rooms", {"name": "x"}) == (409, "too_many_rooms")
    for _ in range(3):
        workspace.enter_context(socket.create_connection(("127.0.0.1", server.port)))
    assert server.refusal("/healthz") == (429, "too_many_connections")
