"""Runs the fault tests one at a time, with the storms at their full size."""

import os
import sys

import pytest

if __name__ == "__main__":
    os.environ["FULL_STORMS"] = "1"
    sys.exit(pytest.main(["Tests/EndToEnd/test_faults.py", "-rP", *sys.argv[1:]]))
