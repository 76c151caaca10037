"""The cards, the slider and the precision scrubber, under real pointer, touch and key events."""

import time

import numpy as np
import pytest
from mutagen import id3

from rig.browser import LAN_HOST, Chromium
from rig.client import Client
from rig.music import picture, tone
from rig.party import Party
from rig.server import Room, Server
from rig.workspace import Workspace, wait_for

MARKUP = "<img src=x onerror=alert(1)><b>"
SPOT = 5025.37
RECORD_SEEKS = """
globalThis.seeks = [];
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (text) {
  if (JSON.parse(text).type === "seek") seeks.push(JSON.parse(text));
  send.call(this, text);
};
"""


def write_mix(path, chapter_picture):
    """Two hours, in two chapters. MP3 frames with no header can be repeated."""
    options = ["-ar", 8000, "-ac", 1, "-b:a", "8k", "-write_xing", 0, "-id3v2_version", 0]
    path.write_bytes(tone(path, *options, seconds=60).read_bytes() * 120)
    tags = id3.ID3()
    tags.add(id3.TIT2(text="Mix"))
    tags.add(id3.COMM(lang="eng", text=f"First line\r\n\r\n{MARKUP}"))
    tags.add(id3.TCON(text="Ambient"))
    cover = id3.APIC(mime="image/png", data=chapter_picture.read_bytes())
    for start, frames in [(0, [id3.TIT2(text="Dusk")]), (3600, [id3.TIT2(text=MARKUP), cover])]:
        tags.add(
            id3.CHAP(
                element_id=str(start),
                start_time=1000 * start,
                end_time=7_200_000,
                sub_frames=frames,
            )
        )
    tags.save(path)


@pytest.fixture(scope="module")
def server():
    with Workspace() as workspace:
        folder = workspace.folder()
        write_mix(folder / "0.mp3", picture(workspace.folder() / "chapter.png", "red"))
        tone(folder / "1/a.flac", seconds=60, title=MARKUP, artist=MARKUP)
        picture(folder / "1/cover.png", "blue")
        tone(folder / "2/b.flac", seconds=60, title="Last")
        (folder / "2/cover.jpg").write_bytes(b"\xff\xd8 broken")
        server = Server(workspace, folder)
        server.call(f"{server.first_room()}/intents", {"type": "pause"})
        # Analysis has the lowest priority, and one track is two hours long.
        server.wait_for_analysis(150)
        yield server


@pytest.fixture(scope="module")
def chromium(server):
    browser = Chromium(server.workspace)
    browser.before_each_page(RECORD_SEEKS)
    return browser


@pytest.fixture
def phone(chromium, room):
    chromium.resize(390, 780)
    chromium.events.clear()
    yield chromium.open(room.url(LAN_HOST, key=room.dj_key))
    assert unexpected_errors(chromium) == []


def unexpected_errors(browser):
    """The last track's cover is broken on purpose."""
    return [error for error in browser.errors() if "/cover" not in str(error)]


def shown_card(browser):
    browser.point("#deck")
    return browser.evaluate(
        "document.elementFromPoint(195, 200).closest('.track-card').querySelector('h1').innerText"
    )


def scrub_time(browser):
    browser.evaluate(
        "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
    )
    return sum(
        float(part) * 60**power
        for power, part in enumerate(browser.text("#scrub-time").split(":")[::-1])
    )


def hold_cover(browser, touch):
    point = browser.point("#deck", down=0.4)
    browser.pointer("down", *point, touch)
    wait_for(lambda: browser.is_visible("#timeline"), "the scrubber")
    return point


@pytest.mark.parametrize("touch", [True, False])
def test_a_swipe_a_dot_or_a_key_changes_the_track(room, phone, touch):
    phone.drag(phone.point("#deck"), (-160, 10), touch)
    phone.shows("#title", MARKUP)
    assert (room.state()["entry"], shown_card(phone)) == (2, MARKUP)
    phone.wait_for("document.documentElement.style.getPropertyValue('--hue') === '240'")
    phone.drag(phone.point("#deck"), (-30, 0), touch)
    phone.drag(phone.point("#deck"), (160, 0), touch)
    phone.shows("#title", "Mix")
    phone.drag(phone.point("#deck"), (160, 0), touch)
    assert (room.state()["entry"], shown_card(phone)) == (1, "Mix")
    phone.click("#dots :last-child")
    phone.shows("#title", MARKUP)
    phone.press("n")
    phone.shows("#title", "Last")
    phone.wait_for("!document.querySelector('[data-place=\"0\"] img')")
    assert phone.is_visible("[data-place='0'] .cover svg")


