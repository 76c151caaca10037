import fcntl
import http.client
import random
import re
import sqlite3
import subprocess
import threading
import time
from contextlib import closing, suppress
from pathlib import Path
from types import SimpleNamespace

import pytest
import websocket

from rig.client import Client
from rig.server import BINARY, Room
from rig.workspace import wait_for


def tutti(*arguments):
    return subprocess.run(
        [BINARY, *map(str, arguments)], capture_output=True, text=True, timeout=20, check=False
    )


def refusal(server):
    result = tutti(*server.command[1:], "--port", 0)
    assert result.returncode == 1 and len(result.stderr.splitlines()) == 1
    return result.stderr


def queue(room):
    return [(entry["id"], entry["track"]["id"]) for entry in room.state()["queue"]]


class Editor:
    """Makes changes until the server dies, and knows what was acknowledged."""

    def __init__(self, server, room):
        self.server, self.room, self.random = server, room, random.Random(1)
        self.tracks = [track["id"] for track in server.tracks()]
        self.queue = self.hoped_queue = queue(room)
        self.last_entry = len(self.queue)
        self.members, self.rooms, self.playlists, self.count = [], [], [], 0

    def run(self):
        with suppress(OSError, http.client.HTTPException, websocket.WebSocketException):
            client = Client(self.room, {"key": self.room.dj_key})
            self.members.append(client.until("welcome"))
            while True:
                self.edit(client)
                self.count += 1

    def edit(self, client):
        choice = self.random.random()
        if choice < 0.02:
            self.rooms.append(self.server.call("/api/rooms", {"name": "More"}))
        elif choice < 0.04:
            saved = self.server.call(f"{self.room.path}/playlists", {"name": "Saved"})
            self.playlists.append((saved["id"], [track for _, track in self.queue]))
        else:
            if len(self.queue) > self.random.randint(2, 40):
                gone = self.random.choice(self.queue)
                intent, fields = "remove", {"entry": gone[0]}
                self.hoped_queue = [entry for entry in self.queue if entry != gone]
            else:
                intent, fields = "enqueue", {"tracks": self.random.choices(self.tracks, k=2)}
                self.hoped_queue = self.queue + list(
                    enumerate(fields["tracks"], self.last_entry + 1)
                )
            if choice < 0.5:
                self.room.send(intent, **fields)
            else:
                client.send(intent, id=self.count, **fields)
                assert client.until("result")["outcome"] == "applied"
            self.settle(self.hoped_queue)

    def settle(self, entries):
        self.queue = self.hoped_queue = entries
        self.last_entry = max(self.last_entry, entries[-1][0])


