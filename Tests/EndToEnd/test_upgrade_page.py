"""A page that is left open while the server changes."""

import shutil
import time

import pytest

from rig.browser import LAN_HOST, Chromium
from rig.server import ROOT, Room, Server
from rig.stage import Stage
from rig.workspace import wait_for


@pytest.fixture
def stage(workspace):
    return Stage(workspace, 1)


@pytest.fixture
def page(workspace):
    return shutil.copytree(ROOT / "Public", workspace.path / "Public")


def upgrade(server, page):
    with (page / "js/main.js").open("a") as module:
        module.write("globalThis.isNew = true;\n")
    server.restart()


def test_a_page_reloads_itself_after_an_upgrade_but_not_after_a_restart(
    workspace, music, stage, page
):
    room = Room(Server(workspace, music, "--public", page))
    room.send("play")
    browser = Chromium(workspace, stage.environment_for(0)).open(room.url(LAN_HOST))
    clock = browser.evaluate("globalThis.isOld = true; tutti.welcome.clock")
    room.server.restart()
    browser.wait_for(f"tutti.welcome.clock !== {clock!r} && tutti.isAudible")
    assert browser.evaluate("globalThis.isOld")

    browser.evaluate("document.querySelector('#chat-text').value = 'Half a thou'")
    upgrade(room.server, page)
    wait_for(lambda: browser.is_visible("#upgraded"), "the offer")
    assert browser.evaluate("globalThis.isOld")
    browser.evaluate("document.querySelector('#chat-text').value = ''")
    browser.wait_for("globalThis.isNew && tutti.isAudible")
    assert not browser.is_visible("#upgraded")


def test_a_page_that_would_lose_its_sound_asks_first(workspace, music, stage, page):
    room = Room(Server(workspace, music, "--public", page))
    room.send("play")
    browser = Chromium(workspace, stage.environment_for(0), autoplay=False).open(room.url(LAN_HOST))
    browser.click("#tap")
    stage.wait_for_sound()
    upgrade(room.server, page)
    wait_for(lambda: browser.is_visible("#upgraded"), "the offer")
    stage.wait_for_sound()
    assert not browser.evaluate("globalThis.isNew")
    browser.click("#reload")
    browser.wait_for("globalThis.isNew")


def test_a_page_whose_protocol_is_refused_reloads_but_not_for_ever(workspace, music, stage, page):
    messages = page / "js/wire/messages.js"
    messages.write_text(messages.read_text().replace("PROTOCOL = 1", "PROTOCOL = 99"))
    room = Room(Server(workspace, music, "--public", page))
    browser = Chromium(workspace, stage.environment_for(0))
    browser.before_each_page("sessionStorage.loads = Number(sessionStorage.loads ?? 0) + 1")
    browser.command("Page.navigate", url=room.url(LAN_HOST))
    browser.wait_for("globalThis.tutti && sessionStorage.loads === '2'")
    browser.shows("#refused-heading", "out of date")
    time.sleep(1)
    assert browser.evaluate("sessionStorage.loads") == "2"


def test_a_phone_on_plain_http_is_led_to_the_microphone(workspace, music, stage):
    room = Room(Server(workspace, music, "--tls-self-signed"))
    browser = Chromium(workspace, stage.environment_for(0), "--ignore-certificate-errors")
    member = browser.open(room.url(LAN_HOST)).evaluate("tutti.me.id")
    room.send("setRole", member=member, role="dj")
    browser.view("settings").click("#tune")
    browser.click("#tune-secure")
    browser.wait_for("isSecureContext && globalThis.tutti?.me?.role === 'dj'")
    wait_for(lambda: browser.is_visible("#tune-start"), "the tuning's sheet")
    assert browser.evaluate("[tutti.me.id, location.hash, localStorage.length]") == [
        member,
        f"#{room.listen_key}",
        0,
    ]
    assert browser.reload().evaluate("tutti.me.id") == member
    browser.click("#open-invite")
    assert browser.wait_for("document.querySelector('#invite-link').value") == room.url(LAN_HOST)


def test_without_https_the_page_says_how_to_get_a_microphone(workspace, room, stage):
    browser = Chromium(workspace, stage.environment_for(0))
    browser.open(room.url(LAN_HOST, key=room.dj_key)).view("settings").click("#tune")
    browser.shows("#tune-status", "--tls-self-signed")
    assert not browser.is_visible("#tune-secure") and not browser.is_visible("#tune-start")
