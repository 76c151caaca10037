"""Making and editing playlists on the page."""

from rig.collection import ids
from rig.server import Room
from rig.workspace import wait_for


def holds(library, name, *titles):
    """Waits until there is one playlist of that name, and it has these tracks."""

    def contents():
        named = [
            each for each in library.call("/api/playlists")["playlists"] if each["name"] == name
        ]
        lists = [library.call(f"/api/playlists/{each['id']}")["tracks"] for each in named]
        return [[track["title"] for track in tracks] for tracks in lists]

    wait_for(lambda: contents() == [list(titles)], f"{titles} in {name}")


def give_name(page, name):
    page.type("dialog[open] input", name)
    page.press("Enter")


def test_a_playlist_is_made_added_to_reordered_trimmed_and_renamed(library, open_page):
    page = open_page(Room(library, [])).view("library")
    page.click("[name=playlists]")
    page.tap("New playlist")
    give_name(page, "Evening")
    page.shows(".screen", "This playlist is empty")
    for name in ("Rails", "Sidings"):
        page.search(name)
        page.tap(f"More for {name}")
        page.pick("Add to a playlist")
        page.pick("Evening")
        page.shows("#notice", f"Added “{name}” to “Evening”.")
    page.click("#back")
    page.shows(".screen-header", "3 tracks")
    page.drag(page.point(".screen li:nth-child(2) .grip"), (0, -60), touch=True)
    holds(library, "Evening", "Blue Train Blues", "Train of Blue", "Sidings")
    page.shows(".screen li", "Blue Train Blues")
    page.tap("More for Train of Blue")
    page.pick("Remove from the playlist")
    holds(library, "Evening", "Blue Train Blues", "Sidings")
    page.shows("#notice", "Removed")
    page.click("#toast-action")
    holds(library, "Evening", "Blue Train Blues", "Train of Blue", "Sidings")
    page.shows(".screen-header", "3 tracks")
    page.tap("More", ".actions")
    page.pick("Rename")
    give_name(page, "<b>Night")
    page.shows(".screen h2", "<b>Night")
    page.tap("More", ".actions")
    page.pick("Delete")
    page.pick("Delete")
    page.wait_for("document.querySelector('.screen h2').innerText === 'Playlists'")
    assert "<b>Night" not in [each["name"] for each in library.call("/api/playlists")["playlists"]]


def test_edits_of_a_playlist_are_undone_one_by_one_and_leave_the_queue_alone(library, open_page):
    room, titles = Room(library, []), [f"Song {number}" for number in range(1, 6)]
    library.call(f"{room.path}/playlists", {"name": "Five", "tracks": ids(library, *titles)})
    page = open_page(room).view("library")
    page.search("five")
    page.tap("More for Five")
    page.pick("Add to the queue")
    page.tap("Five")
    page.tap("More for Song 1")
    page.pick("Choose several")
    page.tap("Song 5")
    page.drag(page.point(".screen li:last-child .grip"), (0, -120))
    moved = [titles[index] for index in (1, 0, 4, 2, 3)]
    holds(library, "Five", *moved)
    page.shows(".screen li", "Song 2")
    page.press("Home")
    page.press("Delete")
    page.shows("#notice", "Removed “Song 2”.")
    for expected, done in [(moved, "Removed “Song 2”."), (titles, "Moved 2 tracks.")]:
        page.press("z")
        page.shows("#notice", f"Undone: {done}")
        holds(library, "Five", *expected)
    assert room.state()["queueLength"] == 5


def test_an_edit_of_a_playlist_that_someone_has_changed_removes_nothing(library, open_page):
    room = Room(library, [])
    body = {"name": "Shared", "tracks": ids(library, "Song 1", "Song 2", "Song 3")}
    made = library.call(f"{room.path}/playlists", body)
    page = open_page(room).view("library")
    page.search("shared")
    page.tap("Shared")
    page.tap("More for Song 2")
    library.call(f"/api/playlists/{made['id']}", {"remove": [0]}, method="PATCH")
    page.pick("Remove from the playlist")
    page.shows("#notice", "Someone has just changed this playlist")
    page.shows(".screen-header", "2 tracks")
    holds(library, "Shared", "Song 2", "Song 3")


def test_the_queue_saves_without_filler_and_a_name_in_use_asks(library, open_page):
    [listing] = [each for each in library.call("/api/rooms")["rooms"] if each["first"]]
    room = Room(library, listing=listing)
    room.send("enqueue", tracks=ids(library, "Notice", "Encore"))
    assert room.state()["queueLength"] == 49
    page = open_page(room).view("queue")
    page.click("#save-queue")
    give_name(page, "Party")
    holds(library, "Party", "Notice", "Encore")
    room.send("enqueue", tracks=ids(library, "Sidings"))
    page.click("#save-queue")
    give_name(page, "party")
    page.shows("dialog[open]", 'There is already a playlist called "Party".')
    holds(library, "Party", "Notice", "Encore")
    page.pick("Replace it")
    holds(library, "party", "Notice", "Encore", "Sidings")


def test_the_history_is_saved_in_the_order_it_was_played(library, open_page):
    room = Room(library, [])
    for count, track in enumerate(ids(library, "Song 3", "Song 1"), 1):
        room.send("playNow", tracks=[track])
        wait_for(lambda count=count: room.get("history")["total"] == count, "the play")
    page = open_page(room).view("queue")
    page.click("[data-tab=history]")
    page.click("#save-history")
    give_name(page, "Last night")
    holds(library, "Last night", "Song 3", "Song 1")


def test_a_playlist_is_imported_with_its_misses_and_exported(workspace, library, open_page):
    page, folder = open_page(Room(library, [])).view("library"), workspace.folder()
    entries = "D:\\Moth & Lantern\\Zoë\\1-2.mp3\r\n<b>gone.mp3\r\n"
    (folder / "Old.m3u").write_bytes(entries.encode("cp1252"))
    page.click("[name=playlists]")
    page.set_files(".screen [type=file]", [folder / "Old.m3u"])
    page.shows(".screen .long", "晴天")
    page.click(".misses summary")
    page.shows(".misses", "Line 2, <b>gone.mp3")
    page.command("Page.setDownloadBehavior", behavior="allow", downloadPath=str(folder))
    page.tap("More", ".actions")
    page.pick("Export M3U8")
    assert wait_for((folder / "Old.m3u8").read_text, "the download").endswith("Zoë/1-2.mp3\n")
