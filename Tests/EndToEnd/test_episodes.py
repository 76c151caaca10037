"""Playing episodes while they download, judged by the samples that a listener is sent."""

from functools import cache

import numpy as np
import pytest

from rig.client import Client
from rig.feeds import feed, item, subscribe
from rig.music import ffmpeg, pcm, tone
from rig.probe import RATE, Locator, noise, stereo_pcm
from rig.server import Room, Server
from rig.workspace import Workspace, wait_for

SECONDS = 60
# In seconds. Analysis gives way to all other work, the other tests' included.
ANALYSIS_PATIENCE = 60
ENCODINGS = {
    "mp3": ["-c:a", "libmp3lame", "-q:a", 4],
    "m4a": ["-c:a", "aac", "-movflags", "+faststart"],
    "opus": ["-c:a", "libopus"],
    "late-index.m4a": ["-c:a", "aac"],
}


@cache
def encoded(name, seed=1):
    with Workspace() as workspace:
        path = workspace.path / f"probe.{name}"
        ffmpeg(
            "-f",
            "s16le",
            "-ar",
            RATE,
            "-ac",
            2,
            "-i",
            "-",
            *ENCODINGS[name],
            path,
            data=stereo_pcm(noise(SECONDS, seed)),
        )
        return path.read_bytes()


@pytest.fixture(scope="module")
def mp3():
    return encoded("mp3")


@pytest.fixture(scope="module")
def locator():
    return Locator(noise(SECONDS, 1))


@pytest.fixture
def server(workspace, music):
    server = Server(workspace, music, "--allow-private-feeds", "--cache-mib", 2)
    yield server
    assert server.process.poll() is None, server.output()


@pytest.fixture
def room(server):
    return Room(server, [])


def episode(server, host, body, name="e", duration=None, **options):
    audio = host.serve(f"/{name}", body, **options)
    path, [found] = subscribe(
        server, host.serve(f"/{name}.xml", feed(item(name, audio, duration=duration)))
    )
    return found | {"feed": path, "resource": host.resources[f"/{name}"]}


def assert_exact(locator, message):
    samples = np.frombuffer(b"".join(message["packets"]), "<i2")[::2] / 32768
    found = locator.positions(samples)
    expected = message["position"] + 0.05 * np.arange(len(found))
    assert found == pytest.approx(expected, abs=1.5 / RATE)


