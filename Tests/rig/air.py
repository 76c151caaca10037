"""A microphone that hears the stage."""

import subprocess
import threading
import time

import numpy as np

from rig.probe import RATE


class Air:
    """Mixes the speakers, each made late by a delay that it cannot know of, into a source.

    The microphone is later still, by `input_delay` and the sound server's own buffers.
    """

    def __init__(self, stage, delays, input_delay):
        self.stage, self.lags = stage, [round(delay * RATE) for delay in delays]
        self.gains, self.noise = [0.5] * len(delays), 0.002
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
        random, frame, waiting = np.random.default_rng(1), self.stage.now(), np.zeros(input_lag)
        while True:
            time.sleep(0.02)
            mix = np.dot(self.gains, self.heard(frame))
            frame += len(mix)
            waiting = np.concatenate([waiting, mix + self.noise * random.standard_normal(len(mix))])
            try:
                self.player.stdin.write(waiting[: len(mix)].astype("<f4").tobytes())
            except OSError:
                return
            waiting = waiting[len(mix) :]
