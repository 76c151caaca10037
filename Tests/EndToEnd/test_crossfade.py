"""A crossfade, judged by a recording."""

import time

import numpy as np
import pytest

from rig.browser import LAN_HOST, Chromium
from rig.freezes import repeat_after_freeze
from rig.music import tone
from rig.probe import clicks
from rig.server import Room, Server
from rig.stage import Stage
from rig.workspace import wait_for


def test_a_crossfade_is_recorded_at_constant_power_and_left_out_within_an_album(workspace):
    folder = workspace.folder()
    tone(folder / "1.flac", seconds=12, hertz=500, album="One", track=1)
    tone(folder / "2.flac", seconds=12, hertz=1000, album="Two", track=1)
    tone(folder / "3.flac", seconds=12, hertz=2000, album="Two", track=2)
    server, stage = Server(workspace, folder), Stage(workspace, 1)
    server.wait_for_analysis()
    room = Room(server)
    room.send("setOptions", crossfade=4, levelling=False)
    Chromium(workspace, stage.environment_for(0)).open(room.url(LAN_HOST))
    hear_the_fade(room, stage)

    room.send("seek", position=6)
    room.settled_state()

    timeline = wait_for(
        lambda: (found := room.state()["timeline"])[-1]["entry"] == 3 and found, "the join"
    )
    assert timeline[-1]["start"] - timeline[-2]["start"] == pytest.approx(6)


@repeat_after_freeze
def hear_the_fade(room, stage):
    room.send("jump", entry=1)
    room.send("seek", position=5.5)
    room.send("play")
    stage.wait_for_sound()
    time.sleep(0.3)
    recording = stage.listen(7)[0]
    windows = recording[: len(recording) // 4800 * 4800].reshape(-1, 4800)
    decibels = 20 * np.log10(windows.std(axis=1) / (0.5 / np.sqrt(2)))
    spectra = np.abs(np.fft.rfft(windows * np.hanning(4800))) / 600
    angles = np.arctan2(spectra[:, 100], spectra[:, 50]) / (np.pi / 2)
    fading = np.flatnonzero((angles > 0.02) & (angles < 0.98))
    seconds = 0.1 / np.polyfit(fading, angles[fading], 1)[0]
    print(
        f"power {decibels.min():+.2f} to {decibels.max():+.2f} dB, over a fade of {seconds:.2f} s"
    )
    assert np.abs(decibels).max() < 0.3 and clicks(recording) == 0
    assert seconds == pytest.approx(4, abs=0.05) and angles[0] < 0.02 and angles[-1] > 0.98
