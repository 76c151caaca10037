"""Keeps a virtual machine's processors from sleeping."""

import os
import sys
from pathlib import Path

from rig.workspace import Workspace

# With more, it is likely a container on a large host, whose quota the loops would use up.
MAX_PROCESSORS = 4


def keep_awake(workspace: Workspace) -> None:
    """A busy host takes tens of milliseconds to wake an idle processor, which starves PulseAudio.

    So each gets a loop that gives way to all other work.
    """
    processors = os.sched_getaffinity(0)
    stolen_ticks = int(Path("/proc/stat").read_text().split()[8])
    if stolen_ticks == 0 or len(processors) > MAX_PROCESSORS:
        return
    # By yielding, it also gives way to builds that run at the same lowest priority.
    program = f"import os\nwhile os.getppid() == {os.getpid()}: os.sched_yield()"
    loop = ["chrt", "--idle", 0, sys.executable, "-c", program]
    for processor in processors:
        workspace.spawn(["taskset", "--cpu-list", processor, *loop])