def test_for_a_listener_a_swipe_only_peeks(room, chromium):
    chromium.resize(390, 780)
    chromium.open(room.url(LAN_HOST))
    x, y = chromium.point("#deck", across=0.9)
    chromium.pointer("down", x, y, touch=True)
    for step in (30, 150, 300):
        chromium.pointer("move", x - step, y, touch=True)
    assert chromium.point("[data-place='1']", across=0)[0] == pytest.approx(100, abs=15)
    chromium.pointer("up", x - 300, y, touch=True)
    assert shown_card(chromium) == "Mix"
    chromium.click("#dots :last-child")
    assert (shown_card(chromium), room.state()["entry"]) == (MARKUP, 1)


def test_about_has_the_description_tags_and_chapters_as_text(room, phone):
    phone.click("[data-place='0'] [aria-label='About this track']")
    phone.shows("[data-place='0'] .about", f"First line\n\n{MARKUP}")
    assert "Ambient" in phone.text("[data-place='0'] .about dl")
    assert phone.evaluate("document.querySelectorAll('#chapter-marks span').length") == 1
    phone.click("[data-place='0'] .about li:last-child button")
    phone.shows("#elapsed", "1:00:00")
    assert room.settled_state()["position"] == 3600
    assert phone.evaluate("document.querySelectorAll('main b, [onerror]').length") == 0


@pytest.mark.parametrize("touch", [True, False])
def test_a_drag_during_broadcasts_is_left_alone_and_sends_one_seek(room, phone, touch):
    room.send("jump", entry=2)
    room.send("play")
    phone.shows("#title", MARKUP)
    phone.pointer("down", *phone.point("#slider", across=0.2), touch)
    for across, time_shown in [(0.51, "0:30"), (0.76, "0:45")]:
        phone.pointer("move", *(point := phone.point("#slider", across=across)), touch)
        room.send("seek", position=5)
        time.sleep(0.6)
        assert phone.text("#elapsed") == time_shown
    phone.evaluate(
        "globalThis.least = 99; (function look() {"
        "least = Math.min(least, progress.value); requestAnimationFrame(look) })()"
    )
    phone.pointer("up", *point, touch)
    phone.shows("#elapsed", "0:46")
    [seek] = phone.evaluate("seeks")
    assert seek["position"] == pytest.approx(45.6, abs=0.2) and phone.evaluate("least") > 45


def test_live_scrub_seeks_while_dragging(room, phone):
    phone.view("settings").click("#live-scrub")
    phone.view("player").pointer("down", *phone.point("#slider", across=0.1))
    for across in (0.25, 0.5):
        phone.pointer("move", *(point := phone.point("#slider", across=across)))
        wait_for(
            lambda goal=7200 * across: abs(room.state()["position"] - goal) < 40,
            "the room to follow",
        )
    phone.pointer("up", *point)
    phone.view("settings").click("#live-scrub")


@pytest.mark.parametrize("touch", [True, False])
def test_the_scrubber_lands_within_50_ms_in_two_hours(room, phone, touch):
    """As a person would: by whole pixels, reading the time, and lower down for each finer step."""
    phone.resize(390, 780, density=3)
    watcher = Client(room)
    x, y = map(round, hold_cover(phone, touch))
    for down in (0.1, 0.3, 0.5, 0.7, 0.9):
        y = round(phone.point("#scrubber", down=down)[1])
        phone.pointer("move", x, y, touch)
        before = scrub_time(phone)
        phone.pointer("move", x := x - 20, y, touch)
        per_pixel = (scrub_time(phone) - before) / 20
        phone.pointer("move", x := x - round((SPOT - scrub_time(phone)) / per_pixel), y, touch)
        assert 0 < x < 390
        if down == 0.1:
            assert per_pixel * 390 / 2 >= 7200
    assert per_pixel == pytest.approx(0.01) and phone.text("#scrub-chapter") == MARKUP
    phone.wait_for("document.querySelector('#scrub-picture img[src*=chapter]')?.naturalWidth > 0")
    assert phone.evaluate("timeline.width / timeline.clientWidth") == 3
    marker = watcher.until(
        "tally", lambda tally: any(abs(each["position"] - SPOT) < 0.05 for each in tally["scrubs"])
    )
    assert marker["scrubs"][0]["by"]["name"] == phone.evaluate("tutti.me.name")
    assert room.state()["position"] == 0
    phone.pointer("up", x, y, touch)
    wait_for(lambda: room.state()["position"] > 0, "the seek")
    print(f"landed {1000 * (room.settled_state()['position'] - SPOT):+.0f} ms from the spot")
    assert room.settled_state()["position"] == pytest.approx(SPOT, abs=0.05)
    assert len(phone.evaluate("seeks")) == 1


