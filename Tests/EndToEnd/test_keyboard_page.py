"""The page by keyboard and screen reader."""

import pytest

from rig.client import Client
from rig.collection import ids
from rig.quality import AXE, FINDINGS
from rig.server import Room
from rig.workspace import wait_for

DESKTOP = (1440, 900)


@pytest.fixture
def room(library):
    room = Room(library)
    room.send("setOptions", requests=True, skipVotes=True)
    guest = Client.joined(room)
    assert guest.ask("request", track=ids(library, "Encore")[0]) == guest.ask("chat", text="Hi")
    for album in library.call("/api/albums?limit=3")["albums"]:
        library.call("/api/favourites", {"album": album["id"]})
    return room


def focused(page):
    return page.evaluate("(e => e.ariaLabel ?? e.innerText)(document.activeElement)")


def tab_stops(page):
    """Presses Tab until the focus has been everywhere."""
    page.evaluate("void (globalThis.seen = new Set())")
    for _ in range(100):
        page.press("Tab")
        if not page.evaluate(
            "!seen.has(document.activeElement) && !!seen.add(document.activeElement)"
        ):
            break
    return page.evaluate("(seen.delete(document.body), seen.size)")


def test_the_whole_page_is_at_most_60_tab_stops(library, room, open_page):
    room.send("play")
    room.send("seek", position=20)
    wait_for(lambda: library.call("/api/albums?sort=played")["total"], "a play")
    page = open_page(room, library.token, DESKTOP)
    page.shows(".screen", "Most played")
    page.shows("#upcoming", "Sidings")
    counts = [tab_stops(page)]
    page.click("#open-settings")
    counts.append(tab_stops(page))
    print(counts)
    assert min(counts) > 25 and max(counts) <= 60


def test_results_and_grids_are_walked_and_played_with_keys(room, open_page):
    page = open_page(room, size=DESKTOP)
    page.press("/")
    page.command("Input.insertText", text="blue train")
    page.shows(".screen", "Night Mail")
    page.press("ArrowDown")
    assert focused(page).startswith("Blue Train\nDelta")
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.press(key)
    wait_for(lambda: room.state()["track"]["title"] == "Night Mail", "the track")
    wait_for(lambda: "Playing “Night Mail”" in page.text("#announcer"), "the announcement")
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        page.press(key)
    page.shows("dialog[open]", "Go to the album")
    page.press("Escape")
    page.wait_for("document.activeElement.ariaLabel === 'More for Night Mail'")

    page.click("#library-home")
    page.click("[name=albums]")
    page.shows(".tiles", "Blue Train")
    for key in ("Tab", "Tab", "ArrowRight"):
        page.press(key)
    assert focused(page).startswith("Fifth")
    page.press("End")
    page.wait_for("document.activeElement.innerText.startsWith('Zoë')")
    page.press("Enter")
    page.shows(".screen h2", "Zoë")
    assert page.evaluate("library.contains(document.activeElement)")


def test_the_focus_is_never_dropped(room, open_page):
    page = open_page(room, size=DESKTOP)
    page.shows("#upcoming", "Sidings")
    page.press("q")
    page.press("ArrowDown")
    assert focused(page).startswith("Sidings")
    # It follows its row when the queue moves on, and stays on it when that scrolls away.
    room.send("next")
    page.shows("#upcoming li", "Sidings")
    page.evaluate("upcoming.parentElement.scrollTop = 1e6")
    page.shows("#upcoming", "Song 36")
    assert focused(page).startswith("Sidings")
    room.send("decline", request=1)
    room.send("clear")
    page.wait_for("upcoming.children.length === 0 && queue.contains(document.activeElement)")
    page.evaluate("document.querySelector('[data-place=\"0\"] button:not([hidden])').focus()")
    room.send("previous")
    page.wait_for("title.innerText === 'Notice' && player.contains(document.activeElement)")
    page.evaluate("toggle.focus()")
    room.send("setRole", member=page.evaluate("tutti.me.id"), role="listener")
    page.wait_for("transport.hidden && player.contains(document.activeElement)")


def test_a_new_track_is_announced_once_and_a_seek_not_at_all(room, open_page):
    page = open_page(room)
    page.shows("#announcer", "Now playing Notice.")
    page.evaluate("""globalThis.said = [];
      for (const region of document.querySelectorAll("[role=status], [role=alert]"))
        new MutationObserver(() => region.innerText && said.push(region.innerText))
          .observe(region, {childList: true, subtree: true, characterData: true});""")
    page.evaluate("tutti.send({type: 'play'})")
    for position in (30, 60, 119.5):
        page.evaluate(f"tutti.send({{type: 'seek', position: {position}}})")
    assert page.wait_for("said.length > 0 && said") == ["Now playing Night Mail."]


@pytest.mark.parametrize(("scheme", "size"), [("light", (390, 780)), ("dark", DESKTOP)])
def test_axe_finds_nothing_serious(library, room, open_page, scheme, size):
    library.call(f"{room.path}/playlists", {"name": scheme, "tracks": ids(library, "Notice")})
    page = open_page(room, library.token, size)
    page.prefer(color_scheme=scheme, reduced_motion="reduce")
    page.evaluate(AXE.read_text())

    def check(selector, text):
        page.shows(selector, text)
        assert page.evaluate(FINDINGS) == [], text

    def show(view):
        page.evaluate(f"document.querySelector('#views [data-view={view}]').click()")

    check("#title", "Notice")
    for view, text in [
        ("queue", "Sidings"),
        ("people", "here"),
        ("chat", "Hi"),
        ("settings", "party"),
    ]:
        show(view)
        check(f"#{view}", text)
    show("library")
    check(".screen", "40 albums")
    page.search("blue train")
    check(".screen", "Night Mail")
    page.tap("Blue Train\nDelta")
    check(".screen", "Disc 1")
    page.tap("More for Notice")
    check("dialog[open]", "Choose several")
    page.pick("Choose several")
    page.tap("Add to the queue", ".selection")
    page.search(scheme)
    page.tap(scheme)
    check(".screen", "1 track · 2 min")
