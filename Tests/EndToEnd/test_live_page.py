"""Live sound on the page, on a plain-http origin."""

import pytest

from rig.browser import LAN_HOST, Chromium
from rig.live import send_tone, wait_for_queue, wait_for_state
from rig.music import tone
from rig.server import Room, Server


def test_a_host_follows_the_sheet_goes_back_and_ends_the_set_and_adds_a_station(
    workspace, music, host
):
    server = Server(workspace, music, "--allow-private-feeds")
    room = Room(server)
    page = Chromium(workspace).open(room.url(LAN_HOST, key=server.token))
    page.resize(360, 740)
    page.click("#open-live")
    page.wait_for("document.querySelector('#source-password').value")
    password, port, mount = (
        page.evaluate(f"document.querySelector('#source-{name}').value")
        for name in ("password", "port", "mount")
    )
    page.press("Escape")
    send_tone(workspace, f"{password}@127.0.0.1:{port}{mount}")
    page.shows("#on-air", f"{page.evaluate('tutti.me.name')} is on air")
    page.shows("#remaining", "Live")
    page.shows("#set-aside", "Probe 0")
    page.wait_for("document.querySelector('#wave path').getAttribute('d').length > 500")
    page.wait_for("tutti.moment.position > 4")
    page.click("#slider", across=0.05)
    wait_for_state(room, lambda state: state["live"]["to"] - state["position"] > 3, "the seek")
    page.click("#back-to-live")
    page.shows("#remaining", "Live")
    state = room.settled_state()
    assert state["position"] == pytest.approx(state["live"]["to"], abs=0.5)
    page.click("#end-live")
    page.pick("End it")
    wait_for_queue(room)

    page.view("library")
    page.click("[name=stations]")
    song = tone(workspace.folder() / "a.mp3").read_bytes()
    page.type(".address input", host.serve("/a", song, headers={"icy-name": "Night <b>Radio"}))
    page.click(".address button")
    page.shows(".screen .long", "Night <b>Radio")
    assert page.errors() == []
