"""A browser behind a load balancer, two relays and three brokers, judged by its recorded sound."""

import time

import pytest

from rig.freezes import repeat_after_freeze
from rig.probe import Agreement
from rig.relays import RedundantParty
from rig.workspace import Workspace

SKEW_MS = 15


@pytest.fixture(scope="module")
def party():
    with Workspace() as workspace:
        party = RedundantParty(workspace)
        party.stage.wait_for_sound()
        # For its first 13 s a page may jump to get in step.
        time.sleep(14)
        yield party


@repeat_after_freeze
def test_killing_a_relay_and_a_broker_is_inaudible(party):
    party.revive()
    start = party.stage.now()
    party.kill_relay_in_use()
    time.sleep(1.5)
    party.kill_busiest_broker()
    # This outlasts all the audio that was sent before.
    time.sleep(10)
    agreement = Agreement.measure(party.locator, party.stage.since(start))
    assert agreement.holds(SKEW_MS), str(agreement)
