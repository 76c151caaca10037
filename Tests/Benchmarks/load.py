"""Holds many Opus listeners in one room, and reports late audio and the server's cost.

Each listener says hello, probes the clock every 2 s, reads everything, and checks that its audio
is unbroken and that every message came before it was due.
"""

import argparse
import json
import resource
import select
import socket
import sys
import time

import numpy as np

from rig.client import HEADER, PACKET_SECONDS, Client, Header
from rig.party import probe_folder
from rig.probe import RATE
from rig.server import Room, Server
from rig.workspace import Workspace

PROBE_INTERVAL = 2
JOINS_PER_SECOND = 400
TEXT, BINARY, PING, PONG = 1, 2, 9, 10


class Tally:
    def __init__(self, clock_offset):
        self.clock_offset = clock_offset
        self.messages = self.late = self.breaks = self.bytes = 0
        self.least_lead = np.inf
        self.round_trips = []


class Listener:
    """Just enough of a WebSocket client to be cheap in thousands."""

    def __init__(self, room, tally):
        self.tally, self.unread, self.is_open, self.end = tally, bytearray(), False, None
        self.hello = {"type": "hello", "protocol": 1, "key": room.listen_key, "codecs": ["opus"]}
        self.socket = socket.create_connection(("127.0.0.1", room.server.port))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket.sendall(
            f"GET {room.path}/socket HTTP/1.1\r\nHost: load\r\nUpgrade: websocket\r\n"
            f"Connection: Upgrade\r\nSec-WebSocket-Key: {'A' * 22}==\r\n"
            "Sec-WebSocket-Version: 13\r\n\r\n".encode()
        )

    def send(self, opcode, payload):
        # A mask of zeros leaves the payload as it is.
        self.socket.sendall(bytes([0x80 | opcode, 0x80 | len(payload), 0, 0, 0, 0]) + payload)

    def probe(self):
        if self.is_open:
            self.send(TEXT, b'{"type":"time","sent":%.6f}' % time.monotonic())

    def read(self):
        data = self.socket.recv(1 << 17)
        if not data:
            raise SystemExit("the server closed a listener's socket")
        self.tally.bytes += len(data)
        unread = self.unread
        unread += data
        if not self.is_open and b"\r\n\r\n" in unread:
            del unread[: unread.index(b"\r\n\r\n") + 4]
            self.is_open = True
            self.send(TEXT, json.dumps(self.hello).encode())
        while self.is_open and len(unread) >= 2:
            start = {126: 4, 127: 10}.get(unread[1], 2)
            end = start + (int.from_bytes(unread[2:start], "big") if start > 2 else unread[1])
            if len(unread) < end:
                return
            self.receive(unread[0] & 15, unread[start : min(end, start + 125)])
            del unread[:end]

    def receive(self, opcode, head):
        tally, now = self.tally, time.monotonic()
        if opcode == BINARY:
            header = Header(*HEADER.unpack_from(head))
            lead = header.start + header.skipped / RATE - (now + tally.clock_offset)
            tally.messages += 1
            tally.late += lead < 0
            tally.least_lead = min(tally.least_lead, lead)
            tally.breaks += self.end is not None and abs(header.start - self.end) > 1e-6
            self.end = header.start + header.count * PACKET_SECONDS
        elif opcode == PING:
            self.send(PONG, bytes(head))
        elif head.startswith(b'{"type":"time"'):
            tally.round_trips.append(now - json.loads(head)["sent"])


class Crowd:
    def __init__(self, room, tally):
        self.room, self.tally = room, tally
        self.poll, self.by_descriptor, self.listeners = select.epoll(), {}, []

    def run(self, seconds, size):
        """Reads and probes for that long, while growing steadily to `size`."""
        start, first_size, probes = time.monotonic(), len(self.listeners), 0
        while (elapsed := time.monotonic() - start) < seconds:
            if len(self.listeners) < min(size, first_size + elapsed * JOINS_PER_SECOND + 1):
                listener = Listener(self.room, self.tally)
                self.listeners.append(listener)
                self.by_descriptor[listener.socket.fileno()] = listener
                self.poll.register(listener.socket, select.EPOLLIN)
            while probes < elapsed * size / PROBE_INTERVAL:
                if probes % size < len(self.listeners):
                    self.listeners[probes % size].probe()
                probes += 1
            for descriptor, _ in self.poll.poll(0.001):
                self.by_descriptor[descriptor].read()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--listeners", type=int, default=2000)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--most-cpu-percent", type=float, default=25)
    options = parser.parse_args()
    size = options.listeners
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)

    with Workspace() as workspace:
        server = Server(
            workspace, probe_folder(workspace, 60, (30,)), "--max-per-address", size + 10
        )
        room = Room(server)
        room.send("setRepeat", mode="all")
        room.send("play")
        timekeeper = Client(room)
        tally = Tally(timekeeper.clock_offset())
        timekeeper.socket.close()
        time.sleep(2)
        memory_at_rest = server.memory_bytes()

        crowd = Crowd(room, tally)
        crowd.run(size / JOINS_PER_SECOND + 5, size)
        tally.round_trips, tally.least_lead, tally.bytes = [], np.inf, 0
        cpu_before = server.cpu_seconds()
        crowd.run(options.seconds, size)
        cpu_percent = 100 * (server.cpu_seconds() - cpu_before) / options.seconds
        memory = (server.memory_bytes() - memory_at_rest) / size
        now = time.monotonic() + tally.clock_offset
        fed = sum(each.end is not None and each.end > now for each in crowd.listeners)

    holds = (
        fed == size and tally.late + tally.breaks == 0 and cpu_percent < options.most_cpu_percent
    )
    print(f"load {'holds' if holds else 'falls short'}: {fed} of {size} listeners fed")
    print(f"  audio messages  {tally.messages}, {tally.late} late, {tally.breaks} breaks")
    print(
        f"  steady play     {8 * tally.bytes / size / options.seconds / 1000:.0f} kbit/s each,",
        end=" ",
    )
    print(f"at least {tally.least_lead:.2f} s ahead")
    print(f"  server          {cpu_percent:.1f} % of a core, {memory / 1000:.1f} KB a listener")
    print(f"  clock reply     p99 {1000 * np.percentile(tally.round_trips, 99):.1f} ms")
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())
