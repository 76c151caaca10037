"""Search, favourites, play counts and playlist edits over HTTP, and through `tutti remote`."""

import json
import time

import pytest

from rig.client import Client
from rig.collection import ids, make_collection
from rig.command import complaint, output
from rig.server import Room, Server
from rig.workspace import Workspace, wait_for


@pytest.fixture(scope="module")
def server():
    with Workspace() as workspace:
        folder = make_collection(workspace)
        server = Server(workspace, folder)
        server.folder = folder
        yield server


@pytest.fixture
def room(server):
    return Room(server, [])


def names(server, query):
    return [album["name"] for album in server.call(f"/api/albums?{query}")["albums"]]


def test_what_people_did_outlasts_a_restart_and_a_move(server, room):
    notice, song = ids(server, "Notice", "Song 1")
    [rails] = server.call("/api/albums?q=rails")["albums"]
    server.call("/api/favourites", {"album": rails["id"]})
    server.call("/api/favourites", {"track": song})
    # Neither a play that nobody hears nor autoplay's pick counts.
    room.send("playNow", tracks=[song])
    for each in (room.path, server.first_room()):
        server.call(f"{each}/intents", {"type": "seek", "position": 20})
    [first] = [each for each in server.call("/api/rooms")["rooms"] if each["first"]]
    listeners = [Client.joined(Room(server, listing=first))]
    time.sleep(1.2)
    assert names(server, "sort=played") == []
    room.send("playNow", tracks=[notice])
    listeners.append(Client.joined(room))
    room.send("seek", position=20)
    wait_for(lambda: names(server, "sort=plays") == ["Blue Train"], "the play")

    (server.folder / "New").mkdir()
    (server.folder / "Delta Quintet/Rails").rename(server.folder / "New/Rails")
    source = (server.folder / "Overpass/Volume 9/1-1.mp3").read_bytes()
    (server.folder / "New/1.mp3").write_bytes(source.replace(b"Volume 9", b"Latest 9"))
    server.rescan()
    room.send("pause")
    server.restart()
    assert names(server, "sort=added")[0] == "Latest 9"
    assert (names(server, "sort=played"), names(server, "favourite=1")) == (
        ["Blue Train"],
        ["Rails"],
    )
    assert [track["id"] for track in server.call("/api/tracks?favourite=1")["tracks"]] == [song]
    server.call("/api/favourites", {"track": song, "favourite": False})
    assert not server.call(f"/api/tracks/{song}")["favourite"]
    assert server.refusal("/api/favourites", {"album": "none"}) == (404, "not_found")
    assert server.refusal("/api/albums?sort=best") == (400, "invalid_field")


def test_a_playlist_is_edited_by_place(server, room):
    a, b, c, d = ids(server, "Song 1", "Song 2", "Song 3", "Song 4")
    made = server.call(
        f"{room.path}/playlists", {"name": "Edit", "tracks": [a, b]}, key=room.dj_key
    )
    path = f"/api/playlists/{made['id']}"
    patch = {"method": "PATCH", "key": room.dj_key}
    for edit, expected in [
        ({"add": [c, d], "version": made["version"]}, [a, b, c, d]),
        ({"move": [2, 0], "before": 4}, [b, d, a, c]),
        ({"remove": [0, 3]}, [d, a]),
        ({"add": [c, b], "at": [3, 0]}, [b, d, a, c]),
    ]:
        server.call(path, edit, **patch)
        assert [track["id"] for track in server.call(path)["tracks"]] == expected
    for edit, code in [
        ({"remove": [0], "version": made["version"]}, "playlist_changed"),
        ({"remove": [4]}, "invalid_field"),
        ({"move": [0], "before": 5}, "invalid_field"),
        ({"add": [a, b], "at": [1, 1]}, "invalid_field"),
        ({"add": [a], "at": [4294967295]}, "invalid_field"),
        ({"add": [a], "remove": [0]}, "invalid_field"),
        ({"add": ["none"], "name": "Lost"}, "unknown_track"),
    ]:
        assert server.refusal(path, edit, **patch)[1] == code
    server.restart()
    kept = server.call(path)
    assert (kept["name"], [track["id"] for track in kept["tracks"]]) == ("Edit", [b, d, a, c])


def test_a_name_in_use_keeps_both_unless_told_and_no_other_room_replaces_it(server, room):
    other, body = Room(server, []), {"name": "Twice", "tracks": []}
    first, second = (server.call(f"{room.path}/playlists", body)["id"] for _ in range(2))
    assert first != second
    for choice, code in [("refuse", "name_in_use"), ("replace", "forbidden")]:
        path = f"{other.path}/playlists?ifExists={choice}"
        assert server.refusal(path, body, key=other.dj_key)[1] == code
    server.call(f"/api/playlists/{second}?ifExists=replace", {"name": "twice"}, method="PATCH")
    assert server.refusal(f"/api/playlists/{first}")[1] == "unknown_playlist"


def test_the_remote_finds_plays_and_undoes(server, room):
    def remote(*words):
        return output("remote", room.url(key=room.dj_key), *words)

    server.call(
        f"{room.path}/playlists", {"name": "Supper", "tracks": ids(server, "Song 5", "Song 4")}
    )
    album = "Blue Train — Delta Quintet  (1957, 4 tracks)"
    lines = [
        'Results for "blue train"',
        "Albums",
        f"  {album}",
        "Tracks",
        "  Notice — Delta Quintet",
    ]
    assert remote("search", "blue", "trian").splitlines()[:5] == lines
    assert remote("albums").splitlines()[0] == album
    assert remote("playlists", "sup") == "Supper  (2 tracks)\n"
    assert remote("play", "blue", "train").startswith("Playing  Notice")
    assert remote("add", "--playlist", "supper") == "Added  Supper  (2 tracks)\n"
    order = ["Night Mail", "Sidings", "Encore", "Song 5", "Song 4"]
    assert room.upcoming() == order
    assert remote("shuffle") and remote("clear") and room.upcoming() == []
    assert remote("undo") == remote("undo") == "Undone.\n" and room.upcoming() == order
    assert [remote("toggle")[:7] for _ in range(2)] == ["Paused ", "Playing"]
    assert [remote("volume", step) for step in ("-30", "+5", "+50")] == [
        f"Volume {level}\n" for level in (70, 75, 100)
    ]
    assert remote("play", "--artist", "--shuffle", "overpass").startswith("Playing  Song")
    assert room.upcoming()[-5:] == order
    assert "Nothing matches" in complaint("remote", room.url(key=room.dj_key), "play", "xyzzy")

    room.send("startQuiz", questions=3)
    assert remote("status") == remote("queue") == "A quiz is on: question 1 of 3.\n"
    assert json.loads(remote("status", "--json"))["quiz"]
