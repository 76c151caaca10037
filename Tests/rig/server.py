"""A running release build on loopback, driven through its public surface."""

import http.client
import json
import os
import re
import secrets
import socket
import ssl
import struct
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

from rig.workspace import wait_for

ROOT = Path(__file__).parents[2]
BINARY = Path(os.environ.get("TESTED_BINARY", ROOT / ".build/release/tutti"))


def make_certificate(folder, key_type="ec -pkeyopt ec_paramgen_curve:P-256", days=30):
    chain, key = folder / "chain.pem", folder / "key.pem"
    command = f"openssl req -x509 -newkey {key_type} -nodes -subj /CN=test -days {days}"
    command += f" -addext subjectAltName=IP:127.0.0.1,DNS:lan.test -out {chain} -keyout {key}"
    subprocess.run(command.split(), check=True, capture_output=True)
    return chain, key


def expired(chain, key):
    """The certificate, signed again to last for no time."""
    text = subprocess.check_output(["openssl", "x509", "-in", chain, "-key", key, "-days", "0"])
    # It is still valid in the second in which it was made.
    time.sleep(1.1)
    return text


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def cpu_seconds(process):
    """Of all its threads, the kernel's part included."""
    # This is what clock_getcpuclockid returns.
    return time.clock_gettime(~process.pid << 3 | 2)


def group_cpu_seconds(leader):
    """Of the processes that are now in its group."""
    total = 0
    for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
        with suppress(OSError):
            if os.getpgid(pid) == leader.pid:
                total += cpu_seconds(SimpleNamespace(pid=pid))
    return total


