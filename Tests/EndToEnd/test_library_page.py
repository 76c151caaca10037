"""Browsing, searching and playing from the library."""

from contextlib import suppress

from rig.client import Client
from rig.collection import MARKUP, MOVEMENTS, SYMPHONY, ids
from rig.feeds import feed, item
from rig.music import tone
from rig.server import Room
from rig.workspace import wait_for

BLUE_TRAIN = ["Notice", "Night Mail", "Sidings", "Encore"]
SCROLLER = "document.querySelector('.screen .scroller')"


def plays(room, *titles):
    """Waits until the room plays the first of these, with the rest to come."""

    def order():
        state = room.state()
        return state["playing"] and [state["track"]["title"], *room.upcoming()]

    with suppress(TimeoutError):
        wait_for(lambda: order() == list(titles), titles)
    assert order() == list(titles)


def texts(page, selector):
    return page.evaluate(f"[...document.querySelectorAll({selector!r})].map(e => e.textContent)")


def test_an_album_in_view_plays_in_two_taps_and_any_in_three(library, open_page):
    room = Room(library, [])
    room.send("enqueue", tracks=ids(library, "Song 1", "Song 2"))
    page = open_page(room).view("library")
    page.wait_for("document.querySelector('.shelf img')?.naturalWidth > 0")
    first = library.call("/api/albums?sort=added")["albums"][0]
    titles = [each["title"] for each in library.call(f"/api/tracks?album={first['id']}")["tracks"]]
    is_in_view = (
        f"e => e.getBoundingClientRect().bottom < {SCROLLER}.getBoundingClientRect().bottom"
    )
    for selector in (".shelf button", ".actions .primary"):
        page.wait_for(
            f"[...document.querySelectorAll('{selector}')].slice(0, 1).some({is_in_view})"
        )
        page.click(selector)
    plays(room, *titles, "Song 2")

    page.search("blue train")
    page.tap("Blue Train\nDelta")
    page.shows(".screen-header", "1957")
    page.click(".actions .primary")
    plays(room, *BLUE_TRAIN, *titles[1:], "Song 2")


def test_an_album_shows_its_discs_and_works_and_leads_to_its_artist(library, open_page):
    room = Room(library, [])
    page = open_page(room).view("library")
    page.search("night mail")
    page.tap("More for Night Mail")
    page.pick("Go to the album")
    page.shows(".screen-header", "1957 · 2 discs · 4 tracks · 8 min")
    rows = ["Disc 1", "1Notice2:00", "2Night Mail2:00", "3Sidings2:00", "Disc 2", "1Encore2:00"]
    assert texts(page, ".screen li") == rows
    page.tap("2\nNight Mail")
    plays(room, *BLUE_TRAIN[1:])
    page.shows(".screen [aria-current]", "Night Mail")
    page.click(".screen .link")
    page.shows(".screen-header", "2 albums · 6 tracks")
    wait_for(lambda: texts(page, ".tile") == ["Rails1990", "Blue Train1957"], "the albums")

    page.search("fifth")
    page.tap("Fifth")
    wait_for(lambda: texts(page, ".screen .title") == [SYMPHONY, *MOVEMENTS], "the movements")
    page.view("player").tap("More for this track", "[data-place='0']")
    page.pick("Go to Delta Quintet")
    page.shows(".screen h2", "Delta Quintet")


