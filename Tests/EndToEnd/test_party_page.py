"""Real browsers go through a party, on a plain-http origin."""

import subprocess
import time

import numpy as np
import pytest

from rig.browser import LAN_HOST, Chromium
from rig.music import tone
from rig.party import Party
from rig.server import Room, Server
from rig.stage import Stage
from rig.workspace import wait_for

MARKUP = "<img src=x onerror=alert(1)>"


def row(list_id, text, part=".face"):
    """An expression for part of the row that holds `text`."""
    return (
        f"[...document.querySelectorAll('#{list_id} li')]"
        f".find(li => li.innerText.includes({text!r}))?.querySelector({part!r})"
    )


def press_in_row(browser, list_id, text, part=".face"):
    place = browser.wait_for(f"{row(list_id, text, part)}?.closest('li').ariaPosInSet")
    browser.click(f"#{list_id} li[aria-posinset='{place}'] {part}")


def test_a_host_a_dj_on_a_remote_and_a_guest_have_a_party(workspace):
    folder = workspace.folder()
    for title in ["Alpha", "Bravo", "Charlie", "Delta"]:
        tone(folder / f"{title}.flac", seconds=200, title=title)
    server, stage = Server(workspace, folder), Stage(workspace, 2)
    room = Room(server, server.tracks()[:2])
    # A track's gain would depend on whether it had been analysed when it began.
    room.send("setOptions", levelling=False)
    room.send("play")
    host, dj = Chromium(workspace), Chromium(workspace, stage.environment_for(1))
    guest = Chromium(workspace, stage.environment_for(0))
    host.resize(1700, 900)
    dj.resize(360, 700)
    guest.resize(390, 800)

    # Join: the host by link, the DJ by QR code as a remote, and the guest by the spoken code.
    host.open(room.url(LAN_HOST, key=room.host_key))
    host.click("#open-invite")
    code = wait_for(lambda: host.text("#invite-code"), "a code")
    host.click("#invite-roles [data-tab=dj]")
    host.screenshot(picture := folder / "invite.png")
    link = (
        subprocess.run(["zbarimg", "-q", "--raw", picture], capture_output=True, check=True)
        .stdout.decode()
        .strip()
    )
    assert link == room.url(LAN_HOST, key=room.dj_key)
    host.press("Escape")
    dj.open(link.replace("#", "?remote#"))
    guest.command("Page.navigate", url=f"http://{LAN_HOST}:{server.port}/")
    guest.wait_for("document.querySelector('#join')?.onsubmit && true")
    guest.type("#code", code)
    guest.press("Enter")
    guest.wait_for_room().wait_for("tutti.isAudible")
    assert dj.evaluate("tutti.welcome.codec") is None and dj.text("#status") == "Remote only"
    assert not guest.is_visible("#views [data-view=library]") and not guest.is_visible("#transport")
    host.view("people")
    for browser, name in [(guest, MARKUP), (dj, "Dee")]:
        browser.view("people").type("#name", name)
        browser.press("Enter")
        host.shows("#members", name)

    # Request and vote.
    host.view("queue").click("#open-settings")
    host.click("#allow-requests")
    guest.view("library")
    for title in ("Charlie", "Delta"):
        guest.tap(f"Request: {title}")
    host.click("#queue-tabs [data-tab=requests]")
    press_in_row(host, "requests", "Delta", ".vote")
    dj.view("queue").click("#queue-tabs [data-tab=requests]")
    dj.shows("#requests li:first-child", "Delta")
    assert dj.text("#requests li:first-child .vote").strip() == "2"
    for title, count in [("Delta", 2), ("Charlie", 3)]:
        press_in_row(dj, "requests", title, ".round")
        dj.wait_for(f"tutti.party.queue.total === {count}")
    assert room.upcoming() == ["Bravo", "Delta", "Charlie"]

    # Reorder by touch, then skip.
    dj.click("#queue-tabs [data-tab=upcoming]")
    dj.shows("#upcoming li:last-child", MARKUP)
    dj.drag(dj.point("#upcoming li:last-child .grip"), (0, -125), touch=True)
    wait_for(lambda: room.upcoming() == ["Charlie", "Bravo", "Delta"], "the move")
    dj.view("player").click("#next")
    guest.shows("#notice", 'Your request "Charlie" is playing.')
    guest.shows("#chat-log", "Dee skipped")
    guest.shows("#mini-title", "Charlie")
    host.click("#allow-skip-votes")
    guest.view("player").click("#vote-skip")
    host.shows("#vote-skip", "1 of 2")
    host.click("#vote-skip")
    dj.shows("#title", "Bravo")

    # The remote's volumes, and the guest's opting out.
    def level():
        return stage.listen(0.3)[0].std()

    full = 0.5 / np.sqrt(2)
    wait_for(lambda: level() == pytest.approx(full, rel=0.02), "the tone's own level")
    dj.click("#remote-volume", across=0.5)
    wait_for(lambda: level() == pytest.approx(full / 4, rel=0.1), "the master volume")
    press_in_row(dj.view("people"), "members", MARKUP)
    dj.pick("Volume, channel and delay")
    dj.choose("#device-volume", 50)
    wait_for(lambda: level() == pytest.approx(full / 16, rel=0.1), "the guest's volume")
    guest.view("settings").click("#remote-control")
    dj.wait_for("tutti.members.members.some(member => !member.remoteControl)")
    dj.choose("#device-volume", 100)
    dj.shows("#notice", "has turned remote control off")
    assert stage.listen(0.2)[1].std() == 0

    # Chat and reactions.
    guest.view("chat").type("#chat-text", f"Hi {MARKUP}")
    guest.press("Enter")
    host.view("chat").shows("#chat-log", f"Hi {MARKUP}")
    host.click("#reactions button:nth-child(2)")
    dj.view("player").shows("#reactions button:nth-child(2)", "1")

    # A reload keeps identity and role, and a demotion outlasts one.
    member = dj.evaluate("tutti.me")
    assert dj.reload().evaluate("tutti.me") == member
    dj.view("chat").shows("#chat-log", f"Hi {MARKUP}")
    press_in_row(host.view("people"), "members", "Dee")
    host.pick("Make a listener")
    wait_for(lambda: not dj.view("player").is_visible("#transport"), "the demotion")
    assert dj.reload().evaluate("tutti.me.role") == "listener"
    host.pick("Replace the link")
    wait_for(lambda: server.request(room.path, key=room.dj_key).status == 401, "the new link")

    # Removal stops the sound that was sent ahead, too.
    press_in_row(host, "members", MARKUP)
    host.pick("Remove from the room")
    guest.shows("#refused", "You were removed")
    time.sleep(0.6)
    assert level() < 1e-5 and room.state()["memberCount"] == 2
    assert [browser.errors() for browser in (host, dj, guest)] == [[], [], []]


