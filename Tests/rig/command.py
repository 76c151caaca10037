"""Runs the program as a command, with no settings but those that a test gives."""

import os
import subprocess

from rig.server import BINARY

ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("TUTTI_")}


def run(*arguments, **variables):
    command = [BINARY, *map(str, arguments)]
    environment = ENVIRONMENT | {name: str(value) for name, value in variables.items()}
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=20)


def output(*arguments, **variables):
    result = run(*arguments, **variables)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def complaint(*arguments, status=1, **variables):
    result = run(*arguments, **variables)
    assert (result.returncode, result.stdout) == (status, "")
    assert len(result.stderr.splitlines()) == 1
    return result.stderr
