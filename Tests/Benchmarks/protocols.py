"""What Sendspin speakers cost, and whether MPD's largest answers hold up the audio."""

import argparse
import socket
import sys
import time
from statistics import median

from library import make_library, wait_for_scan

from rig.measuring import Witness, timed
from rig.party import probe_folder
from rig.sendspin import FLAC, OPUS, PCM, Device, address_of
from rig.server import Room, Server
from rig.workspace import Workspace, wait_for

MAX_SHARE = 0.15


def cost_of_speakers(workspace, format, options):
    server = Server(workspace, probe_folder(workspace, 120), "--sendspin-port", 0)
    server.wait_for_analysis()
    server.call(f"{server.first_room()}/intents", {"type": "pause"})
    room = Room(server)
    room.send("claimSpeakers")
    room.send("play")
    crowd = Device(workspace, crowd=options.speakers, url=address_of(server), formats=[format])
    crowd.until("counts", seconds=60)
    time.sleep(3)
    before, used = crowd.until("counts"), server.cpu_seconds()
    time.sleep(options.seconds)
    share, after = (server.cpu_seconds() - used) / options.seconds, crowd.until("counts")
    chunks, late = (after[name] - before[name] for name in ("chunks", "late"))
    print(f"{format[0]} at {format[1]} Hz: {share:.1%} of a core; {late} late of {chunks} chunks")
    return share < MAX_SHARE and late == 0 and chunks > 45 * options.speakers * options.seconds


def sendspin(options):
    """Reference clients in one room, which all take one format."""
    results = []
    for format in (PCM, FLAC, OPUS, ["flac", 44_100, 2, 16]):
        with Workspace() as workspace:
            results.append(cost_of_speakers(workspace, format, options))
    return all(results)


def slow_turns(server):
    """How many of the loop's timers have run over 25 ms late."""
    metrics = server.metrics()
    return (
        metrics["tutti_loop_lag_seconds_count"]
        - metrics['tutti_loop_lag_seconds_bucket{le="0.025"}']
    )


def mpd(options):
    """A client lists and searches a large library again and again, while a room plays."""
    with Workspace() as workspace:
        folder = make_library(workspace, options.tracks)
        server = Server(
            workspace, probe_folder(workspace, 60), folder, "--mpd-port", 0, waits=False
        )
        wait_for_scan(server)
        room = Room(
            server, wait_for(lambda: server.call("/api/tracks?q=probe")["tracks"], "a track")
        )
        witness, slow = Witness(room), slow_turns(server)

        def ask(command):
            with socket.create_connection(("127.0.0.1", server.port_for("MPD"))) as connection:
                connection.sendall(f"password {room.dj_key}\n{command}\nclose\n".encode())
                ask.answer = connection.makefile("rb").read()
            assert ask.answer.endswith(b"\nOK\n")

        for command in ("listallinfo", "search any sun", "list album group albumartist"):
            seconds = sorted(
                timed(lambda command=command: ask(command)) for _ in range(options.rounds)
            )
            songs, size = ask.answer.count(b"\nfile: "), len(ask.answer) / 1e6
            print(f"{command}: {songs} songs, {size:.1f} MB, median {median(seconds):.2f} s")
        report = witness.report()
        print(f"{report}; {slow_turns(server) - slow:.0f} turns of the loop over 25 ms late")
        return report.startswith("0 late")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario", choices=["sendspin", "mpd"])
    parser.add_argument("--speakers", type=int, default=100)
    parser.add_argument("--seconds", type=int, default=15)
    parser.add_argument("--tracks", type=int, default=50_000)
    parser.add_argument("--rounds", type=int, default=15)
    options = parser.parse_args()
    sys.exit(0 if {"sendspin": sendspin, "mpd": mpd}[options.scenario](options) else 1)
