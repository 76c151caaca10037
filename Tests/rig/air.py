"""A microphone that hears the stage."""

import subprocess
import threading
import time

import numpy as np

from rig.probe import RATE

ECHO_SECONDS = 0.25


def echoes(random):
    """Lags in frames, and gains. The first wall's echo is louder than the direct sound."""
    lags = random.uniform(0.004, ECHO_SECONDS, 24)
    gains = random.choice([-0.7, 0.7], len(lags)) * np.exp(-lags / 0.09)
    return [(0, 1), (round(0.011 * RATE), 1.2), *zip((lags * RATE).astype(int), gains, strict=True)]


def talk(random, seconds=7):
    """Something like a voice: syllables of a wandering pitch, with hisses between them."""
    times = np.arange(seconds * RATE) / RATE
    phase = 2 * np.pi * np.cumsum(150 + 40 * np.sin(4.4 * times)) / RATE
    vowels = sum(np.sin(harmonic * phase) / harmonic for harmonic in range(1, 25))
    hiss = np.diff(random.standard_normal(len(times) + 1)) / 8
    return vowels * np.sin(11 * times) ** 2 + hiss * np.cos(11 * times) ** 8


class Air:
    """Mixes the speakers, each made late by a delay that it cannot know of, into a source.

    The room echoes, and has noise and someone talking in it.
    The microphone is later still, by `input_delay` and the sound server's own buffers.
    """

    def __init__(self, stage, delays, input_delay):
        self.stage, self.lags = stage, [round(delay * RATE) for delay in delays]
        self.gains, self.noise, self.talk = [0.1] * len(delays), 0.005, 0.05
        for module in (
            f"module-null-sink sink_name=air rate={RATE} channels=1 norewinds=1",
            "module-remap-source source_name=microphone master=air.monitor",
        ):
            self._pactl("load-module", *module.split())
        self._pactl("set-default-source", "microphone")
        # The stage's recorder, the first of its kind, has followed the default.
        self._pactl("move-source-output", "0", "stage.monitor")
        command = ["pacat", "--device=air", "--format=float32le", f"--rate={RATE}", "--channels=1"]
        self.player = stage.workspace.spawn(
            [*command, "--latency-msec=300"],
            env=stage.environment,
            stdin=subprocess.PIPE,
            bufsize=0,
        )
        threading.Thread(target=self._carry, args=[round(input_delay * RATE)], daemon=True).start()

    def heard(self, start):
        """Each speaker as the room hears it, from the stage's frame `start` on."""
        most = max(self.lags)
        channels = self.stage.since(start - most)
        count = channels.shape[1] - most
        return np.array(
            [each[most - lag :][:count] for each, lag in zip(channels, self.lags, strict=True)]
        )

    def _pactl(self, *arguments):
        subprocess.run(
            ["pactl", *arguments], env=self.stage.environment, check=True, capture_output=True
        )

    def _carry(self, input_lag):
        time.sleep(1)
        random = np.random.default_rng(1)
        paths, voice = [echoes(random) for _ in self.lags], talk(random)
        history = round(ECHO_SECONDS * RATE)
        frame, waiting = self.stage.now(), np.zeros(input_lag)
        while True:
            time.sleep(0.05)
            channels = self.heard(frame - history)
            count = channels.shape[1] - history
            mix = self.noise * random.standard_normal(count)
            mix += self.talk * voice.take(np.arange(frame, frame + count), mode="wrap")
            for channel, level, path in zip(channels, self.gains, paths, strict=True):
                for lag, gain in path:
                    mix += level * gain * channel[history - lag :][:count]
            frame += count
            waiting = np.concatenate([waiting, mix])
            try:
                self.player.stdin.write(waiting[: len(mix)].astype("<f4").tobytes())
            except OSError:
                return
            waiting = waiting[len(mix) :]
