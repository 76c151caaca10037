"""Who a request is from, and what links hold, with and without a proxy."""

import http.client
import json
import ssl
import time
from contextlib import suppress

import pytest
import websocket

from rig.client import Client
from rig.command import output
from rig.proxy import CONFIGURATIONS, Proxy
from rig.server import Room, Server
from rig.workspace import wait_for

TRUSTING = ("--trusted-proxy", "127.0.0.0/8")
CLAIMS = {
    "X-Forwarded-Proto": "https",
    "X-Forwarded-Host": "example.org",
    "X-Forwarded-Prefix": "/music/",
}


def join(room, address):
    client = Client(room, header=[f"X-Forwarded-For: {address}"])
    client.until("welcome")
    return client


def test_a_client_that_only_answers_pings_outlives_the_time_outs_of_tutti_and_nginx(
    workspace, music
):
    proxy, server = Proxy(workspace, "nginx-root.conf"), Server(workspace, music, *TRUSTING)
    proxy.start(server)
    room = Room(server)
    server.certificate = proxy.chain
    client = Client(room, port=proxy.port)
    server.certificate = None
    client.until("state")
    # It sends nothing but pongs, and nginx counts only what the server sends.
    end = time.monotonic() + 62
    while (left := end - time.monotonic()) > 0:
        client.socket.settimeout(left)
        with suppress(websocket.WebSocketTimeoutException):
            assert client.socket.recv_data(control_frame=True)[0] != websocket.ABNF.OPCODE_CLOSE
    client.socket.settimeout(10)
    room.send("play")
    assert client.until("state", lambda state: state["playing"])


@pytest.mark.parametrize(
    ("flags", "base"),
    [
        ((), "http://127.0.0.1:{port}/"),
        (("--trusted-proxy", "127.0.0.2"), "http://127.0.0.1:{port}/"),
        (TRUSTING, "https://example.org/music/"),
        ((*TRUSTING, "--public-url", "https://tutti.test:8/a b"), "https://tutti.test:8/a%20b/"),
    ],
)
def test_links_follow_only_a_trusted_proxy_or_the_public_url(workspace, music, flags, base):
    server = Server(workspace, music, *flags)
    room, base = Room(server), base.format(port=server.port)
    assert room.get("links", headers=CLAIMS)["links"][0]["url"] == (
        f"{base}r/{room.id}#{room.listen_key}"
    )


def test_the_public_url_is_printed_listed_and_allowed_as_an_origin(workspace, music):
    server = Server(workspace, music, "--public-url", "https://example.org/music")
    assert "Listener  https://example.org/music/r/" in server.output()
    listing = output("rooms", TUTTI_PORT=server.port, TUTTI_ADMIN_TOKEN=server.token)
    assert "Listener  https://example.org/music/r/" in listing
    assert Client(Room(server), origin="https://example.org").until("welcome")


def test_a_stranger_cannot_pass_the_origin_check_with_a_forwarded_host(server):
    headers = CLAIMS | {"Origin": "https://example.org"}
    assert server.refusal("/api/rooms", {"name": "a"}, headers=headers)[1] == "forbidden_origin"


@pytest.mark.parametrize("is_trusted", [True, False])
def test_connections_are_counted_by_client_only_behind_a_trusted_proxy(
    workspace, music, is_trusted
):
    server = Server(workspace, music, "--max-per-address", 2, *(TRUSTING if is_trusted else ()))
    room = Room(server)
    first = [join(room, "192.0.2.1") for _ in range(2)]
    # What a client puts in front of its own address changes nothing.
    with pytest.raises(websocket.WebSocketBadStatusException, match="429"):
        join(room, "192.0.2.9, 192.0.2.1")
    if not is_trusted:
        with pytest.raises(websocket.WebSocketBadStatusException, match="429"):
            join(room, "192.0.2.2")
        return
    assert all(join(room, f"192.0.2.{number}") for number in range(2, 30))
    first[0].socket.close()
    claim = {"X-Forwarded-For": "192.0.2.1"}
    assert wait_for(lambda: server.request("/healthz", headers=claim).status == 200, "a place")


def test_one_guest_guessing_codes_does_not_lock_out_the_others(workspace, music):
    server = Server(workspace, music, *TRUSTING)

    def guess(address):
        claim = {"X-Forwarded-For": address}
        return server.refusal("/api/join", {"code": "00000000"}, key=None, headers=claim)[1]

    assert any(guess("192.0.2.1") == "rate_limited" for _ in range(50))
    assert guess("192.0.2.2") == "unknown_code"


@pytest.mark.parametrize("name", CONFIGURATIONS)
def test_a_shipped_configuration_tells_the_truth_whatever_the_client_claims(workspace, music, name):
    proxy, server = Proxy(workspace, name), Server(workspace, music, *TRUSTING)
    proxy.start(server)
    room = Room(server)
    context = ssl.create_default_context(cafile=proxy.chain)
    connection = http.client.HTTPSConnection("127.0.0.1", proxy.port, context=context)
    headers = {"Authorization": f"Bearer {room.dj_key}", "X-Forwarded-Host": "other.test"}
    headers |= {"X-Forwarded-Proto": "http", "X-Forwarded-Prefix": "/other"}
    connection.request("GET", f"{proxy.prefix}{room.path}/links", headers=headers)
    assert json.load(connection.getresponse())["base"] == proxy.base("127.0.0.1")
    if proxy.prefix:
        connection.request("GET", proxy.prefix)
        assert connection.getresponse().getheader("Location").endswith("/music/")


def test_only_an_allowed_origin_is_told_that_it_may_read(workspace, music):
    server = Server(workspace, music, "--allow-origin", "https://friend.test/page")
    for path, method, status in [
        ("/js/client.js", "GET", 200),
        ("/api/rooms", "GET", 401),
        ("/api/rooms", "OPTIONS", 204),
    ]:
        friend, stranger = (
            server.request(path, key=None, method=method, headers={"Origin": origin})
            for origin in ("https://friend.test", "https://other.test")
        )
        assert friend.status == status
        assert friend.getheader("Access-Control-Allow-Origin") == "https://friend.test"
        assert not any(name.startswith("Access-") for name, _ in stranger.getheaders())
