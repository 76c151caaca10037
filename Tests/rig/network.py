"""Two hosts on a network that no multicast leaves, each with its own D-Bus and Avahi."""

import os
import subprocess

from rig.workspace import wait_for

BUS_CONFIGURATION = """<busconfig>
  <type>system</type>
  <listen>unix:path=/run/dbus/system_bus_socket</listen>
  <policy context="default">
    <allow user="*"/><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>
  </policy>
</busconfig>"""
# Others than root get their rights in a user namespace.
AS_ROOT = [] if os.getuid() == 0 else ["--user", "--map-root-user"]


class NetworkHost:
    def __init__(self, workspace, name, beside=None):
        self.workspace, self.folder = workspace, workspace.folder()
        setup = f"hostname {name} && mount -t tmpfs none /run && mkdir /run/dbus"
        setup += f" && ip link set lo up && touch {self.folder}/ready && exec sleep infinity"
        outer = beside.prefix if beside else []
        command = ["unshare", *([] if beside else AS_ROOT), "--net", "--mount", "--uts"]
        self.pid = workspace.spawn([*outer, *command, "sh", "-c", setup]).pid
        wait_for((self.folder / "ready").exists, "the namespace")
        spaces = [
            "--net",
            "--mount",
            "--uts",
            *(["--user", "--preserve-credentials"] * bool(AS_ROOT)),
        ]
        self.prefix = ["nsenter", "--target", self.pid, *spaces]

    def run(self, *command):
        whole = list(map(str, [*self.prefix, *command]))
        return subprocess.run(whole, capture_output=True, text=True, timeout=30).stdout

    def spawn(self, *command, **options):
        return self.workspace.spawn([*self.prefix, *command], **options)

    def start_bus(self):
        (file := self.folder / "bus.conf").write_text(BUS_CONFIGURATION)
        self.spawn("dbus-daemon", "--nofork", f"--config-file={file}")
        wait_for(lambda: self.run("ls", "/run/dbus"), "D-Bus")

    def start_avahi(self):
        (file := self.folder / "avahi.conf").write_text("[server]\nuse-ipv6=no\n")
        options = ["--no-drop-root", "--no-chroot", "--no-rlimits", f"--file={file}"]
        self.avahi = self.spawn("/usr/sbin/avahi-daemon", *options)
        wait_for(lambda: self.run("avahi-resolve", "--address", self.address), "Avahi")


def two_hosts(workspace):
    """A server called "attic", and a speaker."""
    first = NetworkHost(workspace, "attic")
    second = NetworkHost(workspace, "shelf", beside=first)
    first.run(*f"ip link add lan type veth peer name lan netns {second.pid}".split())
    for number, host in enumerate([first, second], 1):
        host.address = f"192.168.77.{number}"
        host.run(*f"ip address add {host.address}/24 dev lan".split())
        host.run(*["ip", "link", "set", "lan", "up"])
        host.start_bus()
    return first, second
