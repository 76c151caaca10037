import re
import signal
import socket

import pytest

from rig.client import Client
from rig.command import run
from rig.server import Room, Server, make_certificate
from rig.workspace import wait_for


@pytest.fixture
def assert_refused(workspace):
    def check(arguments, cause):
        result = run(
            "serve", "--host", "127.0.0.1", "--port", 0, "--data", workspace.path, *arguments
        )
        assert result.returncode in (1, 2)
        assert result.stdout == ""
        assert len(result.stderr.splitlines()) == 1
        assert cause in result.stderr

    return check


def test_help_and_version():
    assert "tutti serve [FOLDER...]" in run("--help").stdout
    assert re.fullmatch(r"tutti \d+\.\d+\.\d+\n", run("--version").stdout)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--prot", "1"], "did you mean --port?"),
        (["--port=many"], "--port takes a whole number"),
        (["--port"], "--port needs a value"),
        (["/no/such/music"], '"/no/such/music": no such file or directory'),
        ([__file__], "not a directory"),
        (["--data", __file__], "data folder"),
        (["--tls-cert", "/no/cert"], "must be given together"),
        (
            ["--tls-cert", "/no/cert", "--tls-key", "/no/key"],
            'cannot read the certificate "/no/cert"',
        ),
    ],
)
def test_a_mistake_gets_one_sentence(assert_refused, arguments, cause):
    assert_refused(arguments, cause)


def test_a_port_in_use_is_named(assert_refused):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert_refused(["--port", taken.getsockname()[1]], "already in use")


def test_a_wrong_certificate_is_named(assert_refused, workspace):
    chain, key = make_certificate(workspace.folder())
    _, other_key = make_certificate(workspace.folder())
    assert_refused(["--tls-cert", chain, "--tls-key", other_key], "does not belong")
    assert_refused(["--tls-cert", key, "--tls-key", key], "not a usable PEM certificate")
    assert_refused(["--tls-cert", chain, "--tls-key", chain], "not a PEM private key")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_closes_sockets_and_exits_cleanly(workspace, music, number):
    server = Server(workspace, music)
    client = Client(Room(server))
    client.until("welcome")
    server.process.send_signal(number)
    assert client.until("close")["code"] == 1001
    assert server.process.wait(10) == 0


def test_with_no_folder_the_first_room_plays_demo_tunes(workspace):
    server = Server(workspace, None)
    tracks = server.tracks()
    assert len({track["title"] for track in tracks}) == 12
    assert len({path.read_bytes()[-20_000:] for path in server.data.glob("demo/*")}) == 12
    assert all(track["artists"] == ["Tutti"] and 15 < track["duration"] < 40 for track in tracks)

    links = re.findall(r"(Listener|DJ|Admin) +\S+/r/(\w+)#(\w+)", server.output())
    assert [name for name, _, _ in links] == ["Listener", "DJ", "Admin"]
    for name, room, key in links:
        state = server.call(f"/api/rooms/{room}", key=key)
        assert state["playing"] and len(state["queue"]) == 12
        status = server.request(f"/api/rooms/{room}/intents", {"type": "play"}, key=key).status
        assert status == (403 if name == "Listener" else 200)


def test_the_first_room_is_filled_up_to_the_queue_limit(workspace, music):
    server = Server(workspace, music, "--max-queue", 2)
    assert len(server.call(server.first_room())["queue"]) == 2
    assert wait_for(lambda: "The queue is full" in server.output(), "a warning")
