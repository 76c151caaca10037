"""Editing the queue on the page, and undoing that."""

import pytest

from rig.client import Client
from rig.collection import ids
from rig.server import Room
from rig.workspace import wait_for

CONTROL, SHIFT, ALT = 2, 8, 1
COVERED = """(box => [...document.querySelectorAll("button, input, select, a")].filter(control => {
  const other = control.getBoundingClientRect();
  const frame = (control.closest(".scroller") ?? document.body).getBoundingClientRect();
  const top = Math.max(other.top, frame.top, box.top);
  const bottom = Math.min(other.bottom, frame.bottom, box.bottom);
  const overlaps = top < bottom && other.left < box.right && box.left < other.right;
  return overlaps && !control.closest("#toast, [inert]");
}).map(control => control.outerHTML))(toast.getBoundingClientRect())"""


def songs(library, *numbers):
    return ids(library, *[f"Song {number}" for number in numbers])


@pytest.fixture
def room(library):
    room = Room(library, [])
    room.send("enqueue", tracks=songs(library, *range(1, 7)))
    return room


def has(page, room, *numbers):
    """Waits until the server and the page both have these songs to come."""
    titles = [f"Song {number}" for number in numbers]
    wait_for(lambda: room.upcoming() == titles, titles)
    shown = "[...upcoming.querySelectorAll('.title')].map(e => e.title)"
    wait_for(lambda: page.evaluate(shown) == titles, "the rows")


def test_playing_a_row_drops_nothing_and_can_be_undone(room, open_page):
    page = open_page(room).view("queue")
    page.tap("Song 5", "#upcoming")
    page.pick("Play")
    has(page, room, 2, 3, 4, 6)
    assert (room.state()["track"]["title"], room.state()["playing"]) == ("Song 5", True)
    page.click("#toast-action")
    has(page, room, 2, 3, 4, 5, 6)
    assert (room.state()["track"]["title"], room.state()["playing"]) == ("Song 1", False)


def test_every_edit_is_undone_and_what_others_did_stays(library, room, open_page):
    page = open_page(room).view("queue")
    page.click("#clear-queue")
    has(page, room)
    Client.joined(room, key=room.dj_key).ask("enqueue", tracks=songs(library, 7, 8, 9, 10))
    page.click("#toast-action")
    has(page, room, *range(2, 11))

    page.tap("Song 3", "#upcoming")
    page.pick("Remove")
    has(page, room, 2, *range(4, 11))
    page.drag(page.point("#upcoming .grip"), (0, 120), touch=True)
    has(page, room, 4, 5, 2, *range(6, 11))
    page.click("#shuffle-queue")
    page.shows("#notice", "Shuffled")
    page.view("library").search("song 20")
    page.tap("Add to the queue: Song 20")
    page.shows("#notice", "Added “Song 20”.")
    page.view("queue").press("z", CONTROL)
    page.press("z")
    has(page, room, 4, 5, 2, *range(6, 11))
    page.click("#undo")
    page.press("z", CONTROL)
    has(page, room, *range(2, 11))
    page.press("z")
    page.shows("#notice", "no queue edit left")


def test_adding_starts_a_room_that_has_run_out(library, open_page):
    room = Room(library, [])
    page = open_page(room).view("library")
    for title in ("Song 11", "Song 12"):
        page.search(title)
        page.tap(f"Add to the queue: {title}")
        wait_for(lambda: room.settled_state()["playing"], "the start")
        assert room.state()["track"]["title"] == title
        room.send("seek", position=119.7)
        wait_for(lambda: not room.settled_state()["playing"], "the end")


def test_a_row_dragged_to_the_edge_scrolls(library, room, open_page):
    room.send("enqueue", tracks=songs(library, *range(7, 37)))
    page = open_page(room).view("queue")
    page.shows("#upcoming", "Song 2")
    x, y = page.point("#upcoming .grip")
    page.pointer("down", x, y, touch=True)
    page.pointer("move", x, 740, touch=True)
    page.wait_for(
        "(e => e.scrollTop + e.clientHeight >= e.scrollHeight - 1)(upcoming.parentElement)"
    )
    page.shows("#upcoming li:last-child", "Song 36")
    page.pointer("up", x, 740, touch=True)
    wait_for(lambda: room.upcoming()[-2:] == ["Song 36", "Song 2"], "the move")


def test_several_rows_are_chosen_by_touch_or_by_keys(room, open_page):
    page = open_page(room).view("queue")
    page.tap("Song 3", "#upcoming")
    page.pick("Choose several")
    page.tap("Song 5", "#upcoming")
    page.shows("#queue .selection", "2 chosen")
    page.drag(page.point("#upcoming li:nth-child(2) .grip"), (0, -60))
    has(page, room, 3, 5, 2, 4, 6)
    page.tap("Remove", "#queue .selection")
    has(page, room, 2, 4, 6)
    page.press("z")
    has(page, room, 3, 5, 2, 4, 6)

    page.press("q")
    page.press("Home")
    page.press("ArrowDown", ALT)
    has(page, room, 5, 3, 2, 4, 6)
    assert page.evaluate("document.activeElement.closest('li').innerText").startswith("Song 3")
    page.press("ArrowDown", SHIFT)
    page.press("Delete")
    has(page, room, 5, 4, 6)
    assert page.evaluate("upcoming.contains(document.activeElement)")


def test_more_tracks_than_fit_in_a_message_play_in_order_and_undo_at_once(library, room, open_page):
    tracks = songs(library, 20) + songs(library, 21) * 2000 + songs(library, 22)
    library.call(f"{room.path}/playlists", {"name": "Marathon", "tracks": tracks})
    page = open_page(room).view("library")
    page.search("marathon")
    page.tap("Play Marathon")
    page.shows("#notice", "Playing “Marathon”.")
    assert [entry["track"]["id"] for entry in room.state()["queue"][1:-5]] == tracks
    page.click("#toast-action")
    has(page.view("queue"), room, 2, 3, 4, 5, 6)


def test_a_toast_covers_no_control(room, open_page):
    page = open_page(room, room.host_key)
    for size in [(320, 568), (390, 780), (667, 375), (740, 900), (1280, 720)]:
        page.resize(*size)
        for view in ("player", "library", "queue", "chat", "settings"):
            page.evaluate(f"document.querySelector('#views [data-view={view}]').click()")
            page.evaluate("tutti.notify('Playing “A rather long name of an album” next.')")
            assert page.is_visible("#toast") and page.evaluate(COVERED) == [], (size, view)
