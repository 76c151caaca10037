"""Notices when the whole machine stands still, as a virtual one does when its host is busy.

Run as a program, this is the monitor: it prints the end and the length of each freeze.
"""

import functools
import os
import sys
import time
import warnings
from contextlib import suppress

INTERVAL = 0.004
# PulseAudio's virtual speakers hold about this many seconds, so a longer freeze is a dropout.
MIN_FREEZE = 0.015
# A player takes a few seconds to get back in step after a dropout.
AFTERMATH = 5
MAX_ATTEMPTS = 3

logs = []


def monitor_freezes(workspace):
    """Starts a monitor on each processor, for `repeat_after_freeze`."""
    log = workspace.folder() / "freezes"
    with log.open("ab") as output:
        for processor in os.sched_getaffinity(0):
            command = ["taskset", "--cpu-list", processor, sys.executable, __file__]
            workspace.spawn(command, stdout=output)
    logs.append(log)
    workspace.callback(logs.remove, log)


def longest_freeze(since):
    lines = [line.split() for log in logs for line in log.read_text().splitlines()]
    return max((float(length) for end, length in lines if float(end) > since), default=0)


def repeat_after_freeze(record_and_judge):
    """Repeats a recording that has failed, but only if the machine froze while it was made."""

    @functools.wraps(record_and_judge)
    def repeating(*arguments, **options):
        for attempt in range(1, MAX_ATTEMPTS + 1):
            start = time.monotonic()
            try:
                return record_and_judge(*arguments, **options)
            except AssertionError as failure:
                freeze = longest_freeze(start - AFTERMATH)
                note = f"The machine's longest freeze was {1000 * freeze:.0f} ms."
                failure.add_note(note)
                if not freeze or attempt == MAX_ATTEMPTS:
                    raise
                name = record_and_judge.__name__
                warnings.warn(f"{name} is repeated. {note} It failed with: {failure}", stacklevel=1)
                time.sleep(AFTERMATH)

    return repeating


if __name__ == "__main__":
    # At real-time priority, other programs' work is not mistaken for a freeze.
    with suppress(PermissionError):
        os.sched_setscheduler(0, os.SCHED_FIFO, os.sched_param(50))
    parent = os.getppid()
    while os.getppid() == parent:
        before = time.monotonic()
        time.sleep(INTERVAL)
        if (length := time.monotonic() - before - INTERVAL) > MIN_FREEZE:
            # The monitors share a file and wake together, so each line must be a single write.
            os.write(sys.stdout.fileno(), f"{time.monotonic()} {length}\n".encode())
