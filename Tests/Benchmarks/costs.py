"""What listeners, rooms, the page and seeks cost, each beside a rival in the same run."""

import subprocess
import sys
import time
from statistics import median

import numpy as np
from load import describe, hold

from rig.browser import LAN_HOST, Chromium
from rig.client import Client
from rig.crowd import Crowd
from rig.live import Icecast
from rig.measuring import run_scenarios, time_seek, time_until_due
from rig.music import ffmpeg
from rig.party import Party, probe_folder
from rig.probe import RATE, WINDOW
from rig.server import ROOT, ReleasedServer, Room, Server, free_port
from rig.workspace import Workspace

LISTENERS = 3000
ROOMS = 30
TRACK_SECONDS = 180
MILLISECOND = RATE // 1000


def share_of_core(cpu_seconds, seconds):
    before, start = cpu_seconds(), time.monotonic()
    time.sleep(seconds)
    return (cpu_seconds() - before) / (time.monotonic() - start)


def both_versions(measure):
    """The released version's figure, and this one's."""
    subprocess.run([ROOT / "scripts/build-released"], check=True, stderr=subprocess.DEVNULL)
    for kind in (ReleasedServer, Server):
        with Workspace() as workspace:
            yield measure(kind, workspace)


def listeners(scale):
    with Workspace() as workspace:
        icecast = Icecast(workspace)
        icecast.start(440)
        crowd = Crowd(workspace, icecast.port, "icecast").add(LISTENERS)
        crowd.gather(per_second=200, settle=6)
        rival = crowd.measure(icecast.process, lambda: time.sleep(60 * scale))
    # For the length of a song, so that the messages about one track change are counted.
    own = hold(LISTENERS, TRACK_SECONDS * scale, track_seconds=round(TRACK_SECONDS * scale))
    ratio = own.per_core / rival.per_core
    rival_kilobits = 8 * rival.bytes / LISTENERS / rival.seconds / 1000
    yield (
        own.is_sound and rival.is_sound and ratio >= 3,
        f"{ratio:.2f} times icecast2's {rival.per_core} a core at {rival_kilobits:.0f} kbit/s; "
        f"at {own.kilobits:.0f} kbit/s, {describe(own)}",
    )


def playing_rooms(kind, workspace):
    """Their positions are spread evenly over a track, so some change track during a measurement."""
    server = kind(workspace, probe_folder(workspace, 2 * TRACK_SECONDS, [TRACK_SECONDS]))
    server.call(f"{server.first_room()}/intents", {"type": "pause"})
    server.wait_for_analysis()
    made = [Room(server) for _ in range(ROOMS)]
    for number, room in enumerate(made):
        room.send("setRepeat", mode="all")
        room.send("seek", position=number * TRACK_SECONDS / ROOMS)
        room.send("play")
        time.sleep(0.07)
    return server, made


def rooms(scale):
    def measure(kind, workspace):
        server, made = playing_rooms(kind, workspace)
        crowd = Crowd.at(made[0])
        for room in made:
            crowd.add(1, room)
        crowd.gather(per_second=5, settle=6)
        return crowd.measure(server.process, lambda: time.sleep(30 * scale))

    released, own = both_versions(measure)
    ratio = released.core / own.core
    yield (
        own.is_sound and ratio >= 1.5,
        f"{ratio:.2f} times the release's {released.per_core} a core; {describe(own)}",
    )


def unheard(scale):
    def measure(kind, workspace):
        server, made = playing_rooms(kind, workspace)
        time.sleep(10)
        share = share_of_core(server.cpu_seconds, 30 * scale) / ROOMS
        clients = [Client(room, {"codecs": []}) for room in made]
        waits = [
            time_until_due(each, lambda each=each: each.send("listen", codecs=["opus"]))
            for each in clients
        ]
        return share, max(waits)

    (released, _), (own, wait) = both_versions(measure)
    yield (
        own <= released / 5,
        f"{own / released:.2f} of the release's {released:.3%} of a core: {own:.3%}",
    )
    yield wait < 0.3, f"the slowest first listener's audio is due after {1000 * wait:.0f} ms"


