"""A browser in one room and a snapclient in another, judged by their recorded sound."""

import time

import numpy as np
import pytest

from rig.browser import LAN_HOST
from rig.freezes import repeat_after_freeze
from rig.party import Party, start_snapclient
from rig.probe import RATE, Agreement
from rig.server import Room
from rig.workspace import Workspace


@pytest.fixture(scope="module")
def party():
    with Workspace() as workspace:
        party = Party(workspace, "--snapcast-port", 0)
        party.leader, party.follower = Room(party.server), Room(party.server)
        party.follower.send("claimSpeakers")
        party.follower.send("seek", position=60)
        for room in (party.leader, party.follower):
            room.send("play")
        start_snapclient(party.stage, 1, party.server)
        party.chromium(0).open(party.leader.url(LAN_HOST))
        party.stage.wait_for_sound()
        time.sleep(3)
        yield party


@repeat_after_freeze
def test_a_follower_plays_in_step_and_its_leader_without_a_break(party):
    start = party.stage.now()
    party.follower.send("group", **{"with": party.leader.id})
    time.sleep(2)
    together = Agreement.measure(party.locator, party.stage.listen(2))
    party.follower.send("group", **{"with": None})
    time.sleep(1)
    leader, follower = party.stage.since(start)
    alone = Agreement.measure(party.locator, leader[None])
    assert together.lost_windows == 0 and together.median_ms < 3, together
    assert alone.holds(0), alone
    assert follower[-RATE // 4 :].std() < 1e-4


@repeat_after_freeze
def test_a_sleep_timer_fades_the_whole_group_out(party):
    party.follower.send("group", **{"with": party.leader.id})
    party.leader.send("play")
    party.stage.wait_for_sound()
    full = party.stage.listen(0.5).std(axis=1)
    party.leader.send("sleep", after=2)
    recording = party.stage.listen(3.2)[:, : 3 * RATE]
    for levels in recording.reshape(2, 6, -1).std(axis=2) / full[:, None]:
        assert (np.diff(levels[:4]) < 0).all() and 0.02 < levels[2] < 0.5 and levels[5] < 1e-3
