"""Virtual speakers on one PulseAudio clock, and a recorder."""

import os
import subprocess
import threading
import time
from collections import deque

import numpy as np

from rig.probe import RATE
from rig.workspace import Workspace, wait_for


class Stage:
    """Each speaker is one channel pair of a single sink, so recordings line up to the sample."""

    def __init__(self, workspace: Workspace, speakers: int) -> None:
        self.workspace, self.speakers = workspace, speakers
        home = workspace.folder()
        channels = [f"aux{index}" for index in range(2 * speakers)]
        channel_map = ",".join(channels)
        layout = f"channels={len(channels)} channel_map={channel_map}"
        modules = [
            f"module-native-protocol-unix socket={home}/socket auth-anonymous=1",
            f"module-null-sink sink_name=stage rate={RATE} format=float32le norewinds=1 {layout}",
        ] + [
            f"module-remap-sink sink_name=speaker{index} master=stage remix=no channels=2"
            " channel_map=front-left,front-right"
            f" master_channel_map=aux{2 * index},aux{2 * index + 1}"
            for index in range(speakers)
        ]
        self.environment = os.environ | {
            "PULSE_SERVER": f"unix:{home}/socket",
            "HOME": str(home),
            "XDG_RUNTIME_DIR": str(home),
        }
        daemon = ["pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no"]
        workspace.spawn(daemon + [f"--load={module}" for module in modules], env=self.environment)
        wait_for(lambda: f"speaker{speakers - 1}" in self._sinks(), "PulseAudio")

        recorder = ["parec", "--device=stage.monitor", "--format=float32le", f"--rate={RATE}"]
        recorder += [f"--channels={len(channels)}", f"--channel-map={channel_map}", "--no-remix"]
        self.recorder = workspace.spawn(
            recorder + ["--latency-msec=20"], env=self.environment, stdout=subprocess.PIPE
        )
        self.recorded = bytearray()
        self.starts = deque(maxlen=200)
        threading.Thread(target=self._record, daemon=True).start()
        wait_for(self.now, "the recorder")

    def now(self) -> int:
        """The recording's length in frames; it follows real time to about 20 ms."""
        return len(self.recorded) // (8 * self.speakers)

    def date_of(self, frame: int) -> float:
        """When a recent frame was played, judged by the blocks that were read most promptly."""
        return np.percentile(list(self.starts), 10) + frame / RATE

    def since(self, frame: int) -> np.ndarray:
        """Each speaker's left channel from `frame` until now."""
        width = 8 * self.speakers
        samples = np.frombuffer(self.recorded[frame * width : self.now() * width], "<f4")
        return samples.reshape(-1, 2 * self.speakers)[:, ::2].T

    def listen(self, seconds: float) -> np.ndarray:
        start = self.now()
        time.sleep(seconds)
        return self.since(start)

    def environment_for(self, speaker: int) -> dict[str, str]:
        return self.environment | {"PULSE_SINK": f"speaker{speaker}"}

    def wait_for_sound(self) -> None:
        wait_for(lambda: (self.listen(0.2).std(axis=1) > 1e-3).all(), "sound on all speakers", 40)

    def _sinks(self) -> str:
        command = ["pactl", "list", "short", "sinks"]
        result = subprocess.run(command, env=self.environment, capture_output=True, check=False)
        return result.stdout.decode()

    def _record(self) -> None:
        while block := self.recorder.stdout.read1(1 << 16):
            self.recorded += block
            self.starts.append(time.time() - self.now() / RATE)
