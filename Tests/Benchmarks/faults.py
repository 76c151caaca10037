"""Runs the fault tests one at a time, with the storms at their full size."""

import os
import sys

import pytest

if __name__ == "__main__":
    os.environ["FULL_STORMS"] = "1"
    names = ["bad_clients", "extreme_numbers", "storms", "changing_files", "faults"]
    files = [f"Tests/EndToEnd/test_{name}.py" for name in names]
    sys.exit(pytest.main([*files, "-rP", *sys.argv[1:]]))