def test_the_scrubber_works_by_keyboard(room, phone):
    phone.press("s")
    phone.press("Home")
    for zoom_keys in (["ArrowUp"] * 3, *[["ArrowDown"] * 2] * 5):
        for key in zoom_keys:
            phone.press(key)
        before = scrub_time(phone)
        phone.press("ArrowRight")
        steps = round((SPOT - scrub_time(phone)) / (scrub_time(phone) - before))
        for _ in range(abs(steps)):
            phone.press("ArrowRight" if steps > 0 else "ArrowLeft")
    phone.press("Enter")
    wait_for(lambda: room.state()["position"] > 0, "the seek")
    assert room.settled_state()["position"] == pytest.approx(SPOT, abs=0.05)


@pytest.mark.parametrize("how", ["escape", "cancelled touch", "back to the dot"])
def test_a_scrub_is_cancelled(room, phone, how):
    room.send("seek", position=100)
    phone.shows("#elapsed", "1:40")
    x, y = hold_cover(phone, touch=True)
    phone.pointer("move", x - 60, y, touch=True)
    assert scrub_time(phone) > 200
    if how == "escape":
        phone.press("Escape")
    if how == "back to the dot":
        phone.pointer("move", x - 3, y, touch=True)
    phone.pointer("cancel" if how == "cancelled touch" else "up", x, y, touch=True)
    wait_for(
        lambda: not phone.is_visible("#timeline") and not room.state()["tally"]["scrubs"], "its end"
    )
    assert phone.evaluate("seeks") == [] and room.state()["position"] == 100


def test_an_unknown_duration_shows_dashes_and_cannot_be_dragged(workspace, room):
    browser = Chromium(workspace)
    browser.before_each_page(
        RECORD_SEEKS + "const parse = JSON.parse;"
        "JSON.parse = text => parse(text, (name, value) => name === 'duration' ? null : value)"
    )
    room.send("seek", position=1.5)
    browser.open(room.url(LAN_HOST, key=room.dj_key)).shows("#elapsed", "0:01")
    room.send("play")
    browser.drag(browser.point("#slider"), (40, 0))
    browser.press("s")
    assert browser.text("#remaining") == "--:--" and not browser.is_visible("#timeline")
    page = browser.evaluate("document.body.outerHTML")
    assert "NaN" not in page and "Infinity" not in page and browser.evaluate("seeks") == []
    assert unexpected_errors(browser) == []


def test_the_player_is_drawn_seldom_and_not_while_paused_or_hidden(room, phone):
    def draws():
        """Each draw begins by cancelling the frame that was asked for."""
        return phone.evaluate("""new Promise(done => {
          let count = 0;
          const cancel = cancelAnimationFrame;
          cancelAnimationFrame = frame => (count++, cancel(frame));
          setTimeout(() => (cancelAnimationFrame = cancel, done(count)), 1200);
        })""")

    wait_for(lambda: draws() == 0, "a paused page to rest")
    room.send("play")
    phone.wait_for("document.getElementById('elapsed').textContent >= '0:02'")
    wait_for(lambda: 0 < draws() < 20, "a few draws")
    phone.evaluate("Object.defineProperty(document, 'hidden', {value: true})")
    wait_for(lambda: draws() == 0, "a hidden page to rest")


@pytest.mark.recording
def test_only_the_scrubbing_dj_leaves_the_rooms_sound(workspace):
    party = Party(workspace, seconds=100)
    room = Room(party.server)
    room.send("play")
    dj = party.chromium(0, whole=False).open(room.url(LAN_HOST, key=room.dj_key))
    guest = party.chromium(1, whole=False).open(room.url(LAN_HOST))
    party.stage.wait_for_sound()
    x, y = hold_cover(dj, touch=False)
    time.sleep(0.6)
    assert list(party.stage.listen(0.3).std(axis=1) > 1e-3) == [False, True]
    start = party.stage.now()
    dj.pointer("move", x - 150, y - 100)
    spot = scrub_time(dj)
    guest.shows("#scrub-marks", dj.evaluate("tutti.me.name"))
    wait_for(lambda: (abs(party.stage.since(start)[0]) > 1e-2).any(), "the preview")
    time.sleep(1.2)
    own, public = map(party.locator.positions, party.stage.since(start))
    assert (
        spot > 50 and np.nanmin(own) == pytest.approx(spot, abs=0.15) and np.nanmax(own) < spot + 1
    )
    assert np.nanmax(public) < 30 and np.isnan(public).mean() < 0.2
    dj.pointer("up", x - 150, y - 100)
    time.sleep(1)
    for channel in party.stage.listen(0.2):
        assert spot < party.locator.positions(channel)[0] < spot + 2.5
