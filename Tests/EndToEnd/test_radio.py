"""Stations on a real icecast2, and as playlists and HLS on a mock."""

import json
import time

import pytest

from rig.client import Client
from rig.live import Icecast, wait_for_pitch, wait_for_state, wait_for_title, wait_until_live
from rig.music import ffmpeg, tone
from rig.server import Room, Server
from rig.workspace import Workspace


@pytest.fixture(scope="module")
def server(music):
    with Workspace() as workspace:
        yield Server(workspace, music, "--allow-private-feeds")


def play(server, address):
    station = server.call("/api/stations", {"url": address})
    room = Room(server, [station])
    room.send("play")
    return room, station


def test_a_station_on_icecast_plays_pauses_and_survives_a_restart(workspace, server, host):
    icecast = Icecast(workspace)
    icecast.start(440)
    room, station = play(server, host.serve("/a.pls", f"[playlist]\nFile1={icecast.url}\n"))
    assert station["title"] == "Night Radio"
    wait_for_pitch(room, 440)
    icecast.set_title("Ada+Fen+-+It's+Late")
    assert wait_for_title(room, "It's Late")["track"]["artists"] == ["Ada Fen"]

    room.send("pause")
    paused = room.settled_state()["position"]
    workspace.kill(icecast.process)
    icecast.start(880)
    wait_for_state(room, lambda state: state["live"]["to"] > paused + 3, "more sound")
    client = Client.joined(room, codecs=["pcm"])
    room.send("play")
    assert client.until("audio")["position"] == pytest.approx(paused, abs=0.5)
    wait_for_pitch(room, 880)
    server.call(f"/api/stations/{station['id']}", method="DELETE")
    assert room.state()["queueLength"] == 0


@pytest.mark.parametrize("kind", ["mpegts", "fmp4"])
def test_hls_plays_through_a_choice_of_variants(workspace, server, host, kind):
    folder = workspace.folder()
    options = ["-c:a", "aac", "-hls_time", 1, "-hls_list_size", 0, "-hls_segment_type", kind]
    tone(folder / "low.m3u8", *options, "-hls_flags", "omit_endlist", seconds=9, hertz=660)
    for file in folder.iterdir():
        host.serve(f"/hls/{file.name}", file.read_bytes())
    choice = "#EXTM3U\n#EXT-X-STREAM-INF:BANDWIDTH=64000\nhls/low.m3u8\n"
    room, _ = play(server, host.serve("/all.m3u8", choice))
    wait_for_pitch(room, 660)
    assert wait_until_live(room)["track"]["live"] == "station"


def test_a_station_that_has_gone_empty_is_skipped_even_on_repeat(workspace, server, host):
    host.serve("/a.mp3", tone(workspace.folder() / "a.mp3").read_bytes())
    # As Notepad saves it.
    playlist = "#EXTM3U\r\n#EXT-X-TARGETDURATION:1\r\n#EXTINF:1,\r\na.mp3\r\n".encode("utf-16")
    room = Room(server, [server.call("/api/stations", {"url": host.serve("/a.m3u8", playlist)})])
    host.serve("/a.m3u8", "#EXTM3U\n#EXT-X-ENDLIST\n")
    client = Client.joined(room)
    room.send("setRepeat", mode="one")
    room.send("play")
    assert "stopped sending" in client.until("notice")["message"]
    wait_for_state(room, lambda state: not state["playing"], "the room to stop")


def test_a_stream_that_starts_in_mid_frame_is_not_taken_for_text(server, host):
    sound = ffmpeg("-f", "lavfi", "-i", "anoisesrc=d=15:seed=1", "-b:a", "128k", "-f", "mp3", "-")
    for start in range(1000, 160_000, 4099):
        address = host.serve(f"/{start}", sound[start : start + 60_000])
        assert server.call("/api/stations", {"url": address})["live"] == "station"


def test_what_is_no_station_is_refused_by_name(server, host):
    def problem(address):
        error = json.loads(server.request("/api/stations", {"url": address}).body)["error"]
        return f"{error['code']}: {error['message']}"

    page = host.serve("/", "<!DOCTYPE html><html><body>Listen live")
    assert "web page" in problem(page)
    assert "web page" in problem(page.removeprefix("http://"))
    assert "not_audio" in problem(host.serve("/noise", bytes(range(256)) * 400))
    assert "cannot_connect" in problem(f"{host.origin}/gone")
    assert "lead to no sound" in problem(host.serve("/loop.m3u", f"{host.origin}/loop.m3u\n"))


def test_a_private_address_is_refused_by_default(workspace, music, host):
    server = Server(workspace, music)
    assert server.refusal("/api/stations", {"url": host.serve("/a")}) == (403, "forbidden_address")
    assert not host.requests


def test_a_station_is_kept_and_its_login_stays_secret(workspace, music, host):
    server = Server(workspace, music, "--allow-private-feeds")
    address = host.serve(
        "/a?token=hunter2hunter2", tone(workspace.folder() / "a.mp3", seconds=30).read_bytes()
    )
    room, station = play(server, address.replace("//", "//ada:opensesame@"))
    wait_until_live(room)
    time.sleep(0.3)
    server.restart()
    wait_for_pitch(room, 997)
    [listed] = server.call("/api/stations")["stations"]
    assert (listed["id"], listed["url"]) == (station["id"], address)
    shown = json.dumps([server.call("/api/stations", key=room.host_key), room.state()])
    assert not any(secret in shown + server.output() for secret in ("hunter2", "opensesame"))
