"""A server with the probe as its library, and virtual speakers to play it on."""

import shutil
from functools import cache

import numpy as np

from rig.browser import LAN_HOST, Chromium
from rig.firefox import Firefox
from rig.probe import Locator, noise, write_mp3
from rig.server import Server
from rig.stage import Stage
from rig.webkit import WebKit
from rig.workspace import lasting_folder, wait_for

SOURCE_RATE = 44_100


def probe_folder(workspace, seconds, cuts=()):
    """The probe, cut in mid-waveform at each of `cuts` seconds."""
    original = encoded_probe(seconds, tuple(cuts))
    return shutil.copytree(original, workspace.folder(), dirs_exist_ok=True)


@cache
def encoded_probe(seconds, cuts):
    """Each is encoded once in a process, as that takes a second for each minute."""
    music = lasting_folder()
    source = noise(seconds, 1, SOURCE_RATE)
    for index, part in enumerate(np.split(source, [round(cut * SOURCE_RATE) for cut in cuts])):
        write_mp3(music / f"{index:02}.mp3", part, SOURCE_RATE, "--tt", f"Probe {index}")
    return music


def start_snapclient(stage, speaker, server):
    command = ["snapclient", "--host", "127.0.0.1", "--port", server.snapcast_port()]
    command += ["--hostID", speaker, "--player", "pulse", "--soundcard", f"speaker{speaker}"]
    stage.workspace.spawn(command, env=stage.environment_for(speaker))


def wait_until_in_step(stage, locator, room, within):
    """Until the first speaker is heard within so many seconds of the room's position."""

    def is_in_step():
        recording = stage.listen(0.3)[0]
        # Before the search, which is slow on a busy machine.
        position = room.state()["position"]
        return (abs(locator.positions(recording) - position) < within).any()

    wait_for(is_in_step, "the room's sound")


class Party:
    def __init__(self, workspace, *flags, seconds=120, cuts=(), speakers=2):
        self.workspace = workspace
        self.server = Server(workspace, probe_folder(workspace, seconds, cuts), *flags)
        self.locator = Locator(noise(seconds, 1))
        self.stage = Stage(workspace, speakers)

    def chromium(self, speaker, *flags, whole=True, **options):
        environment = self.stage.environment_for(speaker)
        return Chromium(self.workspace, environment, *flags, whole=whole, **options)

    def firefox(self, speaker, profile=None):
        return Firefox(self.workspace, self.stage.environment_for(speaker), profile)

    def webkit(self, speaker):
        return WebKit(self.workspace, self.stage.environment_for(speaker))

    def open_pair(self, room, port=None):
        """One on a secure origin, and one on plain http, through `port` if given."""
        browsers = [self.chromium(0), self.chromium(1)]
        return browsers[0].open(room.url()), browsers[1].open(room.url(LAN_HOST, port))