def test_fifty_kills_during_edits_lose_nothing_that_was_acknowledged(server, room):
    editor, moments = Editor(server, room), random.Random(2)
    for _ in range(50):
        killer = threading.Timer(moments.uniform(0, 0.15), server.kill)
        killer.start()
        editor.run()
        killer.join()
        server.start()
        # The edit in flight may or may not have been made, but never by halves.
        assert (found := queue(room)) in (editor.queue, editor.hoped_queue)
        editor.settle(found)
    assert editor.count > 100
    for welcome in editor.members:
        again = Client(room, {"key": None, "token": welcome["token"]}).until("welcome")
        assert again["member"] == welcome["member"]
    for created in editor.rooms:
        assert (
            server.call(f"/api/rooms/{created['id']}", key=created["listenKey"])["name"] == "More"
        )
    for playlist, tracks in editor.playlists:
        assert [
            track["id"] for track in server.call(f"/api/playlists/{playlist}")["tracks"]
        ] == tracks
    with closing(sqlite3.connect(server.data / "tutti.db")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_a_restart_keeps_the_links_the_analysis_and_each_rooms_place(server, room):
    server.wait_for_analysis()
    links, tracks, paused = re.findall(r"/r/\S+", server.output()), server.tracks(), Room(server)
    paused.send("seek", position=12.25)
    paused.send("setOptions", levelling=False)
    room.send("jump", entry=2)
    room.send("play")
    time.sleep(3.5)
    before = room.state()["position"]
    server.restart()
    state = room.state()
    assert (
        state["playing"]
        and state["entry"] == 2
        and state["position"] == pytest.approx(before, abs=2)
    )
    state = paused.state()
    assert (state["playing"], state["position"], state["options"]["levelling"]) == (
        False,
        12.25,
        False,
    )
    assert re.findall(r"/r/\S+", server.output()) == links and server.tracks() == tracks
    assert len(server.call(server.first_room())["queue"]) == 3
    assert server.call("/api/library")["pending"] == 0 and server.helpers() == []


def log_growth(server, action):
    """How many bytes of SQLite's log an action writes."""
    with closing(sqlite3.connect(server.data / "tutti.db", timeout=20)) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        action()
        return (server.data / "tutti.db-wal").stat().st_size


def test_a_room_that_plays_to_nobody_writes_no_rows_and_yet_outlives_a_crash(server):
    server.wait_for_analysis()
    server.call(f"{server.first_room()}/intents", {"type": "pause"})
    room = Room(server, server.tracks()[:1])
    room.send("seek", position=28)
    room.send("setOptions", autoplay=True)
    room.send("play")
    room.send("setRepeat", mode="off")

    def in_autoplays_track():
        state = room.state()
        return state["entry"] == 2 and state["position"] > 3 and state

    assert log_growth(server, lambda: wait_for(in_autoplays_track, "the next track")) == 0
    before = room.state()
    server.restart()
    state = room.state()
    assert (state["playing"], state["entry"], state["track"]) == (True, 2, before["track"])
    assert state["position"] == pytest.approx(before["position"], abs=2)


def test_an_edit_writes_about_as_much_in_a_long_queue_as_in_a_short_one(server):
    server.wait_for_analysis()
    server.call(f"{server.first_room()}/intents", {"type": "pause"})
    track = server.tracks()[0]["id"]

    def costs(length):
        room = Room(server, [])
        for _ in range(length // 100):
            room.send("enqueue", tracks=[track] * 100)
        edits = [
            lambda: room.send("enqueue", tracks=[track], next=True),
            lambda: room.send("move", entry=length // 2, next=True),
            lambda: room.send("remove", entry=3),
        ]
        written = [log_growth(server, edit) for edit in edits]
        before = queue(room)
        server.restart()
        assert queue(room) == before
        return written

    for short, long in zip(costs(100), costs(9900), strict=True):
        assert 0 < long < 4 * short


def test_the_data_is_private_and_one_file_after_a_clean_exit(server):
    assert all(path.stat().st_mode & 0o77 == 0 for path in server.data.rglob("*"))
    server.process.terminate()
    assert server.process.wait(10) == 0
    assert [path.name for path in server.data.glob("tutti.db*")] == ["tutti.db"]
    server.start()


def test_a_server_waits_for_a_lock_that_a_killed_one_left_with_its_child(server):
    server.kill()
    lock = (server.data / "lock").open()
    fcntl.flock(lock, fcntl.LOCK_EX)
    threading.Timer(1, lock.close).start()
    server.start()
    assert lock.closed


def test_a_second_server_a_newer_schema_and_a_foreign_file_are_refused_by_name(server):
    assert "another Tutti server is already using it" in refusal(server)
    server.kill()
    file = server.data / "tutti.db"
    with closing(sqlite3.connect(file)) as database:
        [version] = database.execute("PRAGMA user_version").fetchone()
        database.execute("PRAGMA user_version = 99")
    original = file.read_bytes()
    assert "newer schema 99" in refusal(server) and file.read_bytes() == original
    file.write_text("Shopping list" * 99)
    assert "not a database" in refusal(server) and file.read_text() == "Shopping list" * 99
    file.write_bytes(original[:60] + version.to_bytes(4, "big") + original[64:])
    server.start()


def start_from_format(number, server):
    dump = (Path(__file__).parents[1] / f"Examples/database-{number}.sql").read_text()
    server.kill()
    for file in server.data.glob("tutti.db*"):
        file.unlink()
    with closing(sqlite3.connect(server.data / "tutti.db")) as database:
        database.executescript(dump)
    server.start()
    return dump


def test_a_database_of_format_1_opens_whole(server):
    dump = start_from_format(1, server)
    assert "/r/9rddjhsfzf#egtwxvavkycas3bmxy68wjdtq7" in server.output()
    room = SimpleNamespace(server=server, path="/api/rooms/j3wc113bsx", listen_key=None)
    state = server.call(room.path, key="7xrm0ybfhgz81wje6p9e8jx3hf")
    assert [entry["track"]["title"] for entry in state["queue"]] == ["One", "Two"]
    assert (state["position"], state["duration"], state["options"]["levelling"]) == (1.5, 2, False)
    member = Client(room, {"token": re.search(r"token is (\w+)", dump)[1]}).until("welcome")[
        "member"
    ]
    assert (member["name"], member["role"], member["delay"]) == ("Ada", "dj", 0.23)
    [playlist] = server.call("/api/playlists")["playlists"]
    assert (playlist["name"], playlist["count"]) == ("Kept", 2)


def test_a_database_of_format_2_opens_whole(server):
    room, ada, bo = re.search(
        r"room (\w+), .* is (\w+), .* is (\w+)", start_from_format(2, server)
    ).groups()
    path = f"/api/rooms/{room}"
    state = server.call(path, key=ada)
    assert [state["options"][name] for name in ("mode", "crossfade", "volume", "locked")] == [
        "line",
        3,
        0.5,
        True,
    ]
    assert [entry["addedBy"]["name"] for entry in state["queue"]] == ["Ada", "Ada"]
    assert [dj["name"] for dj in state["line"]] == ["Ada"]
    [request] = server.call(f"{path}/requests")["requests"]
    assert (request["track"]["title"], request["votes"]) == ("Two", 1)
    assert [entry["track"]["title"] for entry in server.call(f"{path}/history")["entries"]] == [
        "One"
    ]
    member = Client.joined(
        SimpleNamespace(server=server, path=path, listen_key=None), token=ada
    ).member
    assert (member["muted"], member["remoteControl"], member["link"]) == (True, False, "dj")
    assert server.refusal(path, key=bo) == (403, "banned")


def test_a_database_of_format_3_opens_whole(server):
    start_from_format(3, server)
    # Its folder is not served, so the track shows only in a queue.
    assert server.call("/api/rooms/wt7n5nhp9k")["track"]["title"] == "One"
    with closing(sqlite3.connect(server.data / "tutti.db")) as database:
        kept = "SELECT description, chapters, pictured_chapters FROM tracks WHERE title = 'One'"
        assert database.execute(kept).fetchall() == [("Recorded live", "500 Dusk", "0")]


def test_a_database_of_format_4_opens_whole(server):
    room = re.search(r"room is (\w+)", start_from_format(4, server))[1]
    [feed] = server.call("/api/feeds")["feeds"]
    episodes = server.call(f"/api/feeds/{feed['id']}?room={room}")["episodes"]
    marks = [(each["title"], each["position"], each["played"]) for each in episodes]
    assert (feed["title"], marks) == ("Field Notes", [("New", 0, True), ("Old", 12, False)])
    old = server.call(f"/api/tracks/{episodes[1]['id']}")
    assert (old["description"], old["chapters"][0]["title"]) == ("Owls", "Rain")
    assert server.call(f"/api/rooms/{room}")["options"]["speed"] == 1.5


def test_a_database_of_format_5_opens_whole(server):
    token, badge = re.search(
        r"token is (\w+), and it has ([\w-]+)", start_from_format(5, server)
    ).groups()
    earned = server.call("/api/badges", key=token)["badges"]
    assert {each["id"]: each["count"] for each in earned if each["count"]} == {badge: 1}


def test_a_database_of_format_5_gets_a_stream_key_for_each_room(server):
    start_from_format(5, server)
    rooms = [Room(server, listing=each) for each in server.call("/api/rooms")["rooms"]]
    files = [room.get("links")["streamUrl"].rpartition("/")[2] for room in rooms]
    assert len(set(files)) == 2 and all(re.fullmatch(r"\w{32}\.mp3", each) for each in files)


def test_a_database_of_format_6_opens_whole(server):
    path = re.search(r"stream is at (\S+)", start_from_format(6, server))[1]
    assert server.request(path, key=None, method="HEAD").status == 200


def test_a_database_of_format_7_opens_whole(server):
    path = "/api/rooms/" + re.search(r"room is (\w+)", start_from_format(7, server))[1]
    state = server.call(path)
    assert [entry["id"] for entry in state["queue"][:3]] == [2, 1, 3]
    [request] = server.call(f"{path}/requests")["requests"]
    assert (request["track"]["title"], request["needsApproval"]) == ("Mine", True)
    assert state["options"]["queueGuestUploads"]


def test_a_database_of_format_10_opens_whole(server):
    start_from_format(10, server)
    # Its music folder is not served, so no route shows the track.
    with closing(sqlite3.connect(server.data / "tutti.db")) as database:
        query = "SELECT title, plays, is_favourite FROM track_stats JOIN tracks ON id = track"
        assert ("tides", 1, 1) in database.execute(query).fetchall()


def test_a_database_of_format_9_opens_whole(server):
    path = "/api/rooms/" + re.search(r"room is (\w+)", start_from_format(9, server))[1]
    state = server.call(path)
    assert (state["input"], state["options"]["liveDelay"]) == ("Phono", 3)
    [station] = server.call("/api/stations")["stations"]
    assert (station["id"], station["url"]) == (state["track"]["id"], "http://radio.invalid/night")
    assert server.call(f"{path}/history")["entries"][0]["track"]["title"] == "Night Radio"
    with closing(sqlite3.connect(server.data / "tutti.db")) as database:
        dates = "SELECT added, modified / 1000000000 FROM track_stats JOIN tracks ON id = track"
        [(added, modified)] = database.execute(f"{dates} WHERE title = 'tides'")
    assert added == modified > 0


def test_a_database_of_format_8_opens_whole(server):
    path = "/api/rooms/" + re.search(r"room is (\w+)", start_from_format(8, server))[1]
    queued = [entry["track"] for entry in server.call(path)["queue"]]
    assert [(track["title"], track["duration"]) for track in queued] == [
        ("Ebb", 1.2),
        ("Flow", 0.8),
    ]
    [feed] = server.call("/api/feeds")["feeds"]
    episodes = server.call(f"/api/feeds/{feed['id']}?order=listening")["episodes"]
    assert [(each["season"], each["number"]) for each in episodes] == [(3, 1), (3, 2)]


def test_a_database_of_format_11_opens_whole(server):
    key = re.search(r"household key is (\w+)", start_from_format(11, server))[1]
    bath, kitchen = server.call("/api/home", key=key)["rooms"]
    assert (bath["leader"]["id"], bath["maxVolume"]) == (kitchen["id"], 0.5)
    assert bath["sleep"]["endOfTrack"]
    [alarm] = server.call(f"/api/rooms/{bath['id']}/alarms", key=key)["alarms"]
    assert [alarm[name] for name in ("time", "days", "timeZone")] == [
        "06:45",
        ["sat"],
        "Asia/Tokyo",
    ]
    assert (alarm["music"]["name"], alarm["duration"], alarm["enabled"]) == ("Sea", None, False)
