"""The machine lets the server down, and a healthy listener still gets every chunk on time."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

from rig.client import Client
from rig.crowd import playing_room
from rig.server import Room, Server
from rig.witness import connect, unharmed
from rig.workspace import wait_for


def test_a_full_disk(workspace, music, faults):
    room = Room(Server(workspace, music, environment=faults))
    room.send("play")
    with unharmed(room):
        Path(faults["DISK_FULL"]).touch()
        for _ in range(20):
            intent = {"type": "setRepeat", "mode": "all"}
            assert room.server.refusal(f"{room.path}/intents", intent) == (507, "storage_failed")
        assert Client(room, {"codecs": ["opus"]}).until("audio")
        time.sleep(3)
        Path(faults["DISK_FULL"]).unlink()
        wait_for(lambda: "being saved again" in room.server.output(), "the database")
    room.server.restart()
    assert room.state()["repeat"] == "all"


def test_a_locked_database(workspace):
    room = playing_room(workspace)
    with unharmed(room), closing(sqlite3.connect(room.server.data / "tutti.db")) as database:
        database.execute("BEGIN EXCLUSIVE")
        start = time.monotonic()
        assert Client(room, {"codecs": ["opus"]}).until("audio")
        assert time.monotonic() - start < 2
        intent = {"type": "setOptions", "name": "Kept"}
        assert room.server.refusal(f"{room.path}/intents", intent) == (507, "storage_failed")
        database.rollback()
        wait_for(lambda: "being saved again" in room.server.output(), "the database")
    room.server.restart()
    assert room.state()["name"] == "Kept"


def test_a_server_that_is_out_of_descriptors_refuses_politely_and_plays_on(workspace):
    room = playing_room(workspace)
    server = room.server
    server.command[:0] = ["prlimit", "--nofile=64:256"]
    server.restart()
    assert server.metrics()["process_max_fds"] == 256
    # The kill may have come before the first one was saved.
    room.send("play")
    room.send("seek", position=17)
    with unharmed(room):
        clients = []
        while (reply := (client := Client(room)).receive())["type"] == "welcome":
            clients.append(client)
        assert (reply["error"]["code"], reply["error"]["retryAfter"]) == ("server_full", 5)
        assert len(clients) > 64 and server.refusal("/healthz") == (503, "server_full")
        flood = [connect(server) for _ in range(500)]
        # The next track's file is opened meanwhile.
        assert clients[0].until("state", lambda state: state["timeline"][-1]["entry"] == 2)
        for each in flood + [client.socket.sock for client in clients]:
            each.close()
    assert Client.joined(room).member and server.output().count("LimitNOFILE") == 1
    assert server.metrics()["tutti_refused_connections_total"] >= 500
