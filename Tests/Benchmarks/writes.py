"""How much the server writes to disk: while it plays to nobody, and for each queue edit."""

import argparse
import os
import re
import subprocess
import time
from pathlib import Path
from statistics import median

from rig.music import tone
from rig.server import Room, Server
from rig.workspace import Workspace


def written(server):
    """The bytes that it has given the disk to write, counted in whole pages as each is dirtied."""
    counters = Path(f"/proc/{server.process.pid}/io").read_text()
    return int(re.search(r"^write_bytes: (\d+)", counters, re.MULTILINE)[1])


def play_next_cost(server, length):
    room, track = Room(server, []), server.tracks()[0]["id"]
    for _ in range(length // 100):
        room.send("enqueue", tracks=[track] * 100)
    costs = []
    for _ in range(21):
        before = written(server)
        room.send("enqueue", tracks=[track], next=True)
        costs.append(written(server) - before)
    return median(costs)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--minutes", type=int, default=20)
parser.add_argument("--track-seconds", type=int, default=180)
arguments = parser.parse_args()

with Workspace() as workspace:
    folder = workspace.folder()
    for hertz in (440, 550):
        tone(folder / f"{hertz}.flac", seconds=arguments.track_seconds, hertz=hertz)
    server = Server(workspace, folder)
    server.wait_for_analysis()
    os.sync()
    before = written(server)
    # Linux writes dirty pages back after 30 s by default, but a machine may be set otherwise.
    for _ in range(2 * arguments.minutes):
        time.sleep(30)
        subprocess.run(["sync", *filter(Path.is_file, server.data.iterdir())], check=True)
    hourly = (written(server) - before) * 60 / arguments.minutes
    assert server.call(server.first_room())["playing"]
    print(f"Playing to nobody: {hourly / 1e6:.2f} MB an hour (target: under 2)")

    server.call(f"{server.first_room()}/intents", {"type": "pause"})
    short, long = (play_next_cost(server, length) for length in (100, 9900))
    print(f"Play next: {short / 1e3:.0f} KB in a queue of 100, and {long / 1e3:.0f} KB in 9,900")
    assert hourly < 2e6 and long < 4 * short
