"""Debian's nats-server, relays, and Caddy in front of them, all on loopback."""

import json
import os
import re
import socket
import time
import urllib.request

from rig.crowd import compile_c
from rig.party import Party
from rig.server import BINARY, ROOT, Room, Server, free_port
from rig.workspace import wait_for

NATS_SERVER = "/usr/sbin/nats-server"
HTTP = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def wait_for_port(port, what):
    wait_for(lambda: not socket.create_connection(("127.0.0.1", port)).close(), what)


class Broker:
    """One node. `settings` is more of its configuration file."""

    def __init__(self, workspace, settings=""):
        self.workspace, self.folder, self.settings = workspace, workspace.folder(), settings
        self.port = self.monitor_port = -1
        self.start()

    @classmethod
    def cluster(cls, workspace, size):
        ports = [free_port() for _ in range(size)]
        routes = json.dumps([f"nats://127.0.0.1:{port}" for port in ports])
        nodes = [
            cls(workspace, f"cluster {{ name: test, listen: 127.0.0.1:{port}, routes: {routes} }}")
            for port in ports
        ]
        wait_for(lambda: all(each.show("varz")["routes"] == size - 1 for each in nodes), "routes")
        return nodes

    @property
    def url(self):
        return f"nats://127.0.0.1:{self.port}"

    def start(self):
        """It takes free ports the first time, and the same ones after that."""
        file = self.folder / "nats.conf"
        file.write_text(
            f'listen: "127.0.0.1:{self.port}"\nhttp: "127.0.0.1:{self.monitor_port}"\n'
            f'ports_file_dir: "{self.folder}"\n{self.settings}\n'
        )
        self.process = self.workspace.spawn([NATS_SERVER, "--config", file])
        ports = self.folder / f"nats-server_{self.process.pid}.ports"
        found = json.loads(wait_for(ports.read_text, "NATS"))
        self.port, self.monitor_port = (
            int(found[kind][0].rpartition(":")[2]) for kind in ("nats", "monitoring")
        )

    def kill(self):
        self.workspace.kill(self.process)

    def show(self, page):
        with HTTP.open(f"http://127.0.0.1:{self.monitor_port}/{page}", timeout=10) as response:
            return json.load(response)


class Relay(Server):
    """It is called like the server whose admin token it is given. Its clock is its own."""

    def __init__(self, workspace, url, *flags, token=None, ppm=0, waits=True):
        self.workspace, self.token, self.port, self.certificate = workspace, token, 0, None
        self.command = [BINARY, "relay", "--nats", url, "--host", "127.0.0.1", *flags]
        clock = compile_c("clock", "-shared", "-fPIC")
        self.environment = {"LD_PRELOAD": str(clock), "CLOCK_PPM": str(ppm)}
        self.start(waits)

    def start(self, waits=True):
        self.log = self.workspace.folder() / "log"
        with self.log.open("wb") as log:
            self.process = self.workspace.spawn(
                [*self.command, "--port", self.port],
                env=os.environ | self.environment,
                stdout=log,
                stderr=log,
            )
        self.port = int(wait_for(self._announced_port, "the relay's port"))
        if waits:
            self.wait_for_health()

    def _announced_port(self):
        assert self.process.poll() is None, self.output()
        found = re.search(r" is at https?://127.0.0.1:(\d+)", self.output())
        return found and found[1]

    def is_healthy(self):
        return self.request("/healthz").status == 200

    def wait_for_health(self):
        wait_for(self.is_healthy, "the relay's server")


