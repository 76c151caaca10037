"""One browser on plain http, through trouble, judged by a recording."""

import time

import numpy as np
import pytest

from rig.browser import LAN_HOST
from rig.freezes import repeat_after_freeze
from rig.link import Link
from rig.party import Party
from rig.probe import RATE, WINDOW, Agreement
from rig.server import Room
from rig.workspace import Workspace, wait_for


@pytest.fixture(scope="module")
def party():
    with Workspace() as workspace:
        party = Party(workspace, seconds=180, speakers=1)
        party.room = Room(party.server)
        party.room.send("play")
        party.link = Link(party.server.port, delay_ms=5, jitter_ms=1, seed=1)
        party.browser = party.chromium(0).open(party.room.url(LAN_HOST, party.link.port))
        party.stage.wait_for_sound()
        time.sleep(14)
        yield party


def assert_unbroken(party, start):
    agreement = Agreement.measure(party.locator, party.stage.since(start))
    assert agreement.holds(np.inf), str(agreement)


def lag(party):
    """How far the sound is behind the room, the recorder's delay included."""
    recording = party.stage.listen(0.3)[0]
    return (
        party.room.state()["position"]
        - party.locator.positions(recording[-WINDOW:])[0]
        - WINDOW / RATE
    )


@repeat_after_freeze
def test_a_stall_and_a_short_outage_are_inaudible_and_move_nothing(party):
    start, epoch = party.stage.now(), party.room.state()["splice"]["epoch"]
    party.browser.evaluate("for (const end = performance.now() + 1000; performance.now() < end; );")
    party.link.cut(3)
    time.sleep(9)
    assert_unbroken(party, start)
    state = party.room.state()
    assert (state["splice"]["epoch"], state["memberCount"]) == (epoch, 1)


@repeat_after_freeze
def test_best_quality_switches_to_pcm_and_back_without_a_break(party):
    start = party.stage.now()
    for quality, codec in [("best", "pcm"), ("auto", "opus")]:
        party.browser.choose("#quality", quality)
        party.browser.wait_for(f"tutti.stats.codec === {codec!r}")
    time.sleep(8)
    assert_unbroken(party, start)


@repeat_after_freeze
def test_a_slow_link_falls_back_without_a_break(party):
    if party.browser.evaluate("tutti.stats.codec") != "opus":
        # This is a repeat, and the page would stay with the lower rate for a minute.
        party.browser.reload()
        time.sleep(14)
    start = party.stage.now()
    party.link.bits_per_second = 80_000
    party.browser.wait_for("tutti.stats.codec === 'opus-low'")
    time.sleep(8)
    party.link.bits_per_second = np.inf
    assert_unbroken(party, start)


@repeat_after_freeze
def test_a_frozen_tab_comes_back_in_step(party):
    party.browser.command("Page.setWebLifecycleState", state="frozen")
    time.sleep(12)
    party.browser.command("Page.setWebLifecycleState", state="active")
    time.sleep(2)
    assert abs(lag(party)) < 0.1


@repeat_after_freeze
def test_a_silenced_page_says_so_and_catches_up_only_with_the_last_seek(party):
    party.browser.evaluate("tutti.player.stop()")
    wait_for(lambda: party.browser.text("#status") == "Sound is off", "the status")
    assert party.browser.evaluate("navigator.mediaSession.playbackState") == "paused"
    for position in (10, 20, 30):
        party.room.send("seek", position=position)
        time.sleep(0.3)
    start = party.stage.now()
    party.browser.evaluate("tutti.allowSound()")
    time.sleep(2)
    assert np.nanmin(party.locator.positions(party.stage.since(start)[0])) > 30
    assert abs(lag(party)) < 0.1
