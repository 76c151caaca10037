"""Lyric lines and lights are timed against a recording of the sound that they belong to."""

import time

import numpy as np

from rig.browser import LAN_HOST, Chromium
from rig.freezes import repeat_after_freeze
from rig.music import ffmpeg
from rig.probe import RATE, noise, stereo_pcm
from rig.server import Room, Server
from rig.stage import Stage
from rig.workspace import Workspace

# Uneven gaps, so that a line or a flash cannot be matched with the wrong sound.
BEATS = np.cumsum(np.tile([0.6, 0.9, 0.7, 1.1], 20))
DELAY = 0.2
NOTE_CHANGES = """((lyrics, light) => {
  globalThis.changes = { lyrics: [], light: [] };
  let line, level = Infinity;
  new MutationObserver(() => {
    const current = lyrics.querySelector("[aria-current]");
    if (current !== line) changes.lyrics.push(Date.now() / 1000);
    line = current;
  }).observe(lyrics, { attributeFilter: ["aria-current"], subtree: true });
  new MutationObserver(() => {
    const current = light.style.backgroundColor.match(/\\d+/g).reduce((sum, c) => sum + +c, 0);
    if (current > level + 60) changes.light.push(Date.now() / 1000);
    level = current;
  }).observe(light, { attributeFilter: ["style"] });
})"""


def drum_track(folder):
    samples = np.zeros(70 * RATE)
    hit = 2 * noise(1, 3)[: RATE // 10] * np.linspace(1, 0, RATE // 10)
    for start in np.round(BEATS * RATE).astype(int):
        samples[start : start + len(hit)] = hit
    source = ["-f", "s16le", "-ar", RATE, "-ac", 2, "-i", "-"]
    ffmpeg(*source, folder / "drums.flac", data=stereo_pcm(samples))
    lines = [f"[{int(beat // 60)}:{beat % 60:05.2f}]Line {n}" for n, beat in enumerate(BEATS)]
    (folder / "drums.lrc").write_text("\n".join(lines))
    return folder


def onsets(recording):
    """The frames at which a sound follows a silence."""
    loud = np.flatnonzero(abs(recording) > 0.3 * abs(recording).max())
    return loud[1:][np.diff(loud) > RATE // 4]


@repeat_after_freeze
def test_lines_and_lights_change_with_their_sound_whatever_a_devices_delay():
    with Workspace() as workspace:
        room = Room(Server(workspace, drum_track(workspace.folder())))
        room.send("setOptions", lights=True, levelling=False)
        stage = Stage(workspace, 2)
        tv, phone = (Chromium(workspace, stage.environment_for(n)) for n in range(2))
        tv.resize(640, 360)
        tv.open(room.url().replace("#", "?tv#"))
        phone.resize(360, 640)
        phone.open(room.url(LAN_HOST)).click("#deck [aria-label=Lyrics]")
        phone.evaluate(f"tutti.send({{type: 'configure', delay: {DELAY}}})")
        phone.click("#accept-lights")
        room.send("play")
        for browser, parts in [(tv, "#tv-lyrics, #tv-light"), (phone, "#deck .lyrics, #light")]:
            browser.wait_for("tutti.isAudible")
            found = f"{parts!r}.split(',').map(each => document.querySelector(each))"
            browser.evaluate(f"{NOTE_CHANGES}(...{found})")
        time.sleep(1.5)
        start = stage.now()
        recordings = stage.listen(6)
        time.sleep(2 * DELAY)

        # The phone stands for one whose speaker sounds 200 ms after the recorder hears it.
        for browser, recording, delay in zip((tv, phone), recordings, (0, DELAY), strict=True):
            heard = [stage.date_of(start + frame) + delay for frame in onsets(recording)]
            for name, dates in browser.evaluate("changes").items():
                errors = [1000 * min((date - each for date in dates), key=abs) for each in heard]
                print(f"{name}, delay {delay}: {np.round(errors)} ms after the sound")
                # A busy machine draws a frame late now and then.
                assert len(errors) >= 5 and np.median(np.abs(errors)) < 50, (name, delay, errors)

        phone.prefer(reduced_motion="reduce")
        phone.evaluate("new Promise(done => setTimeout(done, 300))")
        phone.evaluate("changes.light = []")
        time.sleep(1.5)
        assert phone.evaluate("changes.light") == [] and tv.errors() == phone.errors() == []
