"""Whatever others do, a healthy listener gets every chunk on time, and the server recovers.

The storms are a tenth of their size unless FULL_STORMS is set.
"""

import json
import os
import shutil
import socket
import sqlite3
import struct
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import pytest
from websocket import ABNF

from rig.client import Client
from rig.crowd import Crowd, playing_room
from rig.music import ffmpeg
from rig.server import Room, Server
from rig.workspace import wait_for

SCALE = 10 if os.environ.get("FULL_STORMS") else 1
DESCRIPTION = json.loads((Path(__file__).parents[2] / "Public/openapi.json").read_text())
# The server's allocator keeps a little for each thread that has been busy.
SPARE_BYTES = 6_000_000
# A sanitizer holds freed memory back, to catch its use.
if os.environ.get("SANITIZED"):
    SPARE_BYTES = 2**40


@contextmanager
def unharmed(room, patience=20, spare_bytes=SPARE_BYTES):
    server, witness = room.server, Crowd.at(room).add(1, room)
    witness.gather(settle=2.5)
    memory, descriptors = server.memory_bytes(), server.descriptors()
    yield
    peak = server.memory_bytes()
    # A room keeps up to three files open.
    wait_for(lambda: server.descriptors() <= descriptors + 2, "the descriptors", patience)
    wait_for(lambda: server.memory_bytes() < memory + spare_bytes, "the memory", patience)
    time.sleep(1.5)
    heard = witness.report()
    sizes = ", ".join(f"{each / 1e6:.1f}" for each in (memory, peak, server.memory_bytes()))
    print(f"\n{heard.messages} chunks; {sizes} MB; {descriptors}, {server.descriptors()} files")
    assert heard.messages > 0 and heard.fed == 1
    assert [heard.late, heard.late_settling, heard.breaks, heard.closed] == [0] * 4


def connect(server):
    address = ("127.0.0.1", server.port)
    return server.workspace.enter_context(socket.create_connection(address, timeout=10))


def frame(payload, opcode=ABNF.OPCODE_TEXT, is_final=True):
    return ABNF(is_final, 0, 0, 0, opcode, 1, payload).format()


def test_clients_that_never_read_never_speak_trickle_or_vanish(workspace):
    room = playing_room(workspace, "--handshake-seconds", 2)
    with unharmed(room, patience=70):
        # To the server, one that has vanished is one that neither reads nor speaks.
        deaf = [Client(room, {"codecs": [codec]}) for codec in ("opus", "pcm") * 50]
        mute = [Client(room, None) for _ in range(50)]
        silent, trickling, greedy = ([connect(room.server) for _ in range(50)] for _ in range(3))
        for each in greedy:
            each.sendall(b"GET /openapi.json HTTP/1.1\r\nHost: a\r\n\r\n" * 100)
        for each in deaf[:10]:
            each.socket.sock.sendall(frame(b"x" * 125, ABNF.OPCODE_PING) * 500)
            each.socket.sock.sendall(frame(b'{"type":"time","sent":1}') * 2000)
        for each in deaf[10:30]:
            each.socket.sock.setsockopt(
                socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0)
            )
            each.socket.shutdown()
        for byte in b"GET /healthz HTTP/1.1\r\nX-Slow: 1":
            time.sleep(0.12)
            for each in trickling:
                with suppress(OSError):
                    each.send(bytes([byte]))
        assert all(each.receive()["error"]["code"] == "hello_required" for each in mute)
        for each in silent + trickling:
            with suppress(ConnectionResetError):
                assert each.recv(100) == b""
    assert room.state()["memberCount"] == 1


EDGES = [2**bits + step for bits in (7, 8, 15, 16, 31, 32, 53, 63, 64, 127) for step in (-1, 0, 1)]
EDGES += ["65504", "3.4028235e38", "1.7976931348623157e308", "1e309", "1e99999", "9" * 400]
EDGES += ["0", "0.0", "5e-324", "2.2250738585072014e-308", "1e-45", "1e-99999", "9223372036.854776"]
NUMBERS = [f"{sign}{edge}" for edge in EDGES for sign in ("", "-")] + ["NaN", "Infinity"]


