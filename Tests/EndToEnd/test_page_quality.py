"""What must hold on every view: fit, contrast, labels, weight, and staying on one origin."""

import subprocess

import pytest

from rig.browser import LAN_HOST, Chromium
from rig.client import Client
from rig.music import ffmpeg, picture, tone
from rig.quality import OVERFLOWING, SHOWN, TOO_SMALL, UNLABELLED
from rig.server import Room, Server
from rig.stage import Stage
from rig.workspace import Workspace, wait_for

LONG = "<b>" + "W" * 56
VIEWS = ["player", "library", "queue", "people", "chat", "settings"]
LEAST_CONTRAST = """(fronts => {
  const probe = document.body.appendChild(document.createElement("i"));
  const luminance = token => {
    probe.style.color = `var(--${token})`;
    const [r, g, b] = getComputedStyle(probe).color.match(/[\\d.]+/g).map(c => c / 255)
      .map(c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const ratios = [];
  for (let hue = 0; hue < 360; hue += 10) for (const tint of [0, 42]) {
    document.documentElement.style.setProperty("--hue", hue);
    document.documentElement.style.setProperty("--tint", tint + "%");
    for (const [front, backs] of Object.entries(fronts)) for (const back of backs) {
      const ratio = luminance(front) / luminance(back);
      ratios.push(Math.max(ratio, 1 / ratio));
    }
  }
  return Math.min(...ratios);
})"""


@pytest.fixture(scope="module")
def server():
    with Workspace() as workspace:
        folder = workspace.folder()
        tone(folder / "a/0.flac", seconds=90, title=LONG * 3, artist=LONG, album="晴天" * 40)
        picture(folder / "a/cover.png", "teal")
        low, high = (
            tone(workspace.folder() / "part.wav", seconds=3, hertz=hertz) for hertz in (200, 5000)
        )
        ffmpeg("-i", low, "-i", high, "-filter_complex", "concat=v=0:a=1", folder / "b.flac")
        server = Server(workspace, folder)
        server.call(f"{server.first_room()}/intents", {"type": "pause"})
        server.wait_for_analysis()
        yield server


@pytest.fixture
def browser(workspace):
    return Chromium(workspace, Stage(workspace, 1).environment_for(0))


def test_every_view_fits_is_labelled_and_stays_on_its_origin(server, room, browser):
    room.send("setOptions", name=LONG, requests=True, skipVotes=True, mode="line")
    dj = Client.joined(room, key=room.dj_key, name=LONG)
    track = server.tracks()[0]["id"]
    for intent, fields in [
        ("enqueue", {"tracks": [track]}),
        ("request", {"track": track}),
        ("chat", {"text": LONG * 5}),
        ("voteSkip", {}),
    ]:
        assert dj.ask(intent, **fields) == "applied"
    browser.command("Network.enable")
    browser.prefer(reduced_motion="reduce")
    browser.open(room.url(LAN_HOST, key=server.token))

    def check(what):
        browser.point("body")
        faults = [browser.evaluate(each) for each in (OVERFLOWING, TOO_SMALL, UNLABELLED)]
        assert faults == [[], [], []], what

    for width, height in [
        (320, 568),
        (667, 375),
        (740, 900),
        (1200, 700),
        (1600, 900),
        (1920, 1080),
    ]:
        browser.resize(width, height)
        for view in VIEWS:
            browser.evaluate(f"document.querySelector('#views [data-view={view}]').click()")
            check((width, view))
        browser.evaluate("document.querySelector('#views [data-view=library]').click()")
        browser.click(".tile button")
        browser.shows(".album-track", "WWW")
        check((width, "album"))
        browser.click("#back")
        # Back takes a moment, and would close a sheet that had opened by then.
        browser.shows(".screen", "Recently added")
        for key in "its?":
            browser.press(key)
            check((width, key))
            browser.press("Escape")
    browser.view("chat")
    assert [view for view in VIEWS if browser.is_visible(f"#{view}")] == [
        "player",
        "library",
        "chat",
    ]
    assert browser.evaluate("document.getAnimations().length") == 0 and browser.errors() == []
    asked = [
        event["params"].get("url") or event["params"]["request"]["url"]
        for event in browser.events
        if event["method"] in ("Network.requestWillBeSent", "Network.webSocketCreated")
    ]
    assert len(asked) > 50 and all(f"//{LAN_HOST}:{server.port}/" in url for url in asked)
    manifest = browser.command("Page.getAppManifest")
    assert manifest["errors"] == [] and "icon-512.png" in manifest["data"]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_colours_have_aa_contrast_under_every_tint(room, browser, scheme):
    browser.prefer(color_scheme=scheme)
    browser.open(room.url(LAN_HOST))
    grounds = ["page", "surface", "raised"]
    text = dict.fromkeys(["text", "muted", "accent", "good", "bad"], grounds) | {
        "on-accent": ["accent"]
    }
    ratios = [
        browser.evaluate(f"{LEAST_CONTRAST}({pairs})") for pairs in (text, {"edge": grounds[:2]})
    ]
    print(f"{scheme}: text {ratios[0]:.2f}, edges {ratios[1]:.2f}")
    assert ratios[0] >= 4.5 and ratios[1] >= 3