@pytest.mark.parametrize("name", ["mp3", "m4a", "opus"])
def test_it_plays_what_has_come_and_a_seek_beyond_that_waits(server, host, room, locator, name):
    body = encoded(name)
    found = episode(server, host, body, duration=40, held_at=len(body) // 3)
    client = Client(room, {"codecs": ["pcm"]})
    room.send("playEpisode", episode=found["id"])
    assert_exact(locator, client.until("audio"))
    assert (room.state()["duration"], room.state()["track"]["analysed"]) == (40, False)

    room.send("seek", position=50)
    state = client.until("state", lambda state: state["timeline"][-1]["rate"] == 0)
    assert (state["waiting"], state["playing"], state["position"]) == (True, True, 50)
    assert state["download"] == {"bytes": len(body) // 3, "total": len(body)}
    found["resource"].held_at = len(body) * 2 // 3
    client.until(
        "state", lambda state: state["download"]["bytes"] == len(body) * 2 // 3 and state["waiting"]
    )
    found["resource"].held_at = len(body)
    first = client.until("audio")
    assert first["position"] == 50 and len(host.asked("/e")) == 1
    assert_exact(locator, first)
    state = client.until("state", lambda state: state["track"]["analysed"], ANALYSIS_PATIENCE)
    assert state["duration"] == pytest.approx(SECONDS, abs=0.05)


@pytest.mark.recording
def test_a_download_that_falls_behind_loses_no_sample(server, host, room, mp3, locator):
    found = episode(server, host, mp3, held_at=len(mp3) * 2 // SECONDS)
    client = Client(room, {"codecs": ["pcm"]})
    room.send("playEpisode", episode=found["id"])
    end = 0
    while (message := client.receive())["type"] != "state" or not (end and message["waiting"]):
        if message["type"] == "audio":
            end = message["position"] + 0.02 * message["count"]
    assert message["position"] == pytest.approx(end) and message["duration"] is None
    for part in (8, 10, 13):
        found["resource"].held_at = len(mp3) * part // SECONDS
        while end < part - 2:
            message = client.until("audio")
            assert message["position"] == pytest.approx(end)
            assert_exact(locator, message)
            end += 0.02 * message["count"]


def test_an_m4a_with_its_index_at_the_end_plays(server, host, room, locator):
    found = episode(server, host, encoded("late-index.m4a"), bytes_per_second=1e6)
    client = Client(room, {"codecs": ["pcm"]})
    room.send("playEpisode", episode=found["id"], position=20)
    assert (first := client.until("audio"))["position"] == 20
    assert_exact(locator, first)


@pytest.mark.parametrize("takes_ranges", [True, False])
def test_a_broken_download_resumes_and_a_changed_file_starts_afresh(
    server, host, room, mp3, takes_ranges
):
    def cached():
        return [path.read_bytes() for path in (server.data / "cache/episodes").iterdir()]

    found = episode(
        server, host, mp3, takes_ranges=takes_ranges, drops_at=[100_000, 200_000], held_at=300_000
    )
    room.send("playEpisode", episode=found["id"])
    wait_for(lambda: cached() == [mp3[:300_000]], "two resumptions")
    server.kill()
    other = encoded("mp3", seed=2)[: len(mp3)].ljust(len(mp3), b"\0")
    host.serve("/e", other, takes_ranges=takes_ranges)
    server.start()
    wait_for(lambda: cached() == [other], "the new file alone")
    client = Client(room, {"codecs": ["pcm"]})
    room.send("seek", position=40)
    assert_exact(
        Locator(noise(SECONDS, 2)), client.until("audio", lambda audio: audio["position"] >= 40)
    )


def test_an_episode_that_cannot_be_had_is_skipped_with_the_cause(server, host, room):
    client = Client(room)
    for name, options, cause in [("gone", {"status": 404}, "404"), ("page", {}, "not audio")]:
        room.send(
            "playEpisode",
            episode=episode(server, host, "<html>Hello</html>", name, **options)["id"],
        )
        assert (
            cause
            in client.until("notice", lambda notice, name=name: name in notice["message"])[
                "message"
            ]
        )
        wait_for(lambda: not room.state()["playing"], "the room to rest")
    wait_for(lambda: len(list((server.data / "cache/episodes").iterdir())) <= 1, "the page to go")


def test_a_room_keeps_its_own_resume_points_and_played_marks(server, host, room, mp3):
    items = [
        item("Old", host.serve("/old", mp3), 1),
        item("Text", day=2),
        item("New", host.serve("/new", mp3), 3),
    ]
    path, [new, text, old] = subscribe(server, host.serve("/feed", feed(*items)))
    intents = f"{room.path}/intents"

    def marks(of):
        return [
            (round(each["position"]), each["played"])
            for each in server.call(f"{path}?room={of.id}")["episodes"]
        ]

    assert server.refusal(intents, {"type": "newerEpisode"}) == (409, "not_an_episode")
    assert server.refusal(intents, {"type": "playEpisode", "episode": text["id"]}) == (
        409,
        "no_audio",
    )
    room.send("playEpisode", episode=old["id"], position=20)
    assert server.refusal(intents, {"type": "olderEpisode"}) == (409, "no_older_episode")
    room.send("newerEpisode")
    assert server.refusal(intents, {"type": "newerEpisode"}) == (409, "no_newer_episode")
    room.send("seek", position=59)
    wait_for(lambda: not room.state()["playing"], "the end")
    room.send("markPlayed", episode=text["id"])
    server.restart()
    assert marks(room) == [(0, True), (0, True), (20, False)] and set(marks(Room(server))) == {
        (0, False)
    }
    room.send("enqueue", tracks=[old["id"]])
    room.send("next")
    assert room.settled_state()["position"] == pytest.approx(20, abs=0.5)
    server.call(path, method="DELETE")
    assert room.state()["queue"] == [] and new["podcast"] in path
    wait_for(lambda: not list((server.data / "cache/episodes").iterdir()), "the files to go")


@pytest.mark.parametrize("speed", [0.5, 1.5, 2])
def test_speed_keeps_the_pitch_and_is_for_episodes_alone(workspace, server, host, room, speed):
    body = tone(workspace.folder() / "tone.mp3", seconds=2 * speed, hertz=440).read_bytes()
    room.send("setOptions", speed=speed)
    room.send("enqueue", tracks=[episode(server, host, body)["id"], server.tracks()[0]["id"]])
    client = Client(room, {"codecs": ["pcm"]})
    room.send("play")
    samples = pcm(room, 1.5, client)[RATE // 2 :]
    assert np.abs(np.fft.rfft(samples)).argmax() == 440
    spoken, music = wait_for(
        lambda: (found := room.state()["timeline"])[-1]["entry"] == 2 and found, "the join"
    )[-2:]
    assert (spoken["rate"], music["rate"]) == (speed, 1) and music["start"] - spoken[
        "start"
    ] == pytest.approx(2, abs=0.001)
