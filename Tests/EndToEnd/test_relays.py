"""What a guest does through a relay, with a real broker. Tests/RoomsTests has the rules."""

import gzip
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from urllib.parse import urlsplit

import pytest
import websocket

from rig.client import Client
from rig.link import Link
from rig.live import send_tone, source_address, wait_for_pitch, wait_for_queue, wait_until_live
from rig.music import tone
from rig.relays import RelayedServer, Subscriber, relay_listeners
from rig.server import ROOT, make_certificate
from rig.workspace import Workspace, wait_for


@pytest.fixture(scope="module")
def server(music):
    with Workspace() as workspace:
        flags = ["--relay-name", "near", "--trusted-proxy", "127.0.0.1"]
        server = RelayedServer(workspace, music, "--log-level", "debug", relay_flags=flags)
        server.call(f"{server.first_room()}/intents", {"type": "pause"})
        yield server
        assert server.process.poll() is server.relay.process.poll() is None


def test_the_page_is_the_servers_own(server, room):
    version = Client(room).until("welcome")["page"]
    assert version.encode() in server.request(f"/r/{room.id}").body
    packed = server.request("/js/client.js", headers={"Accept-Encoding": "gzip"}).body
    assert gzip.decompress(packed) == (ROOT / "Public/js/client.js").read_bytes()
    assert server.refusal("/nothing") == (404, "not_found")
    with pytest.raises(websocket.WebSocketBadStatusException, match="403"):
        Client(room, origin="https://elsewhere.example")


def test_a_relay_serves_https_and_names_its_own_port_for_that(workspace, server, room):
    chain, key = make_certificate(workspace.folder())
    relay = server.add_relay("--tls-cert", chain, "--tls-key", key, "--tls-port", 0)
    assert Client(room, port=relay.port).until("welcome")["securePort"] == relay.secure_port()
    relay.port, relay.certificate = relay.secure_port(), chain
    assert relay.call(room.path)["id"] == room.id
    workspace.kill(relay.process)


def test_its_clock_is_the_servers(server, room):
    clients = [Client(room, port=port) for port in (server.port, server.own_port)]
    relayed, direct = (each.until("welcome")["clock"] for each in clients)
    assert relayed == direct
    assert clients[0].clock_offset() == pytest.approx(clients[1].clock_offset(), abs=0.02)


def test_audio_crosses_the_broker_once_and_no_subject_or_log_holds_a_key(workspace, server, room):
    subscriber = Subscriber(workspace, server.broker)
    other = server.add_relay("--log-level", "debug")
    room.send("play")
    messages = subscriber.take(0.3)
    assert not [subject for subject, _ in messages if room.id in subject]
    clients = [Client.joined(room, port, codecs=["opus"]) for port in [server.port, other.port] * 3]
    room.send("seek", position=10)
    heard = [each.until("audio", lambda audio: audio["position"] >= 10) for each in clients]
    packet = heard[0]["packets"][-1]
    messages += subscriber.take()
    carriers = [subject for subject, body in messages if packet in body]
    assert [subject.split(".")[-2:] for subject in carriers] == [[room.id, "opus"]]

    wait_for(lambda: 3 in relay_listeners(server).values(), "the metrics")
    metrics = server.metrics()
    assert 0 < metrics['tutti_relay_clock_error_seconds{relay="near"}'] < 0.05
    assert 'tutti_relay_lag_seconds{relay="near"}' in metrics and metrics["tutti_broker_connected"]
    public = " ".join(
        [subject for subject, _ in messages] + [server.relay.output(), other.output()]
    )
    assert not [key for key in (room.listen_key, clients[0].token, server.token) if key in public]
    workspace.kill(other.process)


def test_a_large_upload_and_a_large_answer_arrive_whole(workspace, server, room):
    song = tone(workspace.folder() / "song.wav", seconds=30).read_bytes()
    track = server.call(f"{room.path}/uploads", song)["track"]
    assert [song] == [each.read_bytes() for each in (server.data / "uploads").iterdir()]
    assert server.refusal(f"{room.path}/uploads", song, key=room.listen_key) == (403, "forbidden")
    for _ in range(3):
        room.send("enqueue", tracks=[track["id"]] * 2000)
    assert len(room.state()["queue"]) == 6004


def test_a_length_beyond_all_limits_is_refused_at_once(server, room):
    headers = {"Content-Length": "9" * 18}
    assert server.refusal(f"{room.path}/intents", b"", headers=headers) == (413, "too_large")


def test_uploads_that_fill_a_slow_link_leave_room_for_intents(workspace, server, room):
    link = Link(server.broker.port, delay_ms=100, jitter_ms=0, seed=1)
    relay = server.add_relay(url=f"nats://127.0.0.1:{link.port}")
    dj = Client.joined(room, relay.port, key=room.dj_key)
    with ThreadPoolExecutor(24) as pool:
        uploads = [pool.submit(relay.request, "/api/playlists", bytes(600_000)) for _ in range(24)]
        while not all(each.done() for each in uploads):
            assert dj.ask("seek", position=1) == "applied" and relay.is_healthy()
    assert all(b"playlist" in each.result().body for each in uploads)
    workspace.kill(relay.process)


def test_limits_count_the_guests_own_address(server):
    def guess(address):
        headers = {"X-Forwarded-For": address}
        return server.refusal("/api/join", {"code": "000000"}, key=None, headers=headers)[1]

    assert "rate_limited" in [guess("192.0.2.1") for _ in range(15)]
    assert guess("192.0.2.2") == "unknown_code"


def test_a_ban_a_lock_and_a_new_link_count_at_once(server, room):
    guest = Client.joined(room)
    player = server.connect()
    player.request("GET", urlsplit(room.get("links")["streamUrl"]).path)
    stream = player.getresponse()
    assert stream.read(2) == b"\xff\xfb"
    room.send("ban", member=guest.id)
    assert guest.farewell() == "banned"
    room.send("setOptions", locked=True)
    assert Client(room).farewell() == "room_locked"
    server.call(f"{room.path}/links", {"role": "listener"})
    assert Client(room).farewell() == "unauthorized"
    # The stream ends, where it would otherwise bring this much in ten seconds.
    with suppress(ConnectionResetError):
        assert len(stream.read(200_000)) < 200_000


def test_a_dj_goes_live_through_a_relay(workspace, room):
    source = send_tone(workspace, source_address(room), hertz=660)
    wait_until_live(room)
    wait_for_pitch(room, 660)
    workspace.kill(source)
    wait_for_queue(room)


def test_a_socket_that_floods_is_closed_and_harms_no_other(room):
    flooder, other = Client.joined(room), Client.joined(room)
    for _ in range(100):
        flooder.send("listen", codecs=[], padding="x" * 60_000)
    flooder.until("error", lambda error: "too much" in error["error"]["message"])
    assert other.ask("chat", text="Still here") == "applied"


def test_a_relay_that_is_told_to_stop_sends_its_listeners_away_in_turn(server, room):
    relay = server.add_relay()
    clients = [Client.joined(room, relay.port) for _ in range(10)]
    relay.process.send_signal(signal.SIGTERM)
    start = time.monotonic()
    assert [each.until("close")["code"] for each in clients] == [1001] * 10
    assert time.monotonic() - start > 0.9
    assert relay.process.wait(10) == 0
    wait_for(lambda: room.state()["memberCount"] == 0, "the members to leave")
