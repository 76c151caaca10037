"""Whole games over real sockets. The players know the songs by their sound alone."""

import json
import re
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

from rig.client import Client
from rig.music import ffmpeg, pcm, tone
from rig.quiz import hear, songs, until_phase, wait_for_clip
from rig.server import Room, Server
from rig.workspace import Workspace, wait_for

DESCRIPTION = json.loads((Path(__file__).parents[2] / "Public/openapi.json").read_text())


@pytest.fixture(scope="module")
def music():
    with Workspace() as workspace:
        yield songs(workspace.folder(), 8)


class Recorder(Client):
    def __init__(self, *arguments):
        self.heard = []
        super().__init__(*arguments)

    def receive(self):
        self.heard.append(message := super().receive())
        return message


def player(room, **hello):
    return Client.joined(room, codecs=["pcm"], **hello)


def own_score(room, client):
    return room.get("leaderboard", key=client.token)["score"]


def badges(server, token):
    listed = server.call("/api/badges", key=token)["badges"]
    return {badge["id"]: badge["count"] for badge in listed if badge["count"]}


def place(room):
    state = room.settled_state()
    return [entry["id"] for entry in state["queue"]], state["entry"], state["playing"]


def test_a_game_scores_awards_and_gives_the_room_back(server, room):
    room.send("jump", entry=3)
    room.send("seek", position=1.25)
    before, ada, bo = place(room), player(room, name="Ada"), Client.joined(room, name="Bo")
    Client.joined(room, spectator=True)
    room.send("startQuiz", questions=3)
    played = []
    for number in (1, 2, 3):
        quiz = hear(ada)
        played.append(quiz["song"])
        assert (quiz["question"], quiz["count"], len(set(quiz["choices"]))) == (number, 3, 3)
        assert ada.ask("answer", choice=0) == "question_closed"
        if number == 1:
            late = Client.joined(room, name="Late")
        wait_for_clip(ada, quiz)
        assert ada.ask("answer", choice=3) == "invalid_field"
        assert ada.ask("answer", choice=quiz["right"], question=number) == "applied"
        assert ada.ask("answer", choice=0) == "already_answered"
        assert late.ask("answer", choice=quiz["right"]) == ("applied", "not_playing")[number == 1]
        bo.socket.close()
        bo = Client.joined(room, token=bo.token)
        assert bo.ask("answer", choice=(quiz["right"] + (number > 1)) % 3) == "applied"
        solution = until_phase(ada, "revealed")["quiz"]["solution"]
        assert solution["choice"] == quiz["right"]
        assert solution["track"]["title"] == f"Title {quiz['song']:02}"
        assert server.request("/" + solution["track"]["cover"], key=None).status == 200
        assert room.state()["playing"] and ada.ask("nextQuestion") == "forbidden"
        outcomes = [room.send("nextQuestion", **{"from": number})["outcome"] for _ in "12"]
        assert outcomes == ["applied", "superseded"]
    leaders = until_phase(ada, "finished")["quiz"]["leaders"]
    results = [(e["player"]["name"], e["right"], e["wrong"], e["badge"]["tier"]) for e in leaders]
    assert results == [("Ada", 3, 0, "gold"), ("Late", 2, 0, "silver"), ("Bo", 1, 2, "bronze")]
    assert len(set(played)) == 3 and room.get("history")["total"] == 0
    assert place(room) == before and room.state()["position"] == 1.25
    room.send("stopQuiz")
    assert room.state()["quiz"] is None
    server.restart()
    assert badges(server, ada.token) == {leaders[0]["badge"]["id"]: 1}
    assert badges(server, None) == badges(server, room.host_key) == {}
    for badge in server.call("/api/badges")["badges"]:
        assert b"<svg" in server.request("/" + badge["picture"]).body