class RelayedServer(Server):
    """A server whose `port` is a relay's, so that whatever a test does goes through that."""

    def __init__(self, workspace, music, *flags, relay_flags=(), **options):
        self.broker, self.relay = Broker(workspace), None
        self.relay_flags = relay_flags
        super().__init__(workspace, music, *flags, "--nats", self.broker.url, **options)

    def start(self, waits=True):
        self.port = getattr(self, "own_port", 0)
        super().start(waits)
        self.own_port = self.port
        self.relay = self.relay or self.add_relay(*self.relay_flags)
        # After a crash, the relay takes a moment to notice that this is a new run of the server.
        wait_for(lambda: self.relay.request("/api/routes").status == 200, "the relay")
        self.port = self.relay.port

    def add_relay(self, *flags, url=None, **options):
        return Relay(self.workspace, url or self.broker.url, *flags, token=self.token, **options)


def start_balancer(workspace, relays):
    """Caddy with the configuration that deploy/relays ships, on plain http. Returns its port."""
    port, folder = free_port(), workspace.folder()
    text = (ROOT / "deploy/relays/Caddyfile").read_text()
    text = text.replace("{$DOMAIN} {", f"http://:{port} {{\nbind 127.0.0.1")
    (folder / "Caddyfile").write_text("{\nadmin off\nauto_https off\n}\n" + text)
    variables = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(folder))
    variables["RELAYS"] = " ".join(f"127.0.0.1:{each.port}" for each in relays)
    workspace.spawn(["caddy", "run", "--config", folder / "Caddyfile"], env=os.environ | variables)
    wait_for_port(port, "Caddy")
    return port


def relay_listeners(server):
    """By the relay's name, from the server's metrics."""
    pattern = re.compile(r'tutti_relay_listeners{relay="(.*)"}')
    found = ((pattern.match(name), value) for name, value in server.metrics().items())
    return {match[1]: value for match, value in found if match}


class Subscriber:
    """A NATS client that notes the subjects and bytes of all that crosses a broker."""

    def __init__(self, workspace, broker, subject=">", login=None):
        self.socket = workspace.enter_context(socket.create_connection(("127.0.0.1", broker.port)))
        self.socket.settimeout(10)
        self.file, self.errors = self.socket.makefile("rb"), []
        options = json.dumps({"verbose": False} | (login or {}))
        self.socket.sendall(f"CONNECT {options}\r\nSUB {subject} 1\r\n".encode())
        self.take()

    def publish(self, subject, text):
        self.socket.sendall(f"PUB {subject} {len(text)}\r\n{text}\r\n".encode())

    def take(self, seconds=0):
        """The messages since the last call, after waiting so long."""
        time.sleep(seconds)
        self.socket.sendall(b"PING\r\n")
        messages = []
        while (words := self.file.readline().decode().split())[0] != "PONG":
            if words[0] == "MSG":
                messages.append((words[1], self.file.read(int(words[-1]) + 2)[:-2]))
            elif words[0] == "PING":
                self.socket.sendall(b"PONG\r\n")
            elif words[0] == "-ERR":
                self.errors.append(" ".join(words[1:]))
        return messages


class RedundantParty(Party):
    """One browser on the server, and one behind Caddy and two relays, on a cluster of three."""

    def __init__(self, workspace):
        self.brokers = Broker.cluster(workspace, 3)
        url = ",".join(each.url for each in self.brokers)
        super().__init__(workspace, "--nats", url)
        self.relays = {
            name: Relay(
                workspace, url, "--relay-name", name, "--trusted-proxy", "127.0.0.1", ppm=ppm
            )
            for name, ppm in (("fast", 100), ("slow", -50))
        }
        self.room = Room(self.server)
        self.room.send("play")
        self.open_pair(self.room, start_balancer(workspace, self.relays.values()))

    def kill_relay_in_use(self):
        counts = relay_listeners(self.server)
        self.relays[max(counts, key=counts.get)].kill()

    def kill_busiest_broker(self):
        """That is the server's, which publishes the audio."""

        def bytes_from_clients(broker):
            return sum(each["in_bytes"] for each in broker.show("connz")["connections"])

        max(self.brokers, key=bytes_from_clients).kill()

    def revive(self):
        for each in (*self.brokers, *self.relays.values()):
            if each.process.poll() is not None:
                each.start()
