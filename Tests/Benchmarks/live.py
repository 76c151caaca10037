"""One room plays a live source to an Opus listener. Prints its processor time and memory."""

import argparse
import sys
import time

from rig.client import Client
from rig.live import LineIn, source_address, wait_until_live
from rig.probe import noise, write_mp3
from rig.server import Room, Server
from rig.workspace import Workspace

MAX_SHARE = 0.03
MAX_GROWTH_MB = 3
# The newest 40 s are in memory.
WARM_UP_SECONDS = 60


def processor_seconds(server):
    """With the helpers that decode."""
    clocks = [~process << 3 | 2 for process in (server.process.pid, *server.helpers())]
    return sum(map(time.clock_gettime, clocks))


def listen(client, seconds):
    """Returns how often the sound was broken."""
    breaks, end = 0, time.monotonic() + seconds
    while time.monotonic() < end:
        breaks += client.until("audio")["flags"] & 1
    return breaks


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--source", choices=["pipe", "mp3"], default="mp3")
    options = parser.parse_args()
    with Workspace() as workspace:
        pipe, samples = workspace.folder() / "pipe", noise(60, 1, 44_100)
        server = Server(workspace, None, "--input", f"Line={pipe}")
        server.wait_for_analysis()
        server.call(f"{server.first_room()}/intents", {"type": "pause"})
        room = Room(server)
        if options.source == "pipe":
            room.send("playInput", input="Line")
            LineIn(workspace, pipe, samples, ppm=300, loops=10_000)
        else:
            write_mp3(song := workspace.folder() / "a.mp3", samples, 44_100)
            command = ["ffmpeg", "-nostdin", "-re", "-stream_loop", -1, "-i", song, "-c", "copy"]
            workspace.spawn([*command, "-f", "mp3", f"icecast://source:{source_address(room)}"])
        wait_until_live(room)
        client = Client(room, {"codecs": ["opus"]})
        listen(client, WARM_UP_SECONDS)
        used, memory = processor_seconds(server), server.memory_bytes() / 1e6
        breaks = listen(client, 60 * options.minutes)
        share = (processor_seconds(server) - used) / (60 * options.minutes)
        growth = server.memory_bytes() / 1e6 - memory
        state = room.state()

    print(f"{100 * share:.2f} % of a core; {memory:.1f} MB, which grew by {growth:.1f} MB")
    print(f"{breaks} breaks; {state['live']['to'] - state['live']['from']:.0f} s can be sought")
    return 0 if share <= MAX_SHARE and growth <= MAX_GROWTH_MB and breaks == 0 else 1


if __name__ == "__main__":
    sys.exit(main())
