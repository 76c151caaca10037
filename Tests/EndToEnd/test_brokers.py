"""Relays and their broker: outages, several servers, versions, passwords, TLS and permissions."""

import json
import re

import pytest

from rig.client import Client
from rig.command import complaint, run
from rig.nats_credentials import make_credentials
from rig.network import two_hosts
from rig.relays import NATS_SERVER, Broker, Relay, RelayedServer, Subscriber
from rig.server import BINARY, ROOT, Room, Server, free_port, make_certificate
from rig.workspace import wait_for


@pytest.fixture
def doctor(workspace, music):
    quiet = ("--data", workspace.path / "data", "--host", "127.0.0.1", "--port", 0)
    return lambda *flags: run("doctor", music, *quiet, *flags)


def test_a_relay_outlasts_a_restart_of_the_broker_and_of_the_server(workspace, music):
    server = RelayedServer(workspace, music)
    room = Room(server)
    dj = Client.joined(room, key=room.dj_key)
    server.broker.kill()
    wait_for(lambda: not server.relay.is_healthy(), "/healthz to fail")
    assert server.refusal(room.path) == (503, "server_unreachable")
    assert server.request(f"/r/{room.id}").status == 200
    server.broker.start()
    server.relay.wait_for_health()
    dj = Client.joined(room, token=dj.token)

    server.process.terminate()
    assert dj.until("close")["code"] == 1001
    assert not server.relay.is_healthy()
    server.process.wait()
    server.start()
    assert Client.joined(room, token=dj.token).id == dj.id


def test_a_relay_on_another_host_comes_through_a_partition(workspace, music):
    attic, shelf = two_hosts(workspace)
    nats = ["--nats", attic.address, "--host", "127.0.0.1"]
    attic.spawn(NATS_SERVER, "--addr", attic.address)
    serve = [BINARY, "serve", music, "--data", workspace.folder(), *nats]
    attic.spawn("env", f"TUTTI_ADMIN_TOKEN={'a' * 26}", *serve)
    shelf.spawn(BINARY, "relay", *nats)

    def call(path, *options):
        curl = ["curl", "--noproxy", "*", "--silent", "--oauth2-bearer", "a" * 26, *options]
        return json.loads(shelf.run(*curl, f"http://127.0.0.1:8440{path}") or "{}")

    wait_for(lambda: call("/healthz").get("status"), "the relay")
    room = f"/api/rooms/{call('/api/rooms')['rooms'][0]['id']}"
    shelf.run("ip", "link", "set", "lan", "down")
    wait_for(lambda: "error" in call("/healthz"), "/healthz to fail")
    lost = call(f"{room}/intents", "--data", '{"type": "chat", "text": "Lost"}')
    assert lost["error"]["code"] == "server_unreachable"
    shelf.run("ip", "link", "set", "lan", "up")
    wait_for(lambda: call("/healthz").get("status"), "the relay to be back")
    call(f"{room}/intents", "--data", '{"type": "chat", "text": "Back"}')
    assert [each["text"] for each in call(f"{room}/chat")["messages"]] == ["Back"]


def test_two_servers_share_a_broker(workspace, music):
    broker = Broker(workspace)
    servers = [Server(workspace, music, "--nats", broker.url) for _ in range(2)]
    names = [re.search(r'know this server as "(\w+)"', each.output())[1] for each in servers]
    wait_for(lambda: all(each.metrics()["tutti_broker_connected"] for each in servers), "both")
    unsure = Relay(workspace, broker.url, waits=False)
    unsure.wait_for_output("several servers")
    assert all(name in unsure.output() for name in names) and not unsure.is_healthy()
    for name, own, other in zip(names, servers, reversed(servers), strict=True):
        relay = Relay(workspace, broker.url, "--nats-name", name)
        assert [relay.request("/api/rooms", key=each.token).status for each in (own, other)] == [
            200,
            401,
        ]


def test_another_version_is_refused_by_name_on_both_sides(workspace, music):
    broker, future = Broker(workspace), {"run": "r", "version": "9.0", "protocol": 99}
    relay = Relay(workspace, broker.url, "--relay-name", "near", "--nats-name", "new", waits=False)
    subscriber = Subscriber(workspace, broker, "tutti.find.>")
    subject, _ = wait_for(subscriber.take, "the search")[0]
    subscriber.publish(subject.replace("find", "found"), json.dumps({"name": "new"} | future))
    relay.wait_for_output('The relay "near" is refused')
    assert '"new" is Tutti 9.0' in relay.output() and not relay.is_healthy()

    server = Server(workspace, music, "--nats", broker.url)

    def is_refused():
        subscriber.publish("tutti.find.far.r", json.dumps({"name": "far"} | future))
        return 'The relay "far" is refused: it is Tutti 9.0' in server.output()

    wait_for(is_refused, "the server's warning")


