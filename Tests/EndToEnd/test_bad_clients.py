"""Whatever a client does, a healthy listener gets every chunk on time."""

import socket
import struct
import time
from contextlib import closing, suppress

from websocket import ABNF

from rig.client import Client
from rig.crowd import playing_room
from rig.music import ffmpeg
from rig.witness import connect, frame, unharmed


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
