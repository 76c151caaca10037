"""Moderation, the ways into a room, and what a party keeps."""

import time

import pytest

from rig.client import Client
from rig.music import pcm, tone
from rig.server import Room
from rig.workspace import wait_for


def replace_link(room, role):
    links = room.server.call(f"{room.path}/links", {"role": role})["links"]
    return next(link["key"] for link in links if link["role"] == role)


def turned_away(room, **hello):
    return Client(room, hello).farewell()


def test_bans_locks_and_replaced_links_hold_before_and_after_a_restart(server):
    room, locked = Room(server), Room(server)
    pest, muted, removed = (Client.joined(room) for _ in range(3))
    dj, demoted = (Client.joined(room, key=room.dj_key) for _ in range(2))
    inside = Client.joined(locked)
    for measure, client in [("ban", pest), ("mute", muted), ("removeMember", removed)]:
        room.send(measure, member=client.id)
    room.send("setRole", member=demoted.id, role="listener")
    old = [room.listen_key, room.dj_key, room.host_key]
    new = {role: replace_link(room, role) for role in ("listener", "dj", "host")}
    locked.send("setOptions", locked=True)
    assert dj.ask("setRepeat", mode="all") == inside.ask("chat", text="Still here") == "applied"

    def check():
        assert [turned_away(room, key=key) for key in old] == ["unauthorized"] * 3
        assert [Client.joined(room, key=key).member["role"] for key in new.values()] == list(new)
        assert turned_away(room, key=new["listener"], token=pest.token) == "banned"
        assert [member["id"] for member in room.get("bans")["members"]] == [pest.id]
        assert turned_away(room, key=old[0], token=removed.token) in ("removed", "unauthorized")
        assert Client.joined(room, key=old[0], token=muted.token).member["muted"]
        for client, role in [(dj, "dj"), (demoted, "listener")]:
            assert Client.joined(room, key=old[1], token=client.token).member["role"] == role
        for key in (locked.listen_key, locked.dj_key):
            assert turned_away(locked, key=key) == "room_locked"
            assert server.refusal(locked.path, key=key) == (403, "room_locked")
        assert Client.joined(locked, token=inside.token).id == inside.id
        assert Client.joined(locked, key=locked.host_key).member["role"] == "host"

    check()
    server.restart()
    check()


def test_requests_history_authors_and_options_survive_a_restart(server):
    room, tracks = Room(server, []), [track["id"] for track in server.tracks()]
    options = {"levelling": False, "crossfade": 2.5, "volume": 0.5, "autoplay": True, "speed": 1.5}
    options |= {"mode": "line", "requests": True, "skipVotes": True, "guestUploads": True}
    options |= {"queueGuestUploads": True, "liveDelay": 3, "tvChat": True, "lights": True}
    options |= {"maxVolume": 0.8}
    room.send("setOptions", name="Roof", **options)
    dj, guest = Client.joined(room, key=room.dj_key, name="Ada"), Client.joined(room, name="Bo")
    assert dj.ask("enqueue", tracks=tracks) == dj.ask("play") == "applied"
    wait_for(lambda: room.get("history")["total"], "the history")
    assert dj.ask("pause") == guest.ask("request", track=tracks[1]) == "applied"
    assert guest.ask("chat", text="Gone tomorrow") == dj.ask("vote", request=1) == "applied"
    server.restart()
    state, ada = room.state(), {"kind": "member", "id": dj.id, "name": "Ada"}
    assert (state["name"], state["options"]) == ("Roof", options | {"locked": False})
    assert [entry["addedBy"] for entry in state["queue"]] == [ada] * 3 and state["line"] == [ada]
    [played] = room.get("history")["entries"]
    assert (played["track"]["id"], played["addedBy"]) == (tracks[0], ada)
    assert played["date"] == pytest.approx(time.time(), abs=30)
    requests = room.get("requests", key=guest.token)
    [request] = requests["requests"]
    assert (request["track"]["id"], request["by"]["name"], request["votes"]) == (tracks[1], "Bo", 2)
    assert requests["votes"]["requests"] == [request["id"]]
    assert room.get("chat")["messages"] == []


def test_a_code_gives_the_listeners_key_until_that_is_replaced_and_guesses_are_limited(server):
    room = Room(server)

    def new_code():
        return {"code": server.call(f"{room.path}/code", b"", key=room.listen_key)["code"]}

    code = new_code()
    assert server.call("/api/join", code, key=None) == {"id": room.id, "listenKey": room.listen_key}
    room.send("setOptions", locked=True)
    assert server.refusal("/api/join", code, key=None) == (403, "room_locked")
    room.send("setOptions", locked=False)
    room.listen_key = replace_link(room, "listener")
    assert server.refusal("/api/join", code, key=None) == (404, "unknown_code")
    code = new_code()
    assert server.call("/api/join", code, key=None)["listenKey"] == room.listen_key
    guesses = [server.request("/api/join", {"code": f"{n:08}"}, key=None) for n in range(12)]
    assert [guess.status for guess in guesses] == [404] * 9 + [429] * 3
    assert 1 <= int(guesses[-1].headers["Retry-After"]) <= 12
    assert server.refusal("/api/join", code, key=None) == (429, "rate_limited")
    assert Client.joined(room).member["role"] == "listener"


def test_the_first_room_takes_requests_and_uploads_and_never_runs_out(server, workspace):
    room = Room(server, listing=server.call("/api/rooms")["rooms"][0])
    ada, bo = Client.joined(room, name="Ada"), Client.joined(room)
    tracks = [track["id"] for track in server.call("/api/tracks", key=ada.token)["tracks"]]

    def play_out():
        state = room.settled_state()
        room.send("seek", position=state["duration"] - 0.3)
        wait_for(lambda: room.state()["entry"] != state["entry"], "the next track")
        assert (state := room.state())["playing"]
        return state

    assert room.state()["track"]["id"] == tracks[0]
    assert bo.ask("request", track=tracks[1]) == ada.ask("request", track=tracks[2]) == "applied"
    assert bo.ask("vote", request=2) == "applied"
    state = play_out()
    assert (state["track"]["id"], state["addedBy"]["name"]) == (tracks[2], "Ada")
    assert play_out()["track"]["id"] == tracks[1]
    last = room.state()["queue"][-1]["id"]
    room.send("jump", entry=last)
    assert play_out()["addedBy"]["kind"] == "library"
    assert pcm(room, 0.2).std() > 0.01
    song = tone(workspace.folder() / "song.wav").read_bytes()
    upload = server.call(f"{room.path}/uploads", song, key=ada.token)
    assert room.get("requests")["requests"][0]["track"]["id"] == upload["track"]["id"]
    assert server.refusal(room.path, method="DELETE") == (409, "first_room")


def test_a_late_joiner_gets_the_last_fifty_lines(room):
    lines = [f"Line {number}" for number in range(60)]
    for start in range(0, 60, 6):
        guest = Client.joined(room, name=f"Guest {start}")
        assert {guest.ask("chat", text=text) for text in lines[start : start + 6]} == {"applied"}
    chat = Client.joined(room).until("chat")
    assert (chat["replaces"], chat["omitted"]) == (True, 10)
    assert [line["text"] for line in chat["messages"]] == lines[10:]
    assert chat["messages"][-1]["from"]["name"] == "Guest 54"
    earlier = room.get(f"chat?before={chat['messages'][0]['id']}", key=room.listen_key)
    assert [line["text"] for line in earlier["messages"]] == lines[:10]
