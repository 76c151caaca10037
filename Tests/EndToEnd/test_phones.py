"""What phones lack or do, played by a Chromium whose APIs are changed to match."""

import re

import pytest

from rig.browser import LAN_HOST, Chromium
from rig.party import Party
from rig.server import ROOT, Room
from rig.workspace import Workspace, wait_for

NO_WEB_AUDIO = """
for (const name of Object.getOwnPropertyNames(globalThis))
  if (/Audio|Node$/.test(name) && !/^(HTMLAudioElement|Audio|Node)$/.test(name))
    delete globalThis[name];
"""
# `stall(n)` stops the clock until the context has been suspended n times.
STALLING_CLOCK = """{
  const { get } = Object.getOwnPropertyDescriptor(BaseAudioContext.prototype, "currentTime");
  const { suspend } = AudioContext.prototype;
  let [stoppedAt, suspensions] = [0, 0];
  globalThis.stall = (count) => {
    stoppedAt = tutti.player.output.context.currentTime;
    suspensions = count;
  };
  Object.defineProperty(BaseAudioContext.prototype, "currentTime", {
    get() { return suspensions > 0 ? stoppedAt : get.call(this); },
  });
  AudioContext.prototype.suspend = function () {
    suspensions -= 1;
    return suspend.call(this);
  };
}"""
KEEP_MEDIA_ELEMENT = """
globalThis.Audio = class extends Audio {
  constructor(source) { super(source); globalThis.media = this; }
};
"""
BLOCKED_SOCKET = """
globalThis.WebSocket = class extends WebSocket {
  constructor(url) { super(globalThis.isUnblocked ? url : url + "/blocked"); }
};
"""


@pytest.fixture(scope="module")
def party():
    with Workspace() as workspace:
        party = Party(workspace, seconds=60, speakers=1)
        party.room = Room(party.server)
        party.room.send("setRepeat", mode="all")
        party.room.send("play")
        yield party


@pytest.fixture
def phone(workspace, party):
    browser = Chromium(workspace, party.stage.environment_for(0))
    browser.resize(390, 800)
    browser.command("Emulation.setTouchEmulationEnabled", enabled=True)
    return browser


def wait_for_silence(party):
    wait_for(lambda: party.stage.listen(0.3).std() < 1e-4, "silence")


def check_device(browser, button):
    browser.click(button)
    return browser.wait_for("document.querySelector('#check-report').value")


def test_without_web_audio_the_page_is_a_remote_and_says_why(party, phone):
    room = Room(party.server)
    phone.before_each_page(NO_WEB_AUDIO)
    phone.open(room.url(LAN_HOST, key=room.dj_key))
    phone.shows("#no-web-audio", "Lockdown Mode")
    assert phone.is_visible("#no-web-audio") and not phone.is_visible("#tap")
    phone.click("#toggle")
    wait_for(lambda: room.state()["playing"], "the room to play")
    phone.shows("#deck", "Probe 0")
    assert "Web Audio: missing" in check_device(phone.view("settings"), "#open-device-check")
    assert phone.errors() == []


def test_a_clock_that_stands_still_is_restarted_and_else_asks_for_a_tap(party, phone):
    phone.before_each_page(STALLING_CLOCK)
    phone.open(party.room.url(LAN_HOST))
    party.stage.wait_for_sound()
    phone.evaluate("stall(1)")
    phone.wait_for("!tutti.isAudible")
    phone.wait_for("tutti.isAudible")
    party.stage.wait_for_sound()

    phone.evaluate("stall(100)")
    phone.wait_for("tutti.needsTap && new Promise(r => setTimeout(() => r(tutti.needsTap), 500))")
    wait_for_silence(party)
    phone.evaluate("stall(0)")
    phone.click("#tap")
    party.stage.wait_for_sound()


def test_a_call_silences_the_page_until_it_ends(party, phone):
    phone.before_each_page(KEEP_MEDIA_ELEMENT)
    phone.open(party.room.url(LAN_HOST))
    party.stage.wait_for_sound()
    phone.wait_for("!media.paused")
    # Android pauses media elements for a call, and plays them again after it.
    phone.evaluate("media.pause()")
    wait_for_silence(party)
    phone.shows("#status", "Sound is off")
    phone.evaluate("media.play()")
    party.stage.wait_for_sound()

    # iOS stops the context. Any tap on the page brings it back, unless the user stopped it.
    phone.evaluate("tutti.player.output.context.suspend()")
    wait_for_silence(party)
    phone.view("chat")
    party.stage.wait_for_sound()
    phone.evaluate("tutti.player.stop()")
    phone.view("people")
    wait_for_silence(party)
    assert phone.evaluate("tutti.needsTap")


def test_a_page_whose_socket_fails_says_what_to_try(party, phone):
    phone.before_each_page(BLOCKED_SOCKET)
    phone.navigate(party.room.url())
    phone.shows("#offline-text", "live connection")
    assert phone.is_visible("#try-host-name")
    assert "Socket: connecting" in check_device(phone, "#check-from-help")
    phone.evaluate("globalThis.isUnblocked = true")
    phone.wait_for_room()
    assert not phone.is_visible("#offline")


def test_a_script_that_is_lost_on_the_way_is_fetched_again(party, phone):
    phone.command("Network.enable")
    phone.command("Network.setBlockedURLs", urls=["*/core/playout.js"])
    phone.navigate(party.room.url(LAN_HOST))
    phone.wait_for("document.querySelector('#load-failed')?.checkVisibility()")
    phone.command("Network.setBlockedURLs", urls=[])
    phone.wait_for_room()
    assert not phone.is_visible("#load-failed")


def test_the_device_check_reports_clocks_and_decoders_but_no_secret(party, phone):
    room = party.room
    phone.open(room.url(LAN_HOST, key=room.host_key))
    report = check_device(phone.view("settings"), "#open-device-check")
    for line in ("Clock model: output", "Opus by WebCodecs: no", "Opus by WebM: yes"):
        assert line in report
    private = phone.evaluate("[tutti.welcome.token, tutti.me.name, tutti.state.name]")
    assert not [each for each in [*private, room.host_key, room.id, LAN_HOST] if each in report]
    phone.click("#copy-report")
    phone.shows("#check-status", "Copied")


def test_the_style_sheets_keep_to_what_safari_15_reads():
    styles = "".join(path.read_text() for path in (ROOT / "Public/css").glob("*.css"))
    assert not re.findall(r"@media.*[<>]", styles)
    assert styles.count(" user-select:") == styles.count("-webkit-user-select:") > 0
