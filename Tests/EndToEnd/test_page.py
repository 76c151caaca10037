import time

import pytest

from rig.browser import LAN_HOST, Chromium
from rig.client import Client
from rig.link import Link
from rig.party import Party, wait_until_in_step
from rig.server import Room
from rig.stage import Stage
from rig.workspace import wait_for


@pytest.fixture
def stage(workspace):
    return Stage(workspace, 1)


@pytest.fixture
def browser(workspace, stage):
    return Chromium(workspace, stage.environment_for(0))


def test_a_dj_drives_the_room_from_the_page(room, browser):
    browser.open(room.url(LAN_HOST, key=room.dj_key))
    shown = [browser.text(each) for each in ("#title", "#elapsed", "#remaining")]
    assert shown == ["Probe 0", "0:00", "−0:30"]
    browser.click("#previous")
    wait_for(lambda: "first track" in browser.text("#notice"), "a refusal")
    browser.click("#next")
    wait_for(lambda: browser.text("#title") == "Probe 1", "the next track")
    browser.click("#progress", across=0.5)
    wait_for(lambda: abs(room.state()["position"] - 10) < 0.2, "the seek")
    browser.click("#toggle")
    wait_for(lambda: browser.text("#elapsed") == "0:12", "time to pass")
    assert room.state()["playing"]
    assert browser.errors() == []


def test_one_tap_starts_sound_where_autoplay_is_blocked(workspace, stage, room):
    room.send("play")
    browser = Chromium(workspace, stage.environment_for(0), autoplay=False).open(room.url(LAN_HOST))
    wait_for(lambda: browser.is_visible("#tap"), "the button")
    assert stage.listen(0.5).std() == 0 and browser.text("#status") == "Sound is off"
    assert not browser.is_visible("#transport")
    browser.click("#tap")
    stage.wait_for_sound()
    wait_for(lambda: not browser.is_visible("#tap"), "the button to go")
    browser.click("#volume", across=0.005)
    wait_for(lambda: stage.listen(0.2).std() < 1e-4, "silence")


def test_names_stay_text_and_nothing_overflows(room, browser):
    name = "<img src=x onerror=alert(1)>" + "W" * 30
    Client(room, {"name": name}).until("welcome")
    browser.resize(320, 640)
    browser.open(room.url(key=room.dj_key)).view("people")
    wait_for(lambda: name in browser.text("#members"), "the name")
    assert browser.evaluate("document.documentElement.scrollWidth") == 320
    assert browser.errors() == []


def test_a_wrong_link_says_so(room, browser):
    browser.open(room.url(key="wrong"))
    wait_for(lambda: browser.is_visible("#refused"), "an explanation")
    assert not browser.is_visible("#player")


def test_after_an_outage_the_page_is_the_same_member_and_its_seek_counts(server, room, browser):
    link = Link(server.port, delay_ms=1, jitter_ms=0, seed=1)
    browser.open(room.url(port=link.port, key=room.dj_key))
    member = browser.evaluate("tutti.welcome.member")
    link.cut(5)
    time.sleep(0.5)
    browser.click("#progress", across=0.5)
    wait_for(lambda: "No connection" in browser.text("#status"), "the page to say so")
    wait_for(lambda: abs(room.state()["position"] - 15) < 0.2, "the seek")
    assert browser.evaluate("tutti.welcome.member") == member
    assert room.state()["memberCount"] == 1


def test_the_client_plays_without_the_page(server, room, stage, browser):
    room.send("play")
    browser.command("Page.navigate", url=f"http://127.0.0.1:{server.port}/")
    browser.wait_for("document.title === 'Tutti'")
    browser.evaluate(
        f"import('./js/client.js').then(m => new m.TuttiClient({room.url()!r}).connect())"
    )
    stage.wait_for_sound()
    assert room.state()["memberCount"] == 1


COUNT_SOCKETS = """
globalThis.sockets = 0;
WebSocket = class extends WebSocket { constructor(url) { super(url); sockets++; } };
"""


def test_coming_into_view_while_loading_opens_one_socket(room, browser):
    event = "document.dispatchEvent(new Event('visibilitychange'))"
    browser.before_each_page(f"{COUNT_SOCKETS} addEventListener('DOMContentLoaded', () => {event})")
    browser.open(room.url(LAN_HOST))
    assert browser.evaluate("[sockets, tutti.welcome.codec]") == [1, "opus"]


def test_a_server_that_slept_causes_no_storm_of_reconnects(server, room, browser):
    room.send("play")
    Client(room, {"codecs": ["opus"]})
    link = Link(server.port, delay_ms=10, jitter_ms=1, seed=1)
    browser.before_each_page(COUNT_SOCKETS)
    browser.open(room.url(port=link.port)).wait_for("tutti.isAudible")
    browser.evaluate("""{
      tutti.connection.restart();
      const now = performance.now.bind(performance);
      performance.now = () => now() + 60_000;
      sockets = 0;
    }""")
    time.sleep(3)
    assert browser.evaluate("sockets") <= 1 and browser.evaluate("tutti.stats.codec") == "opus"


@pytest.mark.recording
def test_music_plays_where_repeating_timers_never_fire(room, stage, browser):
    room.send("play")
    browser.before_each_page("setInterval = () => 0")
    browser.open(room.url(LAN_HOST))
    stage.wait_for_sound()
    assert stage.listen(3)[0, : 2 * 48_000].reshape(100, -1).std(axis=1).min() > 0.01


@pytest.mark.parametrize("role", ["dj", "host", "admin"])
def test_the_address_bar_keeps_only_the_listeners_key(workspace, server, room, role):
    key = {"dj": room.dj_key, "host": room.host_key, "admin": server.token}[role]
    browser = Chromium(workspace)

    def assert_joined():
        browser.wait_for(f"globalThis.tutti?.me && location.href === {room.url(LAN_HOST)!r}")
        assert browser.evaluate("[tutti.me.role, tutti.key]") == [role, key]

    browser.open(room.url(LAN_HOST, key=key))
    assert_joined()
    # The role outlasts a reload, even in a browser that keeps nothing.
    browser.evaluate("localStorage.clear(), (tutti = null)")
    browser.command("Page.reload")
    assert_joined()


def test_an_open_page_carries_on_by_itself_after_the_server_is_killed(workspace):
    party = Party(workspace, speakers=1)
    room = Room(party.server)
    room.send("seek", position=40)
    room.send("play")
    browser = party.chromium(0, whole=False).open(room.url(LAN_HOST, key=room.dj_key))
    party.stage.wait_for_sound()
    member, clock = browser.evaluate("[tutti.me, tutti.welcome.clock]")
    before = room.state()["position"]
    party.server.restart()
    assert room.state()["position"] == pytest.approx(before, abs=2)
    browser.wait_for(f"tutti.welcome.clock !== {clock!r} && tutti.isAudible")
    wait_until_in_step(party.stage, party.locator, room, within=0.3)
    assert browser.evaluate("tutti.me") == member