class Spy:
    """Asks for all that the server offers, with each of a room's keys."""

    def __init__(self, room, clients):
        self.room, self.server, self.tracks = room, room.server, room.server.tracks()
        self.keys = [room.listen_key, room.dj_key, room.host_key, self.server.token]
        self.keys += [client.token for client in clients]
        self.routes = self.server.call("/api/routes")["routes"]

    def ask(self, key, method, path, body=None):
        response = self.server.request(path, body, key=key, method=method)
        assert response.status != 429
        return response.status, response.body

    def library(self):
        """What is no room's. None of it may change with the question."""
        paths = []
        for route in self.routes:
            path = route["path"]
            is_withheld = path.endswith(("clip", "lyrics"))
            if (
                route["method"] != "GET"
                or path.startswith(("/api/rooms", "/api/home"))
                or is_withheld
            ):
                continue
            ids = [each["id"] for each in self.tracks] if "tracks/*" in path else ["none"]
            paths += [path.replace("*", each) for each in ids]
        return {(key, path): self.ask(key, "GET", path) for key in self.keys for path in paths}

    def room_answers(self):
        """Every route of the room's, and every intent that leaves the game running."""
        texts = [self.ask(self.server.token, "GET", "/api/rooms")[1]]
        texts += [self.ask(key, "GET", "/api/home")[1] for key in [self.server.token, *self.keys]]
        intents = DESCRIPTION["components"]["schemas"]["Intent"]["oneOf"]
        kinds = {each["properties"]["type"]["const"] for each in intents}
        fields = {"entry": 1, "position": 1, "request": 1, "member": 999, "tracks": ["none"]}
        for key in self.keys:
            for route in self.routes:
                if route["path"].startswith("/api/rooms/*") and route["path"].count("*") == 1:
                    path = route["path"].replace("*", self.room.id)
                    if route["method"] == "GET" or path.endswith(("code", "playlists")):
                        texts.append(self.ask(key, route["method"], path, b"")[1])
            for kind in sorted(kinds - {"pause", "stopQuiz", "revealAnswer", "setOptions"}):
                intent = {"type": kind, **fields}
                texts.append(self.ask(key, "POST", f"{self.room.path}/intents", intent)[1])
            if key != self.server.token:
                for part in ("clip", "lyrics"):
                    paths = [f"/api/tracks/{each['id']}/{part}" for each in self.tracks]
                    assert {self.ask(key, "GET", path)[0] for path in paths} <= {404, 409}
        for saved in self.server.call("/api/playlists")["playlists"]:
            texts.append(self.server.request(f"/api/playlists/{saved['id']}").body)
            self.server.call(f"/api/playlists/{saved['id']}", method="DELETE")
        return [json.loads(text) for text in texts]


def leaves(value, path=()):
    if isinstance(value, dict):
        return [leaf for name, each in value.items() for leaf in leaves(each, (*path, name))]
    if isinstance(value, list) and path[-1:] != ("packets",):
        return [leaf for each in value for leaf in leaves(each, path)]
    return [(path, value)]


@pytest.mark.parametrize(
    ("guess", "requests"), [("title", True), ("artist", False), ("year", True)]
)
def test_nothing_gives_the_answer_away_before_the_reveal(workspace, music, guess, requests):
    server = Server(workspace, music, "--max-per-address", 100_000)
    server.wait_for_analysis()
    # The admin sees what the first room plays, which may be any of the songs by now.
    first_room = server.first_room()
    server.call(f"{first_room}/intents", {"type": "setOptions", "autoplay": False})
    server.call(f"{first_room}/intents", {"type": "pause"})
    for entry in reversed(server.call(first_room)["queue"]):
        server.call(f"{first_room}/intents", {"type": "remove", "entry": entry["id"]})
    wait_for(lambda: server.call(first_room)["track"] is None, "an empty room")
    room = Room(server, [])
    room.send("setOptions", requests=requests, skipVotes=True, crossfade=2, autoplay=True)
    keys = [room.listen_key, room.dj_key, room.host_key]
    ear = Recorder.joined(room, key=room.host_key, codecs=["pcm"])
    codecs = [["opus"], [], ["opus-low"]]
    clients = [Recorder.joined(room, key=k, codecs=c) for k, c in zip(keys, codecs, strict=True)]
    spy = Spy(room, clients[::2])
    library, revealed = spy.library(), set()
    assert server.call(f"/api/tracks/{spy.tracks[0]['id']}/lyrics")["timed"]
    room.send("setOptions", autoplay=False)
    room.send("startQuiz", questions=2, choices=4, time=120, guess=guess)
    for _ in range(2):
        quiz = hear(ear)
        wait_for_clip(ear, quiz)
        seen = spy.room_answers()
        assert spy.library() == library
        assert clients[0].ask("answer", choice=quiz["right"]) == "applied"
        assert clients[1].ask("answer", choice=(quiz["right"] + 1) % 4) == "applied"
        scores = [own_score(room, client) | {"choice": 0} for client in clients]
        assert len({score["right"] + score["wrong"] for score in scores}) == 1
        assert [score["right"] for score in scores] == [len(revealed), 0, 0]
        for kind in ("pause", "play"):
            room.send(kind)
        resumed = ear.until("state", lambda state: state["quiz"]["countdown"]["left"] < 120)
        newcomer = Recorder.joined(room, codecs=["pcm"], spectator=True)
        for client in [newcomer, ear, *clients]:
            client.collect(0.1)
            seen += client.heard
            client.heard = []
        newcomer.socket.close()
        check_for_leaks(seen, spy.tracks, revealed, quiz)

        wait_for_clip(ear, resumed["quiz"])
        for client in (ear, clients[2]):
            assert client.ask("answer", choice=(quiz["right"] + 1) % 4) == "applied"
        assert room.state()["quiz"]["solution"]["choice"] == quiz["right"]
        revealed.add(quiz["song"])
        room.send("nextQuestion")
    assert room.state()["quiz"]["phase"] == "finished"