def test_everything_can_be_played_now_next_or_last(library, open_page, host, workspace):
    room = Room(library, [])
    song = host.serve("/1", tone(workspace.folder() / "a.mp3", seconds=60).read_bytes())
    library.call("/api/feeds", {"url": host.serve("/feed", feed(item("Pilot", song)))})
    library.call(
        f"{room.path}/playlists", {"name": "Two", "tracks": ids(library, "Song 2", "Song 1")}
    )
    page = open_page(room).view("library")
    zoe = [MARKUP, "晴天"]
    for query, name, titles in [
        ("song 30", "Song 30", ["Song 30"]),
        ("zoe", "Zoë", zoe),
        ("moth and lantern", "Moth & Lantern", zoe),
        ("two", "Two", ["Song 2", "Song 1"]),
        (None, "Moth & Lantern", zoe),
    ]:
        if query:
            page.search(query)
        else:
            page.view("library").click("[name=folder]")
        for label, expected in [
            ("Play", [*titles, "Song 9"]),
            ("Play next", ["Song 8", *titles, "Song 9"]),
            ("Add to the queue", ["Song 8", "Song 9", *titles]),
        ]:
            room.send("clear")
            room.send("playNow", tracks=ids(library, "Song 8", "Song 9"))
            page.tap(f"More for {name}")
            page.pick(label)
            plays(room, *expected)
    assert page.evaluate("document.documentElement.scrollWidth") == 390

    room.send("clear")
    page.tap("Overpass")
    page.tap("Shuffle")
    wait_for(lambda: len(room.upcoming()) == 35, "the shuffle")
    assert room.upcoming() != sorted(room.upcoming(), key=lambda title: int(title.split()[1]))

    room.send("clear")
    page.search("field notes")
    page.tap("Field Notes")
    page.tap("Add to the queue: Pilot")
    page.tap("Pilot")
    page.tap("Play next", "#episode")
    wait_for(lambda: room.upcoming() == ["Pilot"] * 2, "the episodes")
    page.tap("Play Pilot")
    plays(room, "Pilot", "Pilot")


def test_one_search_ranks_an_exact_name_first_and_forgives_a_typo(library, open_page):
    page = open_page(Room(library, [])).view("library")
    page.search("blue trian")
    page.shows(".screen", "Results for “blue train”")
    assert texts(page, ".screen .title")[:7] == ["Albums", "Blue Train", "Tracks", *BLUE_TRAIN]
    page.search("volume")
    page.tap("See all 36")
    page.shows(".screen .section", "36 albums")
    page.search("xyzzy")
    page.shows(".screen", "Nothing matches")


def test_the_library_opens_on_shelves_and_a_grid_that_sorts(library, open_page):
    room = Room(library, [])
    Client.joined(room)
    page = open_page(room, size=(1440, 900))
    page.search("rails")
    page.tap("Rails")
    page.tap("Add to favourites")
    page.tap("1\nTrain of Blue")
    plays(room, "Train of Blue", "Blue Train Blues")
    room.send("seek", position=20)
    wait_for(lambda: library.call("/api/albums?sort=played&q=rails")["total"], "the play")
    page.click("#library-home")
    for shelf in ("Recently played", "Most played", "Favourites"):
        page.shows(f"[aria-label='{shelf}']", "Rails")
    page.wait_for(f"({SCROLLER}.scrollTop = 900, document.querySelector('.tiles .tile') !== null)")
    for order, first in [
        ("", "Blue Train"),
        ("year", "Zoë"),
        ("plays", "Rails"),
        ("", "Blue Train"),
    ]:
        page.choose(".section select", order)
        page.shows(".tiles li", first)
    sizes = page.evaluate(
        "[...document.querySelectorAll('.tile img')].map(e => e.src.split('=').at(-1))"
    )
    assert set(sizes) == {"320"}
    page.click("[name=folder]")
    page.tap("Skipped files")
    page.shows(".screen", "it is not audio in a known format")
    page.click("#library-home")
    page.shows("#scan-status", "47 tracks")