class Server:
    # Seconds that it may take to start.
    patience = 20
    binary = BINARY

    def __init__(self, workspace, music, *flags, certificate=None, environment=None, waits=True):
        self.workspace, self.token, self.port = workspace, secrets.token_hex(16), 0
        self.data = workspace.folder()
        self.command = [self.binary, "serve", *([music] if music else []), "--data", self.data]
        self.command += ["--host", "127.0.0.1", *flags]
        self.certificate, self.environment = certificate, environment or {}
        self.start(waits)

    def launch(self):
        self.log = self.workspace.folder() / "log"
        with self.log.open("wb") as log:
            environment = os.environ | self.environment | {"TUTTI_ADMIN_TOKEN": self.token}
            command = [*self.command, "--port", self.port]
            self.process = self.workspace.spawn(command, env=environment, stdout=log, stderr=log)

    def start(self, waits=True):
        self.launch()
        self.port = int(wait_for(self._announced_port, "links", self.patience))
        if waits:
            wait_for(lambda: not self.call("/api/tracks")["scanning"], "the library scan", 60)

    def _announced_port(self):
        assert self.process.poll() is None, self.output()
        found = re.search(r"127.0.0.1:(\d+)", self.output())
        return found and found[1]

    def kill(self):
        self.process.kill()
        self.process.wait()

    def restart(self):
        self.kill()
        self.start()

    def wait_for_analysis(self, seconds=60):
        wait_for(lambda: self.call("/api/library")["pending"] == 0, "the analysis", seconds)

    def rescan(self):
        self.call("/api/library/scan", b"")
        wait_for(lambda: not self.call("/api/library")["scanning"], "the scan")

    def helpers(self):
        tasks = Path(f"/proc/{self.process.pid}/task").glob("*/children")
        return [int(child) for task in tasks for child in task.read_text().split()]

    def first_room(self):
        return "/api/rooms/" + re.search(r"/r/(\w+)", self.output())[1]

    def output(self):
        return self.log.read_text()

    def wait_for_output(self, text):
        """The log has a thread of its own, so a line may come after the answer that it explains."""
        wait_for(lambda: text in self.output(), repr(text))

    def secure_port(self):
        return int(re.search(r"https://127.0.0.1:(\d+)", self.output())[1])

    def port_for(self, clients):
        line = rf"{clients} \w+ can connect on port (\d+)"
        return int(wait_for(lambda: re.search(line, self.output()), "the port")[1])

    def snapcast_port(self):
        return self.port_for("Snapcast")

    def add_speaker(self):
        """Says a Snapcast hello and no more. Returns the speaker's id."""
        name = secrets.token_hex(6)
        text = json.dumps({"ID": name, "HostName": name}).encode()
        address = ("127.0.0.1", self.snapcast_port())
        connection = self.workspace.enter_context(socket.create_connection(address))
        connection.sendall(struct.pack("<H20xII", 5, len(text) + 4, len(text)) + text)

        def ids():
            return {each["name"]: each["id"] for each in self.call("/api/speakers")["speakers"]}

        return wait_for(lambda: ids().get(name), "the speaker")

    def connect(self):
        if not self.certificate:
            return http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)
        context = ssl.create_default_context(cafile=self.certificate)
        return http.client.HTTPSConnection("127.0.0.1", self.port, timeout=30, context=context)

    def request(self, path, body=None, key=..., method=None, headers=None):
        """GET, or POST when there is a body; as the admin unless a key, or None, is given."""
        key = self.token if key is ... else key
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        headers = ({"Authorization": f"Bearer {key}"} if key else {}) | (headers or {})
        connection = self.connect()
        try:
            connection.request(method or ("GET" if data is None else "POST"), path, data, headers)
            response = connection.getresponse()
            response.body = response.read()
            return response
        finally:
            connection.close()

    def call(self, path, body=None, **options):
        response = self.request(path, body, **options)
        assert response.status == 200, response.body
        return json.loads(response.body)

    def refusal(self, path, body=None, **options):
        response = self.request(path, body, **options)
        error = json.loads(response.body)["error"]
        assert error["message"]
        return response.status, error["code"]

    def tracks(self):
        return self.call("/api/tracks?limit=500")["tracks"]

    def cpu_seconds(self):
        return cpu_seconds(self.process)

    def descriptors(self):
        return len(os.listdir(f"/proc/{self.process.pid}/fd"))

    def metrics(self):
        lines = self.request("/metrics").body.decode().splitlines()
        return {line.split()[0]: float(line.split()[1]) for line in lines if line[0] != "#"}

    def memory_bytes(self):
        pages = Path(f"/proc/{self.process.pid}/statm").read_text().split()[1]
        return int(pages) * os.sysconf("SC_PAGE_SIZE")


class ReleasedServer(Server):
    """The last release, which scripts/build-released builds."""

    binary = ROOT / ".build/released/.build/release/tutti"


class Room:
    """A new room, paused, with `tracks` or else the whole library queued.

    With `listing`, an answer from /api/rooms, it is that room as it stands.
    """

    def __init__(self, server, tracks=None, listing=None):
        self.server = server
        created = listing or server.call("/api/rooms", {"name": "Test room"})
        self.id, self.path = created["id"], f"/api/rooms/{created['id']}"
        self.listen_key, self.dj_key = created["listenKey"], created["djKey"]
        self.host_key = created["hostKey"]
        if not listing:
            tracks = server.tracks() if tracks is None else tracks
            self.send("enqueue", tracks=[track["id"] for track in tracks])

    def get(self, name, **options):
        return self.server.call(f"{self.path}/{name}", **options)

    def send(self, intent, **fields):
        return self.server.call(f"{self.path}/intents", {"type": intent, **fields})

    def state(self):
        return self.server.call(self.path)

    def upcoming(self):
        return [entry["track"]["title"] for entry in self.get("queue")["entries"]]

    def settled_state(self):
        return wait_for(lambda: not (state := self.state())["seeking"] and state, "the seek")

    def url(self, host="127.0.0.1", port=None, key=None):
        return f"http://{host}:{port or self.server.port}/r/{self.id}#{key or self.listen_key}"
