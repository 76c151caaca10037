"""Each browser engine on plain http, as a guest would use it. Close figures are for benchmarks."""

import numpy as np
import pytest

from rig.browser import LAN_HOST
from rig.client import Client
from rig.party import Party
from rig.probe import RATE, WINDOW
from rig.server import Room
from rig.webkit import INSECURE_HOST
from rig.workspace import wait_for

# The host for plain http, and the clock model that the page should choose.
ENGINES = {
    "chromium": (LAN_HOST, "output"),
    "firefox": (LAN_HOST, "currentTime"),
    "webkit": (INSECURE_HOST, "currentTime"),
}


def heard_position(party):
    return party.locator.positions(party.stage.listen(0.2)[0][-WINDOW:])[0]


@pytest.mark.parametrize("engine", ENGINES)
def test_a_guest_joins_plays_seeks_and_chats(workspace, engine):
    host, model = ENGINES[engine]
    party = Party(workspace, seconds=60, speakers=1)
    room = Room(party.server)
    friend = Client.joined(room)
    browser = getattr(party, engine)(0).open(room.url(host, key=room.dj_key))
    assert browser.evaluate("[isSecureContext, tutti.rights.dj]") == [False, True]
    browser.wait_for("!tutti.needsTap || !document.querySelector('#tap').hidden")
    if browser.evaluate("tutti.needsTap"):
        browser.click("#tap")

    start = party.stage.now()
    browser.click("#toggle")
    wait_for(lambda: heard_position(party) > 2, "two seconds of the track")
    positions = party.locator.positions(party.stage.since(start)[0])
    ahead = positions - np.arange(len(positions)) * WINDOW / RATE
    assert np.nanmax(ahead) < 0.1, "it raced ahead of the room"
    assert browser.evaluate("[tutti.stats.codec, tutti.player.sync.clockReader.model]") == [
        "opus",
        model,
    ]

    browser.click("#progress", across=0.75)
    wait_for(lambda: 44 < heard_position(party) < 55, "the seek")

    browser.view("chat")
    browser.type("#chat-text", "Hello")
    browser.click("#chat-form button")
    friend.until("chat", lambda chat: [line["text"] for line in chat["messages"]] == ["Hello"])
    assert friend.ask("chat", text="Welcome") == "applied"
    browser.shows("#chat-log", "Welcome")
