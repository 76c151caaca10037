"""A socket client, written from docs/protocol.md."""

import json
import secrets
import struct
import time
from collections import namedtuple

import websocket

from rig.probe import RATE

HEADER = struct.Struct("<BBHIddIHH")
Header = namedtuple("Header", "kind codec flags epoch start position entry skipped count")
PACKET_SECONDS = 0.02


def parse_audio(data):
    header = Header(*HEADER.unpack_from(data))
    packets, offset = [], HEADER.size
    for _ in range(header.count):
        length = int.from_bytes(data[offset : offset + 2], "little")
        packets.append(data[offset + 2 : offset + 2 + length])
        offset += 2 + length
    assert offset == len(data)
    return header._asdict() | {
        "type": "audio",
        "packets": packets,
        "due": header.start + header.skipped / RATE,
        "end": header.start + header.count * PACKET_SECONDS,
    }


class Client:
    """Says hello with the listener's key and no codecs, unless `hello` is None or overrides."""

    def __init__(self, room, hello=(), port=None, **options):
        server = room.server
        scheme = "wss" if server.certificate else "ws"
        self.socket = websocket.create_connection(
            f"{scheme}://127.0.0.1:{port or server.port}{room.path}/socket",
            timeout=10,
            sslopt={"ca_certs": str(server.certificate)},
            http_no_proxy=["127.0.0.1"],
            skip_utf8_validation=True,
            **options,
        )
        server.workspace.callback(self.socket.shutdown)
        if hello is not None:
            fields = {"protocol": 1, "key": room.listen_key, "codecs": []} | dict(hello)
            self.send("hello", **fields)

    @classmethod
    def joined(cls, room, port=None, **hello):
        """One that has had its welcome, and so has a `member`, an `id` and a `token`."""
        client = cls(room, hello, port)
        welcome = client.receive()
        assert welcome["type"] == "welcome", welcome
        client.member, client.token = welcome["member"], welcome["token"]
        client.id = client.member["id"]
        return client

    def ask(self, kind, **fields):
        """Sends an intent, and returns its outcome, or the code of its refusal."""
        self.send(kind, id=(ticket := secrets.token_hex(8)), **fields)
        result = self.until("result", lambda result: result["id"] == ticket)
        return result["error"]["code"] if "error" in result else result["outcome"]

    def farewell(self):
        """The code of the error with which the server closes this socket."""
        code = self.until("error")["error"]["code"]
        assert self.receive() == {"type": "close", "code": 1008}
        return code

    def send(self, kind, **fields):
        self.socket.send(json.dumps({"type": kind, **fields}))

    def receive(self):
        opcode, data = self.socket.recv_data()
        if opcode == websocket.ABNF.OPCODE_CLOSE:
            return {"type": "close", "code": int.from_bytes(data[:2], "big")}
        return parse_audio(data) if opcode == websocket.ABNF.OPCODE_BINARY else json.loads(data)

    def until(self, kind, test=lambda _: True, seconds=15):
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            message = self.receive()
            if message["type"] == kind and test(message):
                return message
        raise TimeoutError(f"no fitting {kind} message came")

    def collect(self, seconds):
        """Everything that comes in that time: a clock probe marks the end."""
        time.sleep(seconds)
        self.send("time", sent=-1)
        messages = []
        while (message := self.receive())["type"] != "time":
            messages.append(message)
        return messages

    def clock_offset(self):
        """Server time minus `time.monotonic()`."""
        probes = []
        for _ in range(10):
            self.send("time", sent=time.monotonic())
            reply, now = self.until("time"), time.monotonic()
            offset = (reply["received"] + reply["replied"] - reply["sent"] - now) / 2
            probes.append((now - reply["sent"], offset))
        return min(probes)[1]
