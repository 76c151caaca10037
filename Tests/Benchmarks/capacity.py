"""Holds Tutti to each of its capacity targets, beside snapserver, on loopback."""

import socket
import sys
import threading
import time
from contextlib import suppress

import numpy as np
from load import describe, hold

from rig.crowd import Crowd, playing_room
from rig.measuring import run_scenarios
from rig.party import probe_folder
from rig.probe import noise, stereo_pcm
from rig.server import Room, Server
from rig.workspace import Workspace, wait_for

CROWD = 10_000


def snapserver(chunk_ms, size, seconds):
    with Workspace() as workspace, socket.create_server(("127.0.0.1", 0)) as spare:
        port, folder = spare.getsockname()[1], workspace.folder()
        spare.close()
        source = f"pipe://{folder}/pipe?name=load&codec=opus" + f"&chunk_ms={chunk_ms}" * bool(
            chunk_ms
        )
        command = ["snapserver", "-c", "/dev/null", f"--server.datadir={folder}"]
        command += ["--http.enabled=false", "--tcp.enabled=false", f"--stream.source={source}"]
        process = workspace.spawn(
            [*command, "--stream.bind_to_address=127.0.0.1", f"--stream.port={port}"]
        )
        wait_for((folder / "pipe").exists, "snapserver")
        music = stereo_pcm(noise(30, 1))

        def feed():
            with suppress(OSError), (folder / "pipe").open("wb", buffering=0) as pipe:
                while True:
                    pipe.write(music)

        threading.Thread(target=feed, daemon=True).start()
        time.sleep(1)
        crowd = Crowd(workspace, port, "snapcast").add(size)
        crowd.gather(per_second=100)
        return crowd.measure(process, lambda: time.sleep(seconds))


def compare(scale):
    rivals = [snapserver(None, 300, 20 * scale), snapserver(60, 600, 20 * scale)]
    for name, report in zip(("its defaults", "60 ms chunks"), rivals, strict=True):
        yield report.is_sound, f"snapserver with {name}: {describe(report)}"
    reports = {size: hold(size, 30 * scale) for size in (1, 100, 1000, CROWD)}
    for size, report in reports.items():
        each = 1e6 * (report.core - reports[1].core) / max(size - 1, 1)
        yield report.is_sound, f"{size}: {describe(report)}; {each:.0f} µs a second for each more"
    ratio = reports[CROWD].per_core / rivals[0].per_core
    yield ratio >= 20, f"{ratio:.1f} times snapserver's default, at {report.kilobits:.0f} kbit/s"


def crowd(scale):
    plain, secure = (hold(CROWD, 300 * scale, 30, is_secure) for is_secure in (False, True))
    yield (
        plain.is_sound and plain.late_settling == 0 and plain.memory < 16_000,
        f"{describe(plain)}; {plain.memory:.0f} B each",
    )
    share = secure.per_core / plain.per_core
    yield (
        secure.is_sound and secure.late_settling == 0 and share >= 0.5,
        f"over TLS, {share:.2f} as many: {describe(secure)}; {secure.memory:.0f} B each",
    )


def clock(scale):
    report = hold(5000, 30 * scale)
    yield (
        report.is_sound and report.transit_p99 < 0.005,
        f"{report.probes} probes: {describe(report)}",
    )


def seek(scale):
    with Workspace() as workspace:
        room = playing_room(workspace)
        listeners, times = Crowd.at(room).add(1000, room), []
        epoch = listeners.gather().epoch
        for count in range(round(100 * scale)):
            asked = time.monotonic()
            room.send("seek", position=count % 13)
            time.sleep(0.9)
            report = listeners.report()
            has_all = report.epoch > epoch and report.current == 1000
            times.append(1000 * (report.epoch_arrived - asked) if has_all else np.inf)
            epoch = report.epoch
    median, p99 = np.percentile(times, [50, 99], method="higher")
    yield (
        p99 < 100,
        f"{len(times)} seeks to the last of 1000: median {median:.0f}, p99 {p99:.0f} ms",
    )


def rush(_):
    with Workspace() as workspace:
        room = playing_room(workspace)
        present, coming = Crowd.at(room).add(1000, room), Crowd.at(room).add(5000, room)
        present.gather()
        for name in ("joining", "reconnecting"):
            coming.join()
            there = present.measure(room.server.process, lambda: time.sleep(9))
            new = coming.report()
            yield (
                there.is_sound and new.fed == 5000 and new.slowest_join < 5,
                f"{name}: {new.fed} fed, the last after {new.slowest_join:.2f} s, "
                f"{new.late_settling} first messages late; the 1000 present: {describe(there)}",
            )


def rooms(scale):
    with Workspace() as workspace:
        folder = probe_folder(workspace, 61 * 20, range(20, 61 * 20, 20))
        server = Server(workspace, folder, "--max-per-address", 1000)
        server.wait_for_analysis(300)
        tracks = server.tracks()
        made = [Room(server, tracks[n:] + tracks[:n]) for n in range(1, 61)]
        listeners = Crowd.at(made[0])
        for room in made:
            listeners.add(10, room)
        listeners.gather()
        for room in made:
            room.send("play")
            time.sleep(0.25)
        time.sleep(5)
        start = listeners.report()
        report = listeners.measure(server.process, lambda: time.sleep(45 * scale))
    late = start.late + start.late_settling + start.breaks
    yield report.is_sound and late == 0, f"{late} late at the start; then {describe(report)}"


def idle(scale):
    with Workspace() as workspace:
        first = playing_room(workspace)
        server = first.server
        made = [first] + [Room(server, None if n % 2 else []) for n in range(998)]
        for room in made[::2]:
            server.call(f"{room.path}/intents", {"type": "play"}, key=room.dj_key)
            room.settled_state()
            server.call(f"{room.path}/intents", {"type": "pause"}, key=room.dj_key)
        time.sleep(6)
        before, seconds = server.cpu_seconds(), 20 * scale
        time.sleep(seconds)
        share = 100 * (server.cpu_seconds() - before) / seconds
        yield share < 1, f"{share:.2f} % of a core, in {server.memory_bytes() / 1e6:.0f} MB"


def start(_):
    with Workspace() as workspace:
        server, times = playing_room(workspace).server, []
        for run in range(5):
            server.process.terminate()
            server.process.wait()
            began = time.monotonic()
            server.launch()
            while len(times) <= run:
                with suppress(OSError):
                    server.call("/healthz")
                    times.append(1000 * (time.monotonic() - began))
                time.sleep(0.001)
        time.sleep(5)
        memory = server.memory_bytes() / 1e6
    yield max(times) < 300, f"serving after {min(times):.0f} to {max(times):.0f} ms"
    yield memory < 80, f"{memory:.0f} MB at rest, with a room playing"


SCENARIOS = (compare, crowd, clock, seek, rush, rooms, idle, start)

if __name__ == "__main__":
    sys.exit(run_scenarios(SCENARIOS, __doc__))
