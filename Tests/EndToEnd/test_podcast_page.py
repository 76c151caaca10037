"""From pasting an address to hearing an episode, in real browsers."""

import time

import numpy as np
import pytest

from rig.browser import LAN_HOST
from rig.feeds import feed, item
from rig.freezes import repeat_after_freeze
from rig.music import pcm
from rig.party import Party
from rig.probe import RATE, Agreement, Locator
from rig.server import Room

SKEW_MS = 15
TITLE = "<img src=x> Owls"
NOTES = "<p>Owls at 0:40.<img src='/pixel.gif' onerror='alert(1)'></p><ul><li>Rain</li></ul>"


def test_a_pasted_feed_is_heard_and_stays_in_step_at_a_higher_speed(workspace, host):
    party = Party(workspace, "--allow-private-feeds")
    room = Room(party.server, [])
    audio = host.serve("/owls.mp3", (party.server.command[2] / "00.mp3").read_bytes())
    items = [item(TITLE, audio, 2, "2:00", NOTES), item("Only text", day=1)]
    admin = party.chromium(0, whole=False).open(room.url(LAN_HOST, key=party.server.token))
    guest = party.chromium(1, whole=False).open(room.url())
    admin.resize(375, 740)
    admin.view("library").click("[name=podcasts]")
    for address, selector, text in [
        (f"{host.origin}/none", ".address p", "404"),
        (host.serve("/feed", feed(*items)), ".screen li:first-child", TITLE),
    ]:
        admin.type(".address input", address)
        admin.press("Enter")
        admin.shows(selector, text)
    admin.shows(".screen li:last-child", "No audio")
    admin.click(".screen button.face")
    admin.shows("#episode-text li", "Rain")
    admin.click("#episode-text p button")
    party.stage.wait_for_sound()
    for channel in party.stage.listen(1):
        assert 40 < np.nanmedian(party.locator.positions(channel)) < 50
    guest.shows("#title", TITLE)

    admin.choose("#speed", "1.5")
    time.sleep(12)
    hear_in_step(party, room)
    admin.click("#newer")
    admin.shows("body", "There is no newer episode.")
    assert guest.errors() == [] and not host.asked("/pixel.gif")


@repeat_after_freeze
def hear_in_step(party, room):
    # The stretched sound is found in what the server sent, as it is no longer the file's.
    start, first, frame = time.monotonic(), room.state(), party.stage.now()
    locator = Locator(pcm(room, 13))
    covered = room.state()["position"] - first["position"]
    assert covered == pytest.approx(1.5 * (time.monotonic() - start), abs=0.3)
    agreement = Agreement.measure(locator, party.stage.since(frame)[:, RATE : 6 * RATE])
    print(agreement)
    assert agreement.holds(SKEW_MS), str(agreement)
