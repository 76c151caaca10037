"""The scripts, on a system that has only Swift and what Swift needs."""

import shutil
import subprocess
import sys
from pathlib import Path

from rig.debian import INSTALL, Debian
from rig.party import probe_folder
from rig.server import ROOT
from rig.workspace import Workspace

# What the toolchain links with, and needs to compile and link a program.
FOR_SWIFT = "binutils ca-certificates gcc git libc6-dev libcurl4 libedit2 libncurses6 libsqlite3-0"
FOR_SWIFT += " libstdc++-12-dev libuuid1 libxml2 tzdata"
TOOLCHAIN = Path(shutil.which("swift")).resolve().parents[1]

with Workspace() as workspace:
    system = Debian(workspace, sys.argv[1])
    system.run(f"apt-get update -qq; {INSTALL} {FOR_SWIFT} >/dev/null")
    system.lent.append(TOOLCHAIN)
    system.search_path += f":{TOOLCHAIN}/bin"
    subprocess.run(
        ["git", "clone", "--bare", "-q", ROOT, system.path("/srv/tutti.git")], check=True
    )
    shutil.copytree(probe_folder(workspace, 20, (10,)), system.path("/srv/music"))

    system.run("git clone -q file:///srv/tutti.git /root/tutti")
    server = system.serve(
        "/root/tutti/scripts/run", "/srv/music", data="/root/first", patience=1200
    )
    server.check_playing(2)
    server.stop()

    # The install must do without the clone and Swift, and before the tests' packages come.
    system.run("/root/tutti/scripts/install --prefix /opt/tutti")
    system.run("cd /root; tar -cf clone.tar --format=posix tutti; rm -rf tutti")
    system.lent.remove(TOOLCHAIN)
    server = system.serve("/opt/tutti/bin/tutti", "serve", "/srv/music", data="/root/second")
    server.check_playing(2)
    server.stop()

    system.lent.append(TOOLCHAIN)
    system.run("cd /root; tar -xf clone.tar; tutti/scripts/test")
    print("The scripts hold.")