def bare_audio_address(workspace):
    """A page with nothing but an audio element, which plays the probe as Opus."""
    folder, port = probe_folder(workspace, 2 * TRACK_SECONDS), free_port()
    ffmpeg("-i", folder / "00.mp3", "-b:a", "128k", folder / "probe.opus")
    (folder / "index.html").write_text("<audio src=probe.opus autoplay></audio>")
    workspace.spawn([sys.executable, "-m", "http.server", "-b", "127.0.0.1", "-d", folder, port])
    time.sleep(1)
    return f"http://{LAN_HOST}:{port}/"


def page(scale):
    def measure(party, address):
        with Workspace() as workspace:
            browser = Chromium(workspace, party.stage.environment_for(0), whole=True)
            browser.resize(390, 780)
            browser.navigate(address)
            party.stage.wait_for_sound()
            time.sleep(30)
            showing = share_of_core(browser.cpu_seconds, 30 * scale)
            browser.hide()
            time.sleep(10)
            hidden = share_of_core(browser.cpu_seconds, 30 * scale)
            party.stage.wait_for_sound()
            return showing, hidden

    with Workspace() as workspace:
        party = Party(workspace, seconds=2 * TRACK_SECONDS, cuts=[TRACK_SECONDS], speakers=1)
        bare = measure(party, bare_audio_address(workspace))
        room = Room(party.server)
        room.send("play")
        own = measure(party, room.url(LAN_HOST))
    for name, target, rival, share in zip(("showing", "hidden"), (2, 1.5), bare, own, strict=True):
        yield (
            share / rival <= target,
            f"{name}, {share / rival:.2f} times a bare audio element's {100 * rival:.1f} % "
            f"of a core: {100 * share:.1f} %",
        )


def seek(scale):
    """From sending a seek until 10 ms of a recording of Chromium's output match the new place."""

    def time_until_heard(position):
        start, asked = party.stage.now(), time.time()
        client.send("seek", position=position)
        time.sleep(1.503)
        recording = party.stage.since(start)[0][: RATE // 2 + WINDOW]
        [later] = party.locator.positions(recording[RATE // 2 :])
        expected = party.locator.reference[round(later * RATE) - RATE // 2 :]
        for frame in range(MILLISECOND, RATE // 2, MILLISECOND):
            heard = recording[frame : frame + 10 * MILLISECOND]
            # The sound card's drift shifts it a little.
            near = expected[frame - MILLISECOND : frame + 11 * MILLISECOND]
            sizes = np.linalg.norm(heard) * np.linalg.norm(near[MILLISECOND:-MILLISECOND])
            if np.correlate(near, heard).max() > 0.9 * sizes:
                return party.stage.date_of(start + frame) - asked
        return np.inf

    with Workspace() as workspace:
        party = Party(workspace, speakers=1)
        room = Room(party.server)
        room.send("play")
        party.chromium(0).open(room.url(LAN_HOST))
        client = Client(room, {"key": room.dj_key, "codecs": []})
        party.stage.wait_for_sound()
        time.sleep(15)
        waits = [1000 * time_until_heard(10 + 7 * (n % 13)) for n in range(round(20 * scale))]
    yield (
        np.median(waits) <= 150,
        f"{np.median(waits) / 150:.2f} of 150 ms: median {np.median(waits):.0f}, "
        f"worst {np.max(waits):.0f} ms",
    )


def long_seek(_):
    """To 1:50:00 in a 2-hour VBR MP3 with no header, until its audio has come and is due."""
    noise = "anoisesrc=d=60:r=44100,tremolo=f=0.2:d=1,aformat=channel_layouts=stereo"
    options = "-q:a 0 -write_xing 0 -id3v2_version 0 -f mp3 -"
    minute = ffmpeg("-f", "lavfi", "-i", noise, *options.split())

    def measure(kind, workspace):
        folder = workspace.folder()
        (folder / "mix.mp3").write_bytes(minute * 120)
        server, waits = kind(workspace, folder), []
        for _ in range(3):
            room = Room(server)
            room.send("play")
            client = Client(room, {"codecs": ["opus"]})
            client.until("audio")
            waits.append(1000 * time_seek(room, client, 6600))
            room.send("pause")
        assert server.call("/api/library")["pending"] == 1
        return median(waits)

    released, own = both_versions(measure)
    yield own <= 250, f"{own / released:.2f} of the release's {released:.0f} ms: {own:.0f} ms"


if __name__ == "__main__":
    sys.exit(run_scenarios((listeners, rooms, unheard, page, seek, long_seek), __doc__))
