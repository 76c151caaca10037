"""Two real browsers, judged by a recording. The limits suit a busy machine."""

import time

import numpy as np
import pytest

from rig.browser import LAN_HOST
from rig.client import Client
from rig.freezes import repeat_after_freeze
from rig.party import Party
from rig.probe import RATE, WINDOW, Agreement, clicks
from rig.server import Room
from rig.workspace import Workspace, wait_for

SKEW_MS = 15
# As on an iPhone before iOS 18.4.
WITHOUT_OGG = """{
  const { decodeAudioData } = BaseAudioContext.prototype;
  BaseAudioContext.prototype.decodeAudioData = function (file) {
    const isOgg = new TextDecoder().decode(file.slice(0, 4)) === "OggS";
    return isOgg ? Promise.reject(new Error("Decoding failed")) : decodeAudioData.call(this, file);
  };
}"""


@pytest.fixture(scope="module")
def party():
    """The probe cut at 60, 70 and 80 s, with the third part left out of the queue."""
    with Workspace() as workspace:
        party = Party(workspace, seconds=100, cuts=(60.003, 70.007, 80))
        party.tracks = party.server.tracks()
        party.room = Room(party.server, party.tracks[:2] + party.tracks[3:])
        party.room.send("play")
        party.browsers = [party.chromium(0).open(party.room.url()), party.chromium(1)]
        party.browsers[1].before_each_page(WITHOUT_OGG)
        party.browsers[1].open(party.room.url(LAN_HOST))
        party.stage.wait_for_sound()
        party.settled_at = time.monotonic() + 14
        yield party
        assert [browser.errors() for browser in party.browsers] == [[], []]


def go_to(party, entry, position):
    party.room.send("jump", entry=entry)
    party.room.send("seek", position=position)
    party.room.send("play")
    time.sleep(1)


def settle(party):
    """For its first 13 s a page may jump to get in step."""
    time.sleep(max(party.settled_at - time.monotonic(), 0))


def assert_unbroken(party, recording):
    agreement = Agreement.measure(party.locator, recording)
    assert agreement.holds(SKEW_MS), str(agreement)


@repeat_after_freeze
def test_the_broadcast_position_matches_the_sound(party):
    go_to(party, 1, 20)
    client = Client(party.room)
    offset = client.clock_offset()
    broadcast = client.until("position")
    # The recording trails real time by a varying amount, so take the least seen.
    marks = [
        (party.stage.now() / RATE - time.monotonic(), time.sleep(0.003))[0] for _ in range(100)
    ]
    frame = round((broadcast["at"] - offset + max(marks)) * RATE)
    for channel in party.stage.since(frame):
        heard = party.locator.positions(channel[:WINDOW])[0]
        assert heard == pytest.approx(broadcast["position"], abs=0.06)


@repeat_after_freeze
def test_a_secure_origin_and_a_plain_one_without_ogg_play_in_step(party):
    question = "[isSecureContext, tutti.stats.codec, tutti.pipeline.decoders.route]"
    facts = [each.evaluate(question) for each in party.browsers]
    assert facts == [[True, "opus", "WebCodecs"], [False, "opus", "WebM"]]
    settle(party)
    assert_unbroken(party, party.stage.listen(3))


@repeat_after_freeze
def test_a_track_join_is_gapless(party):
    settle(party)
    go_to(party, 1, 57)
    recording = party.stage.listen(4)
    assert_unbroken(party, recording)
    assert party.locator.positions(recording[0])[-1] > 61


@repeat_after_freeze
def test_a_queue_edit_two_seconds_before_the_end_is_heard_without_a_break(party):
    settle(party)
    for entry in party.room.state()["queue"]:
        if entry["track"]["id"] == party.tracks[2]["id"]:
            party.room.send("remove", entry=entry["id"])
    go_to(party, 2, 6)
    start = party.stage.now()
    state = wait_for(lambda: (state := party.room.state())["position"] >= 8 and state, "8 s")
    assert state["timeline"][-1]["track"]["id"] == party.tracks[3]["id"]
    party.room.send("enqueue", tracks=[party.tracks[2]["id"]], next=True)
    time.sleep(4)
    recording = party.stage.since(start)
    assert_unbroken(party, recording)
    assert all(71 < party.locator.positions(channel)[-1] < 74 for channel in recording)


@repeat_after_freeze
def test_pause_and_resume_are_followed_together_without_clicks(party):
    settle(party)
    go_to(party, 1, 30)
    start = party.stage.now()
    party.room.send("pause")
    position = party.room.state()["position"]
    time.sleep(1)
    assert np.abs(party.stage.listen(0.3)).max() < 1e-4
    resumed = party.stage.now()
    party.room.send("play")
    time.sleep(1.5)
    for channel in party.stage.since(resumed):
        assert np.nanmin(party.locator.positions(channel)) == pytest.approx(position, abs=0.15)
    assert [clicks(channel) for channel in party.stage.since(start)] == [0, 0]
