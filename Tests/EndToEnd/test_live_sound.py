"""A browser goes live and talks from a fake microphone. Two others are judged by a recording."""

import subprocess
import time
import wave

import numpy as np
import pytest

from rig.browser import Chromium
from rig.freezes import repeat_after_freeze
from rig.party import Party
from rig.probe import RATE, WINDOW, Agreement, LoopLocator, noise, stereo_pcm
from rig.server import Room
from rig.workspace import Workspace, wait_for

SKEW_MS = 15
MICROPHONE = noise(30, 2)
# The filters for calls would take the probe for noise.
WITHOUT_FILTERS = """{
  const ask = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
  const audio = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
  navigator.mediaDevices.getUserMedia = () => ask({ audio });
}"""


@pytest.fixture(scope="module")
def party():
    with Workspace() as workspace:
        party = Party(workspace, seconds=100, speakers=3)
        party.room = Room(party.server)
        party.room.send("play")
        party.listeners = party.open_pair(party.room)
        # The DJ's microphone hears the third speaker.
        environment = party.stage.environment | {"PULSE_SOURCE": "microphone"}
        module = "load-module module-remap-source master=stage.monitor source_name=microphone"
        module += " remix=no channels=2 master_channel_map=aux4,aux5 channel_map=left,right"
        # The stage's recorder follows the default source, so it has to be moved back.
        for command in (
            module,
            "set-default-source microphone",
            "move-source-output 0 stage.monitor",
        ):
            subprocess.run(
                ["pactl", *command.split()], env=environment, check=True, capture_output=True
            )
        party.dj = Chromium(
            workspace, environment, "--use-fake-ui-for-media-stream", "--mute-audio", whole=True
        )
        party.dj.before_each_page(WITHOUT_FILTERS)
        party.dj.open(party.room.url(key=party.room.dj_key))
        file = workspace.folder() / "microphone.wav"
        with wave.open(str(file), "wb") as sound:
            sound.setparams((2, 2, RATE, 0, "NONE", ""))
            sound.writeframes(stereo_pcm(MICROPHONE) * 8)
        workspace.spawn(["paplay", "--latency-msec=200", file], env=party.stage.environment_for(2))
        party.voice = LoopLocator(MICROPHONE)
        party.stage.wait_for_sound()
        yield party
        assert [each.errors() for each in (*party.listeners, party.dj)] == [[], [], []]


def wait_until_heard(party, locator):
    def is_heard():
        return all(
            not np.isnan(locator.positions(each)).any() for each in party.stage.listen(0.3)[:2]
        )

    wait_for(is_heard, "that sound")


def music_level(party, recording):
    """How loud the room's music is in a recording, from 0 to 1, whatever else is there."""
    end = round(party.room.state()["position"] * RATE)
    music = party.locator.reference[max(end - len(recording) - RATE // 2, 0) : end + RATE // 2]
    size = 1 << len(music).bit_length()
    piece, spectrum = recording[-4 * WINDOW :], np.fft.rfft(music, size)
    frames = np.arange(len(piece))
    # A page that is steering plays up to 0.2 % off speed, which would blur the match.
    pieces = [np.interp(frames * speed, frames, piece) for speed in np.linspace(0.998, 1.002, 9)]
    scores = np.fft.irfft(spectrum * np.fft.rfft(pieces, size).conj())
    return scores.max() / len(piece) / music.var()


@repeat_after_freeze
def test_talk_over_is_heard_together_and_soon_over_lowered_music(party):
    wait_until_heard(party, party.locator)
    before = music_level(party, party.stage.listen(0.5)[0])
    party.dj.mouse("mousePressed", "#talk")
    try:
        wait_until_heard(party, party.voice)
        recording = party.stage.listen(1)
        assert music_level(party, recording[0]) / before == pytest.approx(0.2, abs=0.08)
        assert party.listeners[0].text("#talking").endswith("is talking")
    finally:
        party.dj.mouse("mouseReleased", "#talk")
    first, second, spoken = party.voice.positions_together(recording)
    delay = np.nanmedian(spoken - first)
    skew = np.nanmedian(abs(first - second))
    print(f"talk-over: {1000 * delay:.0f} ms from the microphone, {1000 * skew:.2f} ms apart")
    # On a busy machine, the sound server and the browser hold the microphone back.
    assert 0 < delay < 1 and 1000 * skew < SKEW_MS
    wait_for(
        lambda: music_level(party, party.stage.listen(0.3)[0]) / before > 0.8, "the music's rise", 4
    )


@repeat_after_freeze
def test_a_browser_goes_live_and_two_others_play_it_in_step(party):
    party.dj.click("#open-live")
    party.dj.click("#use-input")
    try:
        wait_until_heard(party, party.voice)
        party.listeners[1].shows("#on-air", "is on air")
        party.dj.wait_for("document.querySelector('#capture-level').value > -20")
        time.sleep(2)
        agreement = Agreement.measure(party.voice, party.stage.listen(2)[:2])
        print(f"live: {agreement}")
        assert agreement.lost_windows == 0 and agreement.p95_ms < SKEW_MS, str(agreement)
    finally:
        party.dj.click("#stop-capture")
        party.dj.press("Escape")
    wait_until_heard(party, party.locator)
    assert not party.listeners[1].is_visible("#live-bar")
