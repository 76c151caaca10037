"""Sendspin's reference client, as the tests drive it."""

import base64
import ctypes
import json
import secrets
import subprocess
import threading

import numpy as np
import pytest

from rig.server import ROOT
from rig.workspace import wait_for

PREFIX = ROOT / ".build/sendspin"
SUITES = ["25519_ChaChaPoly_SHA256", "25519_AESGCM_SHA256"]
PCM, FLAC, OPUS = ([codec, 48_000, 2, 16] for codec in ("pcm", "flac", "opus"))
USUAL = {"formats": [PCM], "suite": SUITES[0], "capacity": 2_000_000, "unpaired": True}
USUAL |= {
    "pictures": [{"source": "none"}],
    "commands": ["volume", "mute"],
    "volume": 100,
    "delay": 0,
}


class Device:
    def __init__(self, workspace, prefix=(), **options):
        if not (PREFIX / "installed").exists():
            pytest.skip("Sendspin's client needs Python 3.13. See scripts/install-sendspin.")
        self.name, self.events = secrets.token_hex(4), []
        # With -P, rig's own modules do not hide those of the standard library.
        command = [*prefix, PREFIX / "bin/python", "-P", ROOT / "Tests/rig/sendspin_device.py"]
        command.append(json.dumps(USUAL | {"name": self.name} | options))
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": None}
        self.process = workspace.spawn(command, text=True, **pipes)
        threading.Thread(target=self._read, daemon=True).start()
        self.token = self.until("ready", seconds=60)["token"]

    def _read(self):
        for line in self.process.stdout:
            self.events.append(json.loads(line))

    def order(self, name, **fields):
        print(json.dumps([name, fields]), file=self.process.stdin, flush=True)

    def connect(self, server):
        """Returns what the client says of the connection, and notes the speaker's id."""
        self.events.clear()
        self.order("connect", url=address_of(server))
        connection = self.until("connected")
        self.server, self.id = server, None
        self.id = self.listing()["id"]
        return connection

    def join(self, room):
        self.connect(room.server)
        room.server.call(f"/api/speakers/{self.id}", {"room": room.id})
        return self

    def listing(self):
        speakers = self.server.call("/api/speakers")["speakers"]
        return next(each for each in speakers if each["name"] == self.name)

    def all(self, kind):
        return [each for each in self.events if each["kind"] == kind]

    def until(self, kind, seconds=20, **fields):
        """Waits for the newest event of a kind to have these fields."""

        def newest():
            found = self.all(kind)[-1:]
            return found and found[0].items() >= fields.items() and found[0]

        return wait_for(newest, f"{kind} with {fields}", seconds)

    def run_of_chunks(self, count, skip=0):
        """Waits for so many chunks since the last clear, or the last gap on a busy machine."""

        def run():
            chunks = []
            for event in self.events[:]:
                is_audio = event["kind"] == "audio"
                if event["kind"] == "clear" or (
                    is_audio and chunks and event["at"] - chunks[-1]["at"] != 20_000
                ):
                    chunks = []
                if is_audio:
                    chunks.append(event)
            return len(chunks) >= skip + count and chunks[: skip + count]

        return wait_for(run, "audio")


def address_of(server):
    return f"ws://127.0.0.1:{server.port_for('Sendspin')}/sendspin"


def decode(chunks):
    """The frames, as whole numbers of the format's depth. The decoders are libFLAC and libopus."""
    codec, rate, channels, bits = chunks[0]["format"]
    packets = [base64.b64decode(each["data"]) for each in chunks]
    data = b"".join(packets)
    if codec == "flac":
        command = "flac --decode --silent --force-raw-format --endian=little --sign=signed -c -"
        stream = base64.b64decode(chunks[0]["header"]) + data
        data = subprocess.run(command.split(), input=stream, capture_output=True, check=True).stdout
    if codec == "opus":
        data = decode_opus(packets, rate, channels)
    padded = np.pad(np.frombuffer(data, "u1").reshape(-1, bits // 8), ((0, 0), (4 - bits // 8, 0)))
    return (padded.view("<i4") >> 32 - bits).reshape(-1, channels)


def decode_opus(packets, rate, channels):
    opus = ctypes.CDLL("libopus.so.0")
    state = ctypes.create_string_buffer(opus.opus_decoder_get_size(channels))
    assert opus.opus_decoder_init(state, rate, channels) == 0
    frames, parts = rate // 50, []
    for packet in packets:
        output = ctypes.create_string_buffer(2 * channels * frames)
        assert opus.opus_decode(state, packet, len(packet), output, frames, 0) == frames
        parts.append(output.raw)
    return b"".join(parts)
