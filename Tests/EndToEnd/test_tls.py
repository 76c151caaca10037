import os
import pty
import signal
import socket
import ssl
import subprocess

import pytest

from rig.client import Client
from rig.command import ENVIRONMENT, output
from rig.server import BINARY, Room, Server, expired, make_certificate
from rig.workspace import wait_for

LAX_POLICY = """openssl_conf = a
[a]
ssl_conf = b
[b]
system_default = c
[c]
MinProtocol = TLSv1
CipherString = DEFAULT:@SECLEVEL=0
"""


def secure_server(workspace, music, **options):
    chain, key = make_certificate(workspace.folder())
    flags = ("--tls-cert", chain, "--tls-key", key)
    return Server(workspace, music, *flags, certificate=chain, **options)


def presented(port, context=None, host="127.0.0.1"):
    if not context:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    plain = socket.create_connection(("127.0.0.1", port))
    with context.wrap_socket(plain, server_hostname=host) as secure:
        return ssl.DER_cert_to_PEM_cert(secure.getpeercert(binary_form=True))


def hang_up(server, expected):
    before = server.output().count(expected)
    server.process.send_signal(signal.SIGHUP)
    wait_for(lambda: server.output().count(expected) > before, expected)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_nothing_older_than_tls_1_2_whatever_the_system_allows(workspace, music):
    (policy := workspace.path / "openssl.cnf").write_text(LAX_POLICY)
    server = secure_server(workspace, music, environment={"OPENSSL_CONF": str(policy)})
    context = ssl.create_default_context(cafile=server.certificate)
    context.set_ciphers("DEFAULT:@SECLEVEL=0")
    context.minimum_version = ssl.TLSVersion.TLSv1
    for version in (ssl.TLSVersion.TLSv1_2, ssl.TLSVersion.TLSv1_3):
        context.maximum_version = version
        assert presented(server.port, context)
    for version in (ssl.TLSVersion.TLSv1, ssl.TLSVersion.TLSv1_1):
        context.maximum_version = version
        with pytest.raises(ssl.SSLError, match="TLSV1_ALERT_PROTOCOL_VERSION"):
            presented(server.port, context)


def test_a_renewed_certificate_loads_and_listeners_stay(workspace, music):
    server = secure_server(workspace, music)
    room = Room(server)
    room.send("play")
    room.settled_state()
    assert "https://127.0.0.1" in server.output()
    client = Client(room, {"codecs": ["opus"]})
    # By then the room has audio in hand, which a busy machine needs.
    end = client.until("audio", lambda audio: audio["position"] > 3)["end"]

    # Another type of key, which OpenSSL would otherwise offer beside the old.
    chain, key = make_certificate(server.certificate.parent, "rsa:2048")
    renewed = chain.read_text()
    assert presented(server.port) != renewed
    hang_up(server, "Loaded the certificate")
    assert presented(server.port) == presented(server.port, host="lan.test") == renewed

    chain.write_bytes(expired(chain, key))
    hang_up(server, "is not valid now")
    key.write_text("half a file")
    hang_up(server, "Kept the old certificate")
    assert presented(server.port) == renewed
    while (audio := client.until("audio"))["position"] < 11:
        assert audio["start"] == pytest.approx(end)
        end = audio["end"]


def test_the_whole_chain_is_sent(workspace, music):
    (authority, authority_key), folder = make_certificate(workspace.folder()), workspace.folder()
    leaf, key = make_certificate(folder, f"rsa:2048 -CA {authority} -CAkey {authority_key}")
    leaf.write_text(leaf.read_text() + authority.read_text())
    server = Server(workspace, music, "--tls-cert", leaf, "--tls-key", key, "--tls-port", 0)
    command = ["openssl", "s_client", "-showcerts", "-connect", f"127.0.0.1:{server.secure_port()}"]
    shown = subprocess.run(command, input="", capture_output=True, text=True).stdout
    assert authority.read_text() in shown
    # Browsers accept it, so links stay on https.
    base = f"https://127.0.0.1:{server.secure_port()}/"
    assert Room(server).get(f"links?base={base}")["base"] == base


def test_a_self_signed_certificate_serves_beside_plain_http_and_is_kept(workspace, music):
    server = Server(workspace, music, "--tls-self-signed")
    room, port, file = Room(server), server.secure_port(), server.data / "self-signed.crt"
    trust = ssl.create_default_context(cafile=file)
    first = presented(port, trust)
    assert presented(port, trust, "localhost") == presented(port, trust, socket.gethostname())
    assert (server.data / "self-signed.key").stat().st_mode & 0o777 == 0o600
    assert Client(room).until("welcome")["securePort"] == port
    secure_link = f"https://127.0.0.1:{port}/r/{room.id}#{room.listen_key}"
    assert "Probe 0" in output("remote", secure_link, "status", TUTTI_CA_FILE=file)
    # Guests are spared the warning.
    base = room.get(f"links?base=https://127.0.0.1:{port}/")["base"]
    assert base == f"http://127.0.0.1:{server.port}/"

    # Below the ports that outgoing connections take, so that the next one is free too.
    server.port = 20_000 + os.getpid() % 5000 * 2
    server.restart()
    assert server.secure_port() == server.port + 1
    assert presented(server.secure_port()) == first


@pytest.mark.parametrize("fault", ["expiring", "damaged", "elsewhere"])
def test_a_self_signed_certificate_that_will_not_do_is_made_again(workspace, music, fault):
    server = Server(workspace, music, "--tls-self-signed")
    file, key = server.data / "self-signed.crt", server.data / "self-signed.key"
    name, days = ("192.0.2.1", 500) if fault == "elsewhere" else ("127.0.0.1", 5)
    command = f"openssl req -x509 -key {key} -subj /CN=a -days {days} -out {file}"
    subprocess.run([*command.split(), "-addext", f"subjectAltName=IP:{name}"], check=True)
    if fault == "damaged":
        file.write_text("")
    hang_up(server, "Loaded the certificate")
    assert "has 4 days" not in server.output()
    assert presented(server.secure_port(), ssl.create_default_context(cafile=file))


def test_a_hang_up_stops_the_server_only_when_its_terminal_has_gone(workspace, music):
    screen, terminal = pty.openpty()
    command = [BINARY, "serve", music, "--host", "127.0.0.1", "--port", 0]
    process = workspace.spawn(
        [*command, "--data", workspace.folder()], env=ENVIRONMENT, stdout=terminal
    )
    os.close(terminal)
    assert os.read(screen, 100)
    process.send_signal(signal.SIGHUP)
    with pytest.raises(subprocess.TimeoutExpired):
        process.wait(0.5)
    os.close(screen)
    process.send_signal(signal.SIGHUP)
    assert process.wait(10) == 0
