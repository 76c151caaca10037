"""A minimal Debian in a folder. It needs root."""

import shutil
import subprocess
from pathlib import Path

from rig.client import Client
from rig.server import ROOT, Room, Server

CLEAN = ["env", "-i", "HOME=/root", "LANG=C.UTF-8", "DEBIAN_FRONTEND=noninteractive"]
INSTALL = "apt-get install -qq --yes --no-install-recommends"
# What the toolchain links with, and needs to compile and link a program.
FOR_SWIFT = "binutils ca-certificates g++ git libc6-dev libcurl4 libedit2 libncurses6 libsqlite3-0"
FOR_SWIFT += " libuuid1 libxml2 tzdata"
TOOLCHAIN = Path(shutil.which("swift")).resolve().parents[1]


class Debian:
    def __init__(self, workspace, release):
        self.workspace, self.root = workspace, workspace.folder()
        bootstrap = ["debootstrap", "--variant=minbase", release, self.root]
        subprocess.run(bootstrap, check=True, stdout=subprocess.DEVNULL)
        self.root.chmod(0o755)
        shutil.copy("/etc/hosts", self.root / "etc")
        self.path("/usr/sbin/policy-rc.d").write_text("#!/bin/sh\nexit 101\n")
        self.path("/usr/sbin/policy-rc.d").chmod(0o755)
        self.lent = ["/proc", "/dev", "/sys"]
        self.search_path = "/usr/sbin:/usr/bin:/sbin:/bin"

    @property
    def prefix(self):
        """Each command has mounts of its own, so deleting the folder cannot reach into them."""
        mounts = "".join(
            f'mkdir -p "$0{each}"; mount --rbind {each} "$0{each}"; ' for each in self.lent
        )
        enter = ["unshare", "--mount", "sh", "-ec", mounts + 'exec chroot "$0" "$@"', self.root]
        return [*enter, *CLEAN, f"PATH={self.search_path}"]

    def add_swift_and_clone(self):
        """Lends this machine's toolchain, and clones the last commit to /root/tutti."""
        self.run(f"apt-get update -qq; {INSTALL} {FOR_SWIFT} >/dev/null")
        self.lent.append(TOOLCHAIN)
        self.search_path += f":{TOOLCHAIN}/bin"
        subprocess.run(["git", "clone", "-q", ROOT, self.path("/root/tutti")], check=True)

    def path(self, name):
        return self.root / Path(name).relative_to("/")

    def run(self, script):
        print("$", script, flush=True)
        subprocess.run([*self.prefix, "bash", "-ec", script], check=True, stdin=subprocess.DEVNULL)

    def serve(self, *command, data, patience=20):
        """`command` takes the flags of `tutti serve`."""
        return Inside(self, command, data, patience)


class Inside(Server):
    def __init__(self, system, command, data, patience):
        self.patience = patience
        self.system, self.inner = system, [*command, "--data", data, "--host", "127.0.0.1"]
        super().__init__(system.workspace, None)

    def launch(self):
        self.command = [*self.system.prefix, f"TUTTI_ADMIN_TOKEN={self.token}", *self.inner]
        super().launch()

    def stop(self):
        self.process.terminate()
        assert self.process.wait(20) == 0

    def check_playing(self, track_count):
        room = Room(self)
        assert len(self.tracks()) == track_count
        assert self.request(f"/r/{room.id}").status == 200
        room.send("play")
        audio = Client(room, {"codecs": ["pcm"]}).until("audio", lambda each: each["position"] > 1)
        assert any(audio["packets"][0])
        print("It plays.", flush=True)
        return room
