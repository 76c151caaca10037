"""The package, built by the Dockerfile's commands, on a system with no Swift and no checkout."""

import re
import shutil
import sys

from rig.debian import INSTALL, Debian
from rig.party import probe_folder
from rig.server import ROOT
from rig.workspace import Workspace

AS_SERVICE = ["setpriv", "--reuid=tutti", "--regid=tutti", "--init-groups"]
SETTINGS = "--env-file /etc/default/tutti"
SERVE = [*AS_SERVICE, "tutti", "serve", *SETTINGS.split()]

with Workspace() as workspace:
    builder = Debian(workspace, sys.argv[1])
    builder.add_swift_and_clone()
    build_stage = (ROOT / "deploy/Dockerfile").read_text().split("\nFROM ")[1]
    for command in re.findall(r"(?m)^RUN (.*)", build_stage):
        builder.run(f"cd /root/tutti; {command}")
    [built] = builder.path("/package").glob("tutti_*.deb")

    system = Debian(workspace, sys.argv[1])
    shutil.copy(built, system.path("/tmp/tutti.deb"))
    shutil.copytree(probe_folder(workspace, 20, (10,)), system.path("/srv/music"))
    system.run(f"apt-get update -qq; {INSTALL} /tmp/tutti.deb >/dev/null")
    system.run("chmod 755 /srv/music; echo TUTTI_FOLDERS=/srv/music >>/etc/default/tutti")
    server = system.serve(*SERVE, data="/var/lib/tutti")
    room = server.check_playing(2)
    doctor = f"tutti doctor {SETTINGS} --port 0 --host 127.0.0.1"
    system.run(" ".join([*AS_SERVICE, doctor]))

    system.run("dpkg-deb --raw-extract /tmp/tutti.deb /tmp/next")
    system.run("sed -i '/^Version/s/$/.1/' /tmp/next/DEBIAN/control")
    system.run(f"dpkg-deb -Znone --build /tmp/next; {INSTALL} /tmp/next.deb")
    server.stop()
    server.start()
    assert len(room.state()["queue"]) == len(server.tracks()) == 2
    print("The room and the settings outlast an upgrade.")
    server.stop()

    for command in ("backup", "restore"):
        system.run(" ".join([*AS_SERVICE, f"tutti {command} /tmp/backup", SETTINGS]))
    server.start()
    assert len(room.state()["queue"]) == 2
    server.stop()

    system.run(f"{INSTALL} systemd man-db >/dev/null; systemd-analyze verify tutti.service")
    system.run("apt-get purge -qq --yes tutti; test -s /var/lib/tutti/tutti.db")
    print("The package holds.")
