"""A system date that is wrong for a while, by way of rig/faults.c."""

import time
from pathlib import Path

import pytest

from rig.feeds import feed, item, subscribe
from rig.server import Room, Server
from rig.workspace import wait_for

YEAR = 365 * 86_400
pytestmark = pytest.mark.parametrize("error", [5 * YEAR, -56 * YEAR], ids=["ahead", "behind"])


@pytest.fixture
def server(workspace, music, faults):
    flags = ["--allow-private-feeds", "--open-rooms"]
    return Server(workspace, music, *flags, environment=faults)


@pytest.fixture
def set_error(faults):
    def set_error(seconds):
        draft = Path(faults["DATE_ERROR"] + ".new")
        draft.write_text(str(seconds))
        draft.replace(faults["DATE_ERROR"])

    return set_error


def test_a_podcast_is_refreshed_afterwards(server, host, set_error, error):
    path, _ = subscribe(server, host.serve("/feed", feed(item("A"))))
    host.serve("/feed", status=503)
    set_error(error)
    assert server.refusal(f"{path}/refresh", b"") == (502, "cannot_connect")
    set_error(0)
    host.serve("/feed", feed(item("B", day=2)))
    wait_for(lambda: server.call(path)["total"] == 2, "the refresh on opening it")
    server.call(f"{path}/refresh", b"")


def test_open_rooms_keep_their_day(server, set_error, error):
    def open_room():
        return Room(server, listing=server.call("/api/rooms", {}, key=None))

    def wait_for_expiry(room, error):
        expected = pytest.approx(time.time() + error + 86_400, abs=120)
        wait_for(lambda: room.state()["expires"] == expected, "the room's date")

    before = open_room()
    set_error(error)
    wait_for_expiry(before, error)
    during = open_room()
    set_error(0)
    for room in (before, during):
        wait_for_expiry(room, 0)
    before.send("setOptions", levelling=False)

    server.kill()
    set_error(error)
    server.start()
    time.sleep(1.5)
    set_error(0)
    for room in (before, during):
        wait_for_expiry(room, 0)


def test_the_history_keeps_its_dates_through_a_start(server, set_error, error):
    room = Room(server)
    room.send("play")
    room.settled_state()
    room.send("pause")
    [play] = room.get("history")["entries"]
    server.kill()
    set_error(error)
    server.start()
    set_error(0)
    assert room.get("history")["entries"][0]["date"] == pytest.approx(play["date"], abs=3)
