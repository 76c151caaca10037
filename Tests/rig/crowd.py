"""Thousands of simulated listeners, run by crowd.c."""

import json
import subprocess
import time
from functools import cache
from pathlib import Path
from types import SimpleNamespace

from rig.client import Client
from rig.party import probe_folder
from rig.server import Room, Server, cpu_seconds, make_certificate
from rig.workspace import lasting_folder


@cache
def compile_c(name, *flags):
    output = lasting_folder() / name
    source = Path(__file__).with_name(f"{name}.c")
    warnings = ["-Wall", "-Wextra", "-Werror"]
    subprocess.run(["gcc", "-O2", *warnings, "-o", output, source, *flags], check=True)
    return output


def playing_room(workspace, *flags, is_secure=False, track_seconds=30):
    """On a server that takes a crowd from one address. It goes round two tracks."""
    chain, key = make_certificate(workspace.folder()) if is_secure else (None, None)
    flags += ("--max-per-address", 50_000, *["--tls-cert", chain, "--tls-key", key] * is_secure)
    folder = probe_folder(workspace, 2 * track_seconds, (track_seconds,))
    server = Server(workspace, folder, *flags, certificate=chain)
    server.call(f"{server.first_room()}/intents", {"type": "pause"})
    server.wait_for_analysis()
    room = Room(server)
    room.send("setRepeat", mode="all")
    room.send("play")
    return room


class Crowd:
    def __init__(self, workspace, port, protocol, clock_offset=0):
        program = compile_c("crowd", "-lssl", "-lcrypto", "-lm")
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": None}
        self.process = workspace.spawn([program, port, protocol, clock_offset], text=True, **pipes)
        self.size = 0

    @classmethod
    def at(cls, room):
        """Empty, for that room's server."""
        server, timekeeper = room.server, Client(room)
        offset = timekeeper.clock_offset()
        timekeeper.socket.close()
        return cls(server.workspace, server.port, "tls" if server.certificate else "tutti", offset)

    def add(self, count, room=None):
        """They do not connect until `join`."""
        self._command("add", count, *([room.path, room.listen_key] if room else "--"))
        self.size += count
        return self

    def join(self, seconds=0, first=0, count=None):
        """Spread over that time, in the background. Any that are connected connect again."""
        self._command("join", first, count or self.size - first, seconds)
        return self

    def gather(self, per_second=1000, settle=4):
        """Joins all, and returns the report on that once they are in steady play."""
        self.join(self.size / per_second)
        time.sleep(self.size / per_second + settle)
        return self.report()

    def measure(self, server_process, work):
        """The report on the time that `work` takes, with the server's share of a core."""
        self.report()
        start, cpu = time.monotonic(), cpu_seconds(server_process)
        work()
        report = self.report()
        report.seconds = time.monotonic() - start
        report.core = (cpu_seconds(server_process) - cpu) / report.seconds
        report.per_core = round(self.size / report.core)
        report.is_sound = (
            report.fed == self.size and report.late + report.breaks + report.closed == 0
        )
        return report

    def close(self):
        self.process.communicate()

    def say(self, seconds, kind, **fields):
        """Each sends that message once, spread over that time, in the background."""
        self._command("say", seconds, json.dumps({"type": kind, **fields}))

    def report(self):
        """Its counts are of the time since the last one. crowd.c names the fields."""
        words = self._command("report").split()
        return SimpleNamespace(**dict(zip(words[::2], map(json.loads, words[1::2]), strict=True)))

    def _command(self, *words):
        print(*words, file=self.process.stdin, flush=True)
        return self.process.stdout.readline()