def test_back_returns_to_the_same_place_and_query(library, open_page):
    page = open_page(Room(library, [])).view("library")
    page.shows(".screen", "40 albums")
    for go_back in (lambda: page.click("#back"), page.back):
        page.evaluate(f"{SCROLLER}.scrollTop = {SCROLLER}.scrollHeight - 1200")
        page.tap("Volume 27", ".tiles")
        page.shows(".screen h2", "Volume 27")
        go_back()
        page.wait_for("document.activeElement.innerText.startsWith('Volume 27')")
        box = page.evaluate("document.activeElement.getBoundingClientRect().toJSON()")
        assert 100 < box["top"] < 700 and page.evaluate(f"{SCROLLER}.scrollTop") > 1000

        page.search("delta")
        page.tap("Rails")
        page.shows(".screen h2", "Rails")
        go_back()
        page.wait_for("search.value === 'delta'")
        page.shows(".screen", "Night Mail")
        go_back()
        page.wait_for("search.value === ''")

    # The page's Back passes over visits to other panels, and a reload keeps the place.
    page.click("[name=artists]")
    page.view("queue").view("library").reload().shows(".screen h2", "Artists")
    assert page.evaluate("tutti.rights.dj")
    page.tap("More for Overpass")
    page.back()
    page.wait_for("!document.querySelector('dialog[open]')")
    assert page.text(".screen h2") == "Artists"
    page.click("#back")
    page.shows(".screen", "Recently added")
    page.back()
    page.wait_for("document.body.dataset.view === 'player' && tutti.rights.dj")


def test_a_guests_tap_cuts_no_song_short(library, open_page):
    room = Room(library, [])
    room.send("setOptions", requests=True)
    page = open_page(room, room.listen_key).view("library")
    page.search("sidings")
    page.tap("Sidings")
    assert texts(page, "dialog[open] .menu-item") == [
        "Request",
        "Go to the album",
        "Go to Delta Quintet",
    ]
    page.pick("Request")
    wait_for(lambda: room.get("requests")["total"] == 1, "the request")


def test_covers_are_whole_and_a_desktop_gives_the_library_the_space(library, open_page):
    room = Room(library, [])
    room.send(
        "enqueue", tracks=ids(library, "Notice", *[f"{SYMPHONY}: {each}" for each in MOVEMENTS])
    )
    page = open_page(room, room.host_key, size=(1440, 900))
    page.wait_for("document.querySelector('[data-place=\"0\"] .cover.loaded') !== null")
    cover, deck, panel = (
        page.evaluate(f"document.querySelector({selector!r}).getBoundingClientRect().toJSON()")
        for selector in ("[data-place='0'] img", "#deck", "#library")
    )
    assert cover["width"] == cover["height"] > 250 and panel["width"] > 720
    assert deck["top"] <= cover["top"] and cover["right"] <= deck["right"]
    assert (
        page.evaluate("getComputedStyle(document.querySelector('.art img')).objectFit") == "contain"
    )
    assert page.evaluate("document.querySelector('[data-place=\"0\"] .art button')") is None
    page.resize(360, 700)
    page.view("queue").shows("#upcoming", "Scherzo")
    is_cut = "[...upcoming.querySelectorAll('.title > *')].some(e => e.scrollWidth > e.clientWidth)"
    assert texts(page, "#upcoming .title") == MOVEMENTS and not page.evaluate(is_cut)
    assert all(each.startswith(SYMPHONY) for each in texts(page, "#upcoming .hint"))


def test_dropped_files_are_uploaded_and_failures_are_named(workspace, library, open_page):
    room = Room(library, [])
    browser = open_page(room)
    folder = workspace.folder()
    files = [
        tone(folder / "10 b.ogg"),
        tone(folder / "2 a.wav"),
        folder / "empty.mp3",
        folder / "notes.txt",
    ]
    files[2].touch()
    files[3].write_text("Milk")
    data = {"items": [], "files": list(map(str, files)), "dragOperationsMask": 1}
    for action in ("dragEnter", "dragOver", "drop"):
        browser.command("Input.dispatchDragEvent", type=action, x=100, y=100, data=data)
    browser.shows("#upload-list", '"notes.txt" cannot be played')
    assert "The file is empty." in browser.text("#upload-list")
    assert [entry["track"]["title"] for entry in room.state()["queue"]] == ["2 a", "10 b"]
    wait_for(lambda: room.get("history")["total"], "the room to start")
    browser.errors()
    browser.events.clear()