def check_for_leaks(seen, tracks, revealed, quiz):
    secrets, lengths, years = [], [], []
    for track in tracks:
        if int(track["title"][-2:]) not in revealed:
            secrets += [track[name] for name in ("id", "title", "album", "path")]
            secrets += [*track["artists"], track["cover"].rpartition("=")[2]]
            secrets.append(f"Words {track['title'][-2:]}")
            lengths.append(track["duration"])
            years += [track["year"], str(track["year"])]
    assert not revealed & {int(label[-2:]) for label in quiz["choices"]}
    for path, value in leaves(seen):
        if isinstance(value, str) and path[-2:] != ("quiz", "choices"):
            assert not any(secret in value for secret in secrets), (path, value)
        assert value not in lengths, path
        assert value not in years or path[-2:] == ("quiz", "choices"), path
    audio = [each for each in seen if each.get("type") == "audio"]
    states = [each for each in seen if each.get("quiz") and "timeline" in each]
    starts = {state["splice"]["epoch"]: state["splice"]["start"] for state in states}
    assert len(audio) > 20 and len(states) > 10
    # A position is only the time since the sound began. These songs have gone round by then.
    assert max(each["position"] for each in audio) > 4
    for each in audio:
        since = each["due"] - starts[each["epoch"]]
        assert each["entry"] == 0 and each["position"] == pytest.approx(since, abs=1e-4)
    for state in states:
        assert [state[name] for name in ("track", "entry", "duration", "queueLength")] == [
            *[None] * 3,
            0,
        ]
        assert {each["position"] for each in state["timeline"]} == {0}
        assert all(first["rate"] != second["rate"] for first, second in pairwise(state["timeline"]))


def test_rooms_play_their_own_categories_at_once(server):
    playlist = server.call(
        "/api/playlists", b"".join(b"even/path-0%d/song.flac\n" % n for n in (0, 2, 4, 4))
    )
    categories = [{"genre": "ODD"}, {"folder": "even"}, {"playlist": playlist["id"]}]
    rooms = [Room(server, []) for _ in categories]
    ears = [player(room) for room in rooms]
    for room, category in zip(rooms, categories, strict=True):
        room.send("startQuiz", **category)
    allowed = [({1, 3, 5, 7}, 2), ({0, 2, 4, 6}, 2), ({0, 2, 4}, 1)]
    for ear, (numbers, count) in zip(ears, allowed, strict=True):
        quiz = hear(ear)
        assert {int(label[-2:]) for label in quiz["choices"]} <= numbers and quiz["count"] == count


def test_a_start_that_cannot_be_says_why(server, room):
    path = f"{room.path}/intents"
    small = server.request(path, {"type": "startQuiz", "folder": "odd", "choices": 5})
    assert small.status == 409
    assert re.search(rb"at least 5 tracks .* has 4\. A full game needs 14", small.body)
    for fields, refusal in [
        ({"genre": "none"}, (409, "too_few_tracks")),
        ({"playlist": "none"}, (404, "unknown_playlist")),
        ({"genre": "odd", "folder": "odd"}, (400, "invalid_field")),
    ]:
        assert server.refusal(path, {"type": "startQuiz", **fields}) == refusal
    assert Client.joined(room, key=room.host_key).ask("startQuiz", genre="x") == "too_few_tracks"
    assert room.state()["quiz"] is None and room.state()["queueLength"] == 8


def test_an_open_room_plays_its_uploads_from_their_lively_parts(workspace, music):
    server = Server(workspace, music, "--open-rooms")
    room = Room(server, listing=server.call("/api/rooms", {}, key=None))
    for n in range(3):
        part = tone(workspace.folder() / "a.wav", seconds=8, hertz=100 * (n + 3))
        padded = part.with_name("b.flac")
        ffmpeg("-i", part, "-af", "adelay=delays=25s:all=1,apad=pad_dur=4", padded)
        server.call(f"{room.path}/uploads?name=Own%20{n:02}.flac&queue=0", padded.read_bytes())
    intent = {"type": "startQuiz", "genre": "odd"}
    assert server.refusal(f"{room.path}/intents", intent) == (403, "forbidden")
    ear = player(room)
    room.send("startQuiz")
    quiz = until_phase(ear, "asking")["quiz"]
    assert sorted(quiz["choices"]) == ["Own 00", "Own 01", "Own 02"]
    assert np.abs(pcm(room, 1, ear)).reshape(20, -1).max(axis=1).min() > 0.05


def test_a_player_gets_no_preview_by_leaving(server, room):
    ada, away = (Client.joined(room, key=room.host_key) for _ in "12")
    away.socket.close()
    wait_for(lambda: room.state()["memberCount"] == 1, "one to leave")
    room.send("startQuiz")
    until_phase(ada, "asking")
    ada.socket.close()
    wait_for(lambda: room.state()["memberCount"] == 0, "the other to leave")
    clip = f"/api/tracks/{server.tracks()[0]['id']}/clip?length=1"
    assert [server.request(clip, key=each.token).status for each in (ada, away)] == [409, 200]