def test_first_sound_needs_under_150_kb_even_where_it_needs_a_tap(workspace, room):
    room.send("play")
    stage = Stage(workspace, 1)
    browser = Chromium(workspace, stage.environment_for(0), autoplay=False)
    browser.command("Network.enable")
    browser.command("Network.setBlockedURLs", urls=["*/ui/page.js"])
    browser.command("Page.navigate", url=room.url(LAN_HOST))
    browser.click("#tap")
    stage.wait_for_sound()
    browser.evaluate("0")
    sizes = [
        event["params"]["encodedDataLength"]
        for event in browser.events
        if event["method"] == "Network.loadingFinished"
    ]
    print(f"{len(sizes)} answers, {sum(sizes)} bytes")
    assert len(sizes) > 30 and sum(sizes) < 150_000


def test_the_tv_shows_a_code_that_scans_and_a_spectrum_in_step(workspace, server, browser):
    room = Room(server, server.tracks()[::-1])
    browser.resize(1280, 720)
    browser.open(room.url(LAN_HOST).replace("#", "?tv#")).shows("#tv-queue", "<b>WWW")
    wait_for(lambda: browser.text("#tv-code"), "the invitation")
    browser.screenshot(shot := workspace.folder() / "tv.png")
    scanned = subprocess.run(["zbarimg", "-q", "--raw", shot], capture_output=True, check=True)
    assert scanned.stdout.decode().strip() == room.url(LAN_HOST)
    room.send("seek", position=1.5)
    room.send("play")
    # The pitch leaps at 3 s, into the band at 80 % of the width.
    before, after = browser.evaluate("""new Promise(done => {
      const pen = spectrum.getContext("2d");
      let before = 0;
      (function look() {
        const { width, height } = spectrum;
        const row = pen.getImageData(0.76 * width, height / 2, 0.08 * width, 1).data;
        if (row.some(Boolean)) return done([before, tutti.moment.position]);
        before = tutti.moment.position;
        requestAnimationFrame(look);
      })();
    })""")
    print(f"the spectrum leapt between {before:.3f} and {after:.3f} s")
    assert before - 0.06 < 3 < after + 0.03


def test_a_queue_of_50000_keeps_a_screenful_of_rows(workspace, music, browser):
    server = Server(workspace, music, "--max-queue", 50_000)
    tracks = server.tracks()
    room = Room(server, tracks[:1])
    for batch in [tracks[:1] * 2500] * 19 + [tracks[:1] * 2498 + tracks[2:]]:
        room.send("enqueue", tracks=[track["id"] for track in batch])
    browser.open(room.url(LAN_HOST)).shows("#queue-count", "49,999 tracks")
    browser.evaluate("upcoming.parentElement.scrollTop = 1e9")
    browser.shows("#upcoming li:last-child", "Probe 2")
    assert browser.evaluate("upcoming.children.length") < 30


def test_shortcuts_work_but_not_while_typing(room, browser):
    browser.open(room.url(LAN_HOST, key=room.dj_key))
    browser.press("ArrowRight")
    wait_for(lambda: room.state()["position"] == 5, "the seek")
    for key in "cm n":
        browser.press(key)
    assert browser.evaluate("[document.activeElement.value, tutti.volume]") == ["m n", 1]
    browser.click("#elapsed")
    browser.press(" ")
    wait_for(lambda: room.state()["playing"], "play")
    browser.press("?")
    browser.shows("#help", "Play or pause")
    assert room.state()["entry"] == 1
    browser.click("#help [type=submit]")
    assert not browser.is_visible("#help")


def test_every_text_field_takes_keys(server, room, browser):
    browser.resize(1920, 1080)
    browser.open(room.url(LAN_HOST, key=server.token))
    fields = f"{SHOWN}.filter(e => e.matches('[type=text], [type=search]')).map(e => e.id)"
    typed = set()
    for opener in ("[data-view=people]", "[data-view=chat]", "#open-settings"):
        browser.click(f":is(nav, header) {opener}")
        for name in sorted(set(browser.evaluate(fields)) - typed):
            browser.click(f"#{name}")
            browser.press("q")
            assert "q" in browser.evaluate("document.activeElement.value"), name
            typed.add(name)
    assert {"name", "search", "chat-text", "rename-room"} <= typed


def test_a_search_does_not_take_the_focus_from_the_next_field(server, room, browser):
    browser.resize(1920, 1080)
    browser.open(room.url(LAN_HOST, key=server.token)).view("people").click("#search")
    browser.evaluate("""document.execCommand("insertText", false, "probe");
      document.getElementById("name").focus()""")
    browser.wait_for("!!document.querySelector('[aria-label=\"Results for probe\"]')")
    assert browser.evaluate("document.activeElement.id") == "name"
