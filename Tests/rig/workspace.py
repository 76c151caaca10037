"""Temporary folders and child processes."""

import atexit
import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any


def wait_for(condition: Callable[[], Any], what: str, seconds: float = 20) -> Any:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(OSError):
            if result := condition():
                return result
        time.sleep(0.05)
    raise TimeoutError(f"gave up waiting for {what}")


def lasting_folder() -> Path:
    """For files that many tests share. It is deleted when this process ends."""
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


class Workspace(ExitStack):
    """A temporary folder and child processes, all gone on exit."""

    def __init__(self) -> None:
        super().__init__()
        self.path = Path(
            self.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        )

    def folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.path))

    def spawn(self, command: list[Any], **options: Any) -> subprocess.Popen:
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        child = subprocess.Popen(list(map(str, command)), process_group=0, **(quiet | options))
        self.callback(self.kill, child)
        return child

    @staticmethod
    def kill(child: subprocess.Popen) -> None:
        if child.poll() is None:
            os.killpg(child.pid, signal.SIGKILL)
            child.wait()