def test_the_shipped_permissions_let_a_relay_work_and_confine_it(
    workspace, music, doctor, monkeypatch
):
    for user in ("MAIN", "ONE", "TWO"):
        monkeypatch.setenv(f"{user}_PASSWORD", f'"secret-{user}"')
    broker = Broker(workspace, (ROOT / "deploy/relays/nats.conf").read_text())

    def url(user, password=None):
        return broker.url.replace("//", f"//{user}:{password or 'secret-' + user.upper()}@")

    server = Server(workspace, music, "--nats", url("main"), "--nats-name", "main")
    relay = Relay(workspace, url("one"), "--relay-name", "one")
    room = Room(server)
    room.send("play")
    assert Client(room, {"codecs": ["opus"]}, relay.port).until("audio")

    login = {"user": "two", "pass": "secret-TWO"}
    for subject in ("tutti.up.main.>", "tutti.down.main.*.one.*"):
        assert "Permissions Violation" in Subscriber(workspace, broker, subject, login).errors[0]
    misnamed = Relay(workspace, url("two"), "--relay-name", "one", waits=False)
    misnamed.wait_for_output("Permissions Violation")
    wrong = Relay(workspace, url("two", "secret-wrong"), waits=False)
    wrong.wait_for_output("Authorization Violation")

    assert doctor("--nats", url("main"), "--nats-name", "main").returncode == 0
    refused = doctor("--nats", url("one"), "--nats-name", "main")
    assert refused.returncode == 1 and "refuses what a server needs" in refused.stdout
    outputs = [each.output() for each in (server, relay, misnamed, wrong)]
    assert "secret-" not in "".join(outputs) + refused.stdout


def test_tls_checks_both_sides(workspace, music, doctor):
    chain, key = make_certificate(workspace.folder())
    files = f'cert_file: "{chain}", key_file: "{key}", ca_file: "{chain}"'
    broker = Broker(workspace, f"tls {{ {files}, verify: true, timeout: 10 }}")
    url = broker.url.replace("nats:", "tls:")
    flags = ["--nats-ca", chain, "--nats-cert", chain, "--nats-key", key]
    server = Server(workspace, music, "--nats", url, *flags)
    assert Relay(workspace, url, *flags, token=server.token).tracks() == server.tracks()

    assert "self-signed" in doctor("--nats", url, *flags[2:]).stdout
    assert "mismatch" in doctor("--nats", url.replace("127.0.0.1", "localhost"), *flags).stdout
    assert doctor("--nats", url, *flags[:2]).returncode == 1
    plain = Broker(workspace).url.replace("nats:", "tls:")
    assert doctor("--nats", plain).returncode == 1


def test_a_credentials_file_signs_in(workspace, doctor):
    settings, credentials = make_credentials(workspace.folder())
    url = Broker(workspace, settings).url
    assert doctor("--nats", url, "--nats-credentials", credentials).returncode == 0
    assert "Authorization Violation" in doctor("--nats", url).stdout


def test_the_doctor_names_a_node_that_is_down(workspace, doctor):
    down = f"127.0.0.1:{free_port()}"
    result = doctor("--nats", f"{Broker(workspace).url},{down}")
    assert result.returncode == 0 and f"warning  Cannot use the broker at {down}" in result.stdout
    assert doctor("--nats", down).returncode == 1


def test_mistaken_flags_are_named_and_show_no_password():
    assert "needs --nats" in complaint("relay", status=2)
    for url in ("http://ada:secret@127.0.0.1", "nats://ada:secret", "nats://ada:secret@"):
        text = complaint("relay", "--nats", url, status=2)
        assert "--nats takes addresses" in text and "secret" not in text
    relay = ("relay", "--nats", "127.0.0.1:1", "--host", "127.0.0.1", "--port", 0)
    assert "takes no folder" in complaint(*relay, "music", status=2)
    assert "letters" in complaint(*relay, "--relay-name", "a.>", status=2)
    assert "together" in complaint(*relay, "--nats-key", "key.pem", status=2)
    assert '"/no.creds"' in complaint(*relay, "--nats-credentials", "/no.creds")
