import pytest

from rig.browser import LAN_HOST, Chromium
from rig.music import picture, tone
from rig.party import Party, wait_until_in_step
from rig.server import Room, Server
from rig.workspace import wait_for

MARKUP = "<img src=x onerror=alert(1)>" + "W" * 40


@pytest.fixture
def server(workspace):
    folder = workspace.folder()
    for number, title in [(1, MARKUP), (2, "晴天")]:
        tone(folder / f"Zoë/{number}.flac", title=title, artist="Zoë", album="Live", track=number)
    picture(folder / "Zoë/cover.png", "teal")
    (folder / "broken.mp3").write_text("Not audio")
    return Server(workspace, folder)


@pytest.fixture
def room(server):
    return Room(server, [])


@pytest.fixture
def browser(workspace, room):
    browser = Chromium(workspace)
    browser.resize(320, 640)
    browser.open(room.url(LAN_HOST, key=room.dj_key))
    return browser.view("library")


def queued(room):
    return [entry["track"]["title"] for entry in room.state()["queue"]]


def test_a_dj_searches_browses_and_queues(room, browser):
    browser.shows("#scan-status", "2 tracks · 1 skipped")
    browser.shows("#list", MARKUP)
    assert browser.evaluate("document.documentElement.scrollWidth") == 320
    browser.click("#search")
    browser.command("Input.insertText", text="晴")
    browser.wait_for("document.querySelector('#list').children.length === 1")
    browser.click("#list button:last-child")
    browser.wait_for("document.querySelector('#mini-art img')?.naturalWidth > 0")
    browser.choose("#browse", "artists")
    for row in ("2 tracks", "Live"):
        browser.shows("#list li:first-child" if row == "Live" else "#list", row)
        browser.click("#list button.face")
    browser.shows("#list-heading", "Live")
    browser.click("#add-all")
    wait_for(lambda: queued(room) == ["晴天", MARKUP, "晴天"], "the album")
    browser.choose("#browse", "skipped")
    browser.shows("#list", "it is not audio in a known format")
    browser.view("settings").click("#levelling")
    wait_for(lambda: not room.state()["options"]["levelling"], "the option")
    assert browser.errors() == []


def test_a_playlist_is_imported_with_its_misses_and_exported(workspace, browser):
    folder = workspace.folder()
    (folder / "Old.m3u").write_bytes("D:\\Zoë\\2.flac\r\n<b>gone.mp3\r\n".encode("cp1252"))
    browser.choose("#browse", "playlists")
    browser.set_files("#playlist-file", [folder / "Old.m3u"])
    browser.shows("#list", "晴天")
    browser.click("#miss-count")
    browser.shows("#miss-list", "Line 2, <b>gone.mp3")
    browser.command("Page.setDownloadBehavior", behavior="allow", downloadPath=str(folder))
    browser.click("#export-playlist")
    assert wait_for((folder / "Old.m3u8").read_text, "the download").endswith("Zoë/2.flac\n")


def test_dropped_files_are_uploaded_and_failures_are_named(workspace, room, browser):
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
    assert queued(room) == ["2 a", "10 b"]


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
