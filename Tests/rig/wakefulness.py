"""Keeps a virtual machine's processors from sleeping."""

import os
from pathlib import Path

from rig.workspace import Workspace

# With more, it is likely a container on a large host, whose quota the loops would use up.
MOST_PROCESSORS = 4


def keep_awake(workspace: Workspace) -> None:
    """A busy host takes tens of milliseconds to wake an idle processor, which starves PulseAudio.

    So each gets a loop that gives way to all other work.
    """
    processors = os.sched_getaffinity(0)
    stolen_ticks = int(Path("/proc/stat").read_text().split()[8])
    if stolen_ticks == 0 or len(processors) > MOST_PROCESSORS:
        return
    loop = ["chrt", "--idle", 0, "sh", "-c", f"while kill -0 {os.getpid()}; do :; done"]
    for processor in processors:
        workspace.spawn(["taskset", "--cpu-list", processor, *loop])
