"""Thousands of seeks, skips and joins leave a healthy listener alone."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from rig.client import Client
from rig.crowd import Crowd, playing_room
from rig.witness import SCALE, unharmed
from rig.workspace import wait_for


def storm(room, count, per_second, intent):
    """From ten DJs. Returns each one's outcome."""
    djs = [Client.joined(room, key=room.dj_key) for _ in range(10)]
    start = time.monotonic()

    def read(dj):
        return [dj.until("result")["outcome"] for _ in range(count // 10)]

    with ThreadPoolExecutor(10) as readers:
        outcomes = readers.map(read, djs)
        for index in range(count):
            time.sleep(max(start + index / per_second - time.monotonic(), 0))
            djs[index % 10].send(id=index, **intent(index))
    for dj in djs:
        dj.socket.shutdown()
    return [outcome for each in outcomes for outcome in each]


@pytest.mark.parametrize(
    ("count", "intent"),
    [
        (6000, lambda index: {"kind": "seek", "position": index * 7 % 2900 / 100}),
        (1000, lambda _: {"kind": "next"}),
    ],
    ids=["seeks", "skips"],
)
def test_a_thousand_moves_a_second(workspace, count, intent):
    room = playing_room(workspace)
    with unharmed(room):
        outcomes = storm(room, count * SCALE, 1000, intent)
    assert set(outcomes) == {"applied", "superseded"}
    metrics = room.server.metrics()
    reached = metrics["tutti_seek_seconds_count"]
    assert metrics["tutti_seeks_total"] == count * SCALE > 20 * reached > 0
    assert metrics["tutti_coalesced_seeks_total"] == count * SCALE - reached


def test_thousands_of_joins_and_leaves(workspace):
    # Devices are remembered up to this limit, which is all that a join leaves behind.
    room = playing_room(workspace, "--max-devices", 1000)
    with unharmed(room):
        for _ in range(2 * SCALE):
            crowd = Crowd.at(room).add(500, room)
            assert crowd.gather(settle=0.1).closed == 0
            wait_for(lambda crowd=crowd: crowd.report().fed == 500, "audio for all")
            crowd.close()
    assert room.state()["memberCount"] == 1