def messages_with_a_hole(room):
    """Each field of each message, with @ for its value and the other fields well formed."""
    usual = {"entry": 1, "member": 1, "request": 1, "choice": 0, "sound": "identify", "role": "dj"}
    usual |= {
        "tracks": [],
        "text": "a",
        "name": "a",
        "emoji": "🔥",
        "episode": "ep-a",
        "track": "a",
    }
    shapes = [{"type": "time", "sent": 1}, {"type": "report", "roundTrip": 0, "outputLatency": 0}]
    for intent in DESCRIPTION["components"]["schemas"]["Intent"]["oneOf"]:
        fields = intent["properties"]
        needed = {name: usual.get(name, "all") for name in intent["required"][1:]}
        base = {"type": fields["type"]["const"], **needed}
        yield from (base | {name: "@"} for name in fields.keys() - {"type"})
    yield from (shape | {name: "@"} for shape in shapes for name in shape)
    yield from [{"type": "play", "id": "@"}, {"type": "spectate", "spectator": "@"}]
    resume = {"clock": Client(room).until("welcome")["clock"], "epoch": 2, "from": 1}
    hello = {"type": "hello", "protocol": 1, "key": room.listen_key, "codecs": ["opus"]}
    for name in resume:
        yield from (
            hello | {"type": kind, "resume": resume | {name: "@"}} for kind in ("hello", "listen")
        )
    yield from (hello | {"settings": {name: "@"}} for name in ("delay", "volume", "channel"))
    yield from (hello | {name: "@"} for name in hello)


def test_numbers_at_every_extreme_in_every_field(workspace):
    room = playing_room(workspace)
    server, other = room.server, Room(room.server)
    other.send("setOptions", requests=True, skipVotes=True)
    other.send("play")
    track, count = server.tracks()[0]["id"], 0
    with unharmed(room, spare_bytes=2 * SPARE_BYTES):
        for shape in messages_with_a_hole(other):
            texts = [json.dumps(shape).replace('"@"', number) for number in NUMBERS]
            # A new member for each few, so that the throttle refuses none unread.
            step = 1 if shape["type"] == "hello" else 9
            for first in range(0, len(texts), step):
                client = Client(other, None if step == 1 else {"key": server.token})
                client.socket.sock.sendall(
                    b"".join(frame(text.encode()) for text in texts[first:][:step])
                )
                if step == 1:
                    assert client.receive()["type"] in ("welcome", "error")
                else:
                    client.send("time", sent=0.25)
                    client.until("time", lambda reply: reply["sent"] == 0.25)
                client.socket.shutdown()
            count += len(texts)
        paths = [f"{other.path}/chat", other.path, "/api/tracks", f"/api/tracks/{track}/waveform"]
        paths += [f"/api/tracks/{track}/cover", f"/api/tracks/{track}/clip"]
        names = ["offset limit after before", "offset limit", "offset limit", "from to points"]
        for path, words in zip(paths, [*names, "size chapter", "from length"], strict=True):
            for query in (f"{name}={number}" for name in words.split() for number in NUMBERS):
                assert server.request(f"{path}?{query}").status in (200, 400, 404, 409)
        for number in NUMBERS:
            assert server.request(f"/api/speakers/{number}", {"room": None}).status == 404
        server.call(other.path, method="DELETE")
    assert count > 5000


def test_fragmented_oversized_nested_and_undecodable_messages(workspace):
    room = playing_room(workspace)
    probe = '{"type":"time","sent":7,"x":"é🔥"}'.encode()
    pieces = [frame(b"", is_final=False), frame(b"", ABNF.OPCODE_CONT, False) * 1000]
    pieces += [frame(bytes([byte]), ABNF.OPCODE_CONT, False) for byte in probe]
    endless = frame(b"[", is_final=False) + frame(b" " * 999, ABNF.OPCODE_CONT, False) * 70
    with unharmed(room):
        for _ in range(20):
            client = Client.joined(room)
            client.socket.sock.sendall(b"".join(pieces) + frame(b"", ABNF.OPCODE_CONT))
            assert client.until("time")["sent"] == 7
            for text in ("[" * 65_000, '{"a":' * 13_000, '{"type":"chat","text":"\\ud800'):
                client.socket.send(text)
                assert client.until("error")["error"]["code"] == "invalid_json"
                assert room.server.refusal(f"{room.path}/intents", text.encode())[0] == 400
            client.socket.shutdown()
            for data, code, close in [
                (endless, "too_large", 1009),
                (struct.pack(">BBQI", 0x81, 0xFF, 2**63 - 1, 0) + bytes(70_000), "too_large", 1009),
                (frame(b'"\xff"'), "invalid_json", 1007),
                (frame(b'"\xed\xa0\x80"'), "invalid_json", 1007),
            ]:
                client = Client.joined(room)
                client.socket.sock.sendall(data)
                assert client.until("error")["error"]["code"] == code
                assert client.receive() == {"type": "close", "code": close}
                client.socket.shutdown()