@pytest.mark.recording
def test_a_preview_is_heard_by_the_dj_alone(workspace):
    party = Party(workspace, seconds=90, cuts=(45,))
    room = Room(party.server)
    room.send("play")
    dj = party.chromium(0, whole=False).open(room.url(LAN_HOST, key=room.dj_key))
    party.chromium(1, whole=False).open(room.url(LAN_HOST))
    party.stage.wait_for_sound()
    press_in_row(dj, "upcoming", "Probe 1")
    dj.pick("Preview on this device")
    dj.shows("#status", "Previewing")
    time.sleep(0.5)

    def heard():
        return [party.locator.positions(channel)[0] for channel in party.stage.listen(0.2)]

    private, public = heard()
    assert 60 < private < 64 and public < 30
    dj.click("#stop-preview")
    wait_for(lambda: np.ptp(heard()) < 0.02, "the room again")


def test_anyone_starts_an_open_room_from_the_front_page(workspace, music):
    server = Server(workspace, music, "--open-rooms")
    browser = Chromium(workspace)
    browser.command("Page.navigate", url=f"http://{LAN_HOST}:{server.port}/")
    browser.type("#create input", "Picnic")
    browser.press("Enter")
    browser.wait_for_room().view("library").shows("#library", "Nothing has been uploaded")
    browser.set_files("#upload-files", [tone(workspace.folder() / "Mine.flac")])
    browser.shows("#title", "Mine")
    browser.view("settings").click("#delete-room")
    browser.pick("Delete")
    browser.shows("#refused", "This room is gone")
    assert browser.errors() == []
