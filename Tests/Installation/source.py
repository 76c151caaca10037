"""The scripts, on a system that has only Swift and what Swift needs."""

import shutil
import sys

from rig.debian import TOOLCHAIN, Debian
from rig.party import probe_folder
from rig.workspace import Workspace

with Workspace() as workspace:
    system = Debian(workspace, sys.argv[1])
    system.add_swift_and_clone()
    shutil.copytree(probe_folder(workspace, 20, (10,)), system.path("/srv/music"))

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