def storm(room, count, per_second, intent):
    """From ten DJs. Returns each one's outcome."""
    djs = [Client.joined(room, key=room.dj_key) for _ in range(10)]
    start = time.monotonic()

    def read(dj):
        return [dj.until("result")["outcome"] for _ in range(count // 10)]

    with ThreadPoolExecutor(10) as readers:
        outcomes = readers.map(read, djs)
        for index in range(count):
            time.sleep(max(start + index / per_second - time.monotonic(), 0))
            djs[index % 10].send(id=index, **intent(index))
    for dj in djs:
        dj.socket.shutdown()
    return [outcome for each in outcomes for outcome in each]


@pytest.mark.alone
@pytest.mark.parametrize(
    ("count", "intent"),
    [
        (6000, lambda index: {"kind": "seek", "position": index * 7 % 2900 / 100}),
        (1000, lambda _: {"kind": "next"}),
    ],
    ids=["seeks", "skips"],
)
def test_a_thousand_moves_a_second(workspace, count, intent):
    room = playing_room(workspace)
    with unharmed(room):
        outcomes = storm(room, count * SCALE, 1000, intent)
    assert set(outcomes) == {"applied", "superseded"}
    metrics = room.server.metrics()
    reached = metrics["tutti_seek_seconds_count"]
    assert metrics["tutti_seeks_total"] == count * SCALE > 20 * reached > 0
    assert metrics["tutti_coalesced_seeks_total"] == count * SCALE - reached


def test_thousands_of_joins_and_leaves(workspace):
    # Devices are remembered up to this limit, which is all that a join leaves behind.
    room = playing_room(workspace, "--max-devices", 1000)
    with unharmed(room):
        for _ in range(2 * SCALE):
            crowd = Crowd.at(room).add(500, room)
            assert crowd.gather(settle=0.1).closed == 0
            wait_for(lambda crowd=crowd: crowd.report().fed == 500, "audio for all")
            crowd.close()
    assert room.state()["memberCount"] == 1


def replace_by_rename(path, other):
    os.replace(shutil.copy(other, path.with_suffix(".tmp")), path)


def retag(path, _):
    ffmpeg(
        "-i", path, "-c", "copy", "-metadata", "comment=" + "x" * 9000, path.with_name(".a.flac")
    )
    os.replace(path.with_name(".a.flac"), path)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda path, _: path.unlink(), "it was deleted"),
        (lambda path, _: os.truncate(path, 0), "it changed"),
        (lambda path, _: os.truncate(path, path.stat().st_size * 2 // 5), "it "),
        (lambda path, other: path.write_bytes(other.read_bytes()), "it changed"),
        (replace_by_rename, "it changed"),
        (retag, None),
        (lambda path, _: path.rename(path.with_name("moved.flac")), None),
    ],
    ids=["deleted", "emptied", "truncated", "overwritten", "replaced", "retagged", "moved"],
)
def test_a_track_that_changes_while_it_plays(workspace, music, change, cause):
    folder = workspace.folder()
    ffmpeg("-i", music / "00.mp3", first := folder / "0.flac")
    ffmpeg("-i", music / "01.mp3", second := folder / "1.flac")
    server = Server(workspace, folder)
    server.wait_for_analysis()
    server.call(f"{server.first_room()}/intents", {"type": "pause"})
    room = Room(server)
    client = Client(room, {"codecs": ["opus"]})
    room.send("play")
    with unharmed(room):
        change(first, second)
        if cause:
            assert f'"Probe 0": {cause}' in client.until("notice")["message"]
            assert client.until("audio", lambda audio: audio["entry"] == 2)
        else:
            assert client.until("audio", lambda audio: audio["position"] > 13)["entry"] == 1


def test_a_full_disk(workspace, music, faults):
    room = Room(Server(workspace, music, environment=faults))
    room.send("play")
    with unharmed(room):
        Path(faults["DISK_FULL"]).touch()
        for _ in range(20):
            intent = {"type": "setRepeat", "mode": "all"}
            assert room.server.refusal(f"{room.path}/intents", intent) == (507, "storage_failed")
        assert Client(room, {"codecs": ["opus"]}).until("audio")
        time.sleep(3)
        Path(faults["DISK_FULL"]).unlink()
        wait_for(lambda: "being saved again" in room.server.output(), "the database")
    room.server.restart()
    assert room.state()["repeat"] == "all"


def test_a_locked_database(workspace):
    room = playing_room(workspace)
    with unharmed(room), closing(sqlite3.connect(room.server.data / "tutti.db")) as database:
        database.execute("BEGIN EXCLUSIVE")
        start = time.monotonic()
        assert Client(room, {"codecs": ["opus"]}).until("audio")
        assert time.monotonic() - start < 2
        intent = {"type": "setOptions", "name": "Kept"}
        assert room.server.refusal(f"{room.path}/intents", intent) == (507, "storage_failed")
        database.rollback()
        wait_for(lambda: "being saved again" in room.server.output(), "the database")
    room.server.restart()
    assert room.state()["name"] == "Kept"


def test_a_server_that_is_out_of_descriptors_refuses_politely_and_plays_on(workspace):
    room = playing_room(workspace)
    server = room.server
    server.command[:0] = ["prlimit", "--nofile=64:256"]
    server.restart()
    assert server.metrics()["process_max_fds"] == 256
    # The kill may have come before the first one was saved.
    room.send("play")
    room.send("seek", position=17)
    with unharmed(room):
        clients = []
        while (reply := (client := Client(room)).receive())["type"] == "welcome":
            clients.append(client)
        assert (reply["error"]["code"], reply["error"]["retryAfter"]) == ("server_full", 5)
        assert len(clients) > 64 and server.refusal("/healthz") == (503, "server_full")
        flood = [connect(server) for _ in range(500)]
        # The next track's file is opened meanwhile.
        assert clients[0].until("state", lambda state: state["timeline"][-1]["entry"] == 2)
        for each in flood + [client.socket.sock for client in clients]:
            each.close()
    assert Client.joined(room).member and server.output().count("LimitNOFILE") == 1
    assert server.metrics()["tutti_refused_connections_total"] >= 500


def test_no_path_leaves_the_page_or_the_data_folder(workspace):
    room = playing_room(workspace)
    server, song = room.server, ffmpeg("-f", "lavfi", "-i", "sine=d=1", "-f", "wav", "-")
    (server.data / "secret.json").write_text("sesame")
    ups = [
        "../",
        "..%2f",
        "%2e%2e/",
        "%252e%252e%252f",
        "..\\",
        "..%5c",
        ".../",
        "%c0%ae%c0%ae/",
        "/",
    ]
    prefixes = ["/", "/js/", "/r/", "/badges/", "/api/tracks/", "/api/playlists/", "/api/feeds/"]
    with unharmed(room):
        for prefix, up in ((prefix, up) for prefix in prefixes for up in ups):
            for target in (up + "package.json", up * 9 + f"{server.data}/secret.json"[1:]):
                with closing(connect(server)) as link, suppress(ConnectionResetError):
                    head = f"Host: a\r\nAuthorization: Bearer {server.token}\r\n\r\n"
                    link.sendall(f"GET {prefix}{target} HTTP/1.1\r\n{head}".encode())
                    answer = link.recv(9999)
                    assert b"sesame" not in answer and b'"type": "module"' not in answer
                    assert b" 200 " not in answer[:13] or b"text/html" in answer
        for up in ups:
            server.call(f"{room.path}/uploads?queue=0&name={up}escaped.wav", song)
            gone = server.request(f"{room.path}/uploads/{up}secret.json", method="DELETE")
            assert gone.status in (403, 404)
    assert (server.data / "secret.json").exists() and not list(workspace.path.rglob("*escaped*"))
