"""DJ software and pipes, with the programs that people really use."""

import base64
import json
import random
import socket
import subprocess
import time

import pytest

from rig.client import Client
from rig.live import (
    ENCODERS,
    play_with_mpd,
    send_tone,
    source_address,
    start_ezstream,
    wait_for_pitch,
    wait_for_queue,
    wait_for_state,
    wait_for_title,
    wait_until_live,
)
from rig.music import ffmpeg, picture, pixels, tone
from rig.server import Room, Server, free_port, make_certificate
from rig.workspace import Workspace, wait_for


@pytest.fixture(scope="module")
def server(music):
    with Workspace() as workspace:
        pipes, port = workspace.folder(), free_port()
        inputs = [f"--input={name}={pipes / name}" for name in ("MPD", "AirPlay")]
        server = Server(workspace, music, "--source-port", port, *inputs)
        server.pipes, server.source_port = pipes, port
        yield server
        assert server.process.poll() is None, server.output()


def open_source(workspace, room, key, kind="audio/mpeg"):
    """Returns the connection and the server's answer."""
    connection = workspace.enter_context(socket.create_connection(("127.0.0.1", room.server.port)))
    connection.settimeout(20)
    login = base64.b64encode(f"source:{key}".encode()).decode()
    head = f"SOURCE /live/{room.id} HTTP/1.0\r\nAuthorization: Basic {login}\r\n"
    connection.sendall(f"{head}Content-Type: {kind}\r\n\r\n".encode())
    return connection, connection.recv(4096).decode()


def test_ffmpeg_takes_rooms_over_in_every_format_and_hands_them_back(workspace, server):
    ways = [
        ([], None),
        (["-legacy_icecast", 1], None),
        ([], server.source_port),
        (["-legacy_icecast", 1], server.source_port),
        ([], None),
    ]
    rooms = [Room(server) for _ in ENCODERS]
    sources = []
    for room, codec, (options, port) in zip(rooms, ENCODERS, ways, strict=True):
        room.send("seek", position=7)
        address = source_address(room, port=port)
        sources.append(send_tone(workspace, address, "-ice_name", codec, *options, codec=codec))
    for room, codec in zip(rooms, ENCODERS, strict=True):
        state = wait_until_live(room)
        assert (state["track"]["title"], state["track"]["live"]) == (codec, "source")
        assert state["playing"] and state["queueLength"] == 3
        wait_for_pitch(room, 440)
    for source in sources:
        source.terminate()
    for room in rooms:
        state = wait_for_queue(room)
        assert (state["entry"], state["position"], state["playing"]) == (1, 7, False)


def test_ezstream_brings_its_titles_in_mp3_and_in_a_chain_of_ogg(workspace, server):
    folder, rooms = workspace.folder(), [Room(server), Room(server)]
    for room, kind, tls in zip(rooms, ("mp3", "ogg"), ("May", "None"), strict=True):
        songs = [
            tone(folder / f"{name}.{kind}", seconds=3, hertz=hertz, artist="Zoë", title=name)
            for name, hertz in (("Ebb", 440), ("Flow", 880))
        ]
        room.send("play")
        start_ezstream(room, songs, kind, tls)
    for room in rooms:
        state = wait_for_queue(wait_for_history(room, 3))
        assert state["playing"] and state["entry"] == 1
        played = [each["track"] for each in room.get("history")["entries"]]
        assert {"Zoë - Ebb", "Zoë - Flow"} <= {each["title"] for each in played if each["live"]}


def wait_for_history(room, count):
    wait_for(lambda: room.get("history")["total"] >= count, "the titles")
    return room


def test_wrong_keys_and_a_second_source_are_told_why(workspace, room):
    listener = send_tone(workspace, source_address(room, room.listen_key))
    assert b"403" in listener.communicate(timeout=30)[1] and not room.state()["live"]
    assert open_source(workspace, room, "wrong")[1].startswith("HTTP/1.0 401")
    assert "text/html" in open_source(workspace, room, room.dj_key, "text/html")[1]
    assert open_source(workspace, room, room.dj_key)[1].startswith("HTTP/1.0 200")
    assert open_source(workspace, room, room.host_key)[1].startswith(
        "HTTP/1.0 403 Mountpoint in use"
    )


def test_noise_is_refused_by_name_and_leaves_the_queue(workspace, room):
    client = Client.joined(room)
    connection, _ = open_source(workspace, room, room.dj_key)
    connection.sendall(random.Random(1).randbytes(100_000))
    assert "not MP3, AAC, Ogg or FLAC" in client.until("notice")["message"]
    assert (room.state()["live"], room.state()["queueLength"]) == (None, 3)


def test_a_source_that_stalls_hands_the_room_back(workspace, room):
    client = Client.joined(room)
    connection, _ = open_source(workspace, room, room.dj_key)
    connection.sendall(tone(workspace.folder() / "a.mp3", seconds=5).read_bytes())
    wait_until_live(room)
    client.socket.settimeout(30)
    assert "no sound for 10 seconds" in client.until("notice", seconds=30)["message"]
    assert wait_for_queue(room)["queueLength"] == 3


def test_a_source_that_floods_is_read_no_faster_than_it_plays(workspace, room):
    second = ffmpeg(
        "-f", "lavfi", "-i", "sine=d=1", "-write_xing", 0, "-id3v2_version", 0, "-f", "mp3", "-"
    )
    connection, _ = open_source(workspace, room, room.dj_key)
    started = time.monotonic()
    connection.settimeout(1)
    with pytest.raises(TimeoutError):
        connection.sendall(second * 10_000)
    assert wait_until_live(room)["live"]["to"] < time.monotonic() - started + 7


@pytest.mark.parametrize("measure", ["removeMember", "replace the key", "endLive"])
def test_a_source_ends_with_its_right_to_the_room(workspace, room, measure):
    dj = Client.joined(room, key=room.dj_key, name="Ada")
    password = room.get("live", key=dj.token)["password"]
    assert room.server.refusal(room.path, key=password) == (401, "unauthorized")
    source = send_tone(workspace, source_address(room, password))
    assert wait_until_live(room)["addedBy"]["name"] == "Ada"
    if measure == "replace the key":
        room.server.call(f"{room.path}/links", {"role": "dj"})
    else:
        room.send(measure, member=dj.id)
    assert wait_for_queue(room)["queueLength"] == 3
    assert source.wait(20) != 0


def test_a_source_can_come_over_tls_in_chunks(workspace, music):
    chain, key = make_certificate(workspace.folder())
    server = Server(workspace, music, "--tls-cert", chain, "--tls-key", key, certificate=chain)
    room = Room(server)
    song = tone(workspace.folder() / "a.mp3", seconds=20, hertz=440)
    command = [
        "curl",
        "--noproxy",
        "*",
        "--cacert",
        chain,
        "-u",
        f"source:{room.dj_key}",
        "-T",
        "-",
    ]
    with song.open("rb") as file:
        workspace.spawn([*command, f"https://127.0.0.1:{server.port}/live/{room.id}"], stdin=file)
    wait_for_pitch(room, 440)


def test_mpd_plays_through_a_pipe(workspace, server, room):
    room.send("playInput", input="MPD")
    play_with_mpd(
        workspace, tone(workspace.folder() / "a.flac", seconds=30, hertz=660), server.pipes / "MPD"
    )
    assert wait_until_live(room)["track"]["live"] == "input"
    wait_for_pitch(room, 660)
    (server.pipes / "MPD.metadata").write_text("Ada Fen - Tides\n")
    track = wait_for_title(room, "Tides")["track"]
    assert track["artists"] == ["Ada Fen"]
    assert max(server.call(f"/{track['waveform']}")["peaks"]) == pytest.approx(128, abs=3)
    assert len(server.request(f"/api/tracks/{track['id']}/clip?from=0&length=0.3").body) > 4000
    room.send("playInput", input=None)
    assert wait_for_queue(room)["entry"] == 1


def test_writers_come_and_go_and_shairport_items_give_a_title_and_a_cover(workspace, server, room):
    def item(code, data=b""):
        content = base64.encodebytes(data).decode()
        head = f"<item><type>636f7265</type><code>{code.hex()}</code>"
        return f'{head}\n<data encoding="base64">\n{content}</data></item>\n'

    room.send("playInput", input="AirPlay")
    cover = picture(workspace.folder() / "a.jpg", "red").read_bytes()
    items = [(b"mdst",), (b"asar", "Zoë".encode()), (b"minm", b"Ebb"), (b"mden",), (b"PICT", cover)]
    (server.pipes / "AirPlay.metadata").write_text("".join(item(*each) for each in items))
    for hertz in (440, 880):
        command = ["ffmpeg", "-y", "-f", "lavfi", "-i", f"sine={hertz}", "-ac", 2, "-f", "s16le"]
        writer = workspace.spawn([*command, server.pipes / "AirPlay"], stdin=subprocess.DEVNULL)
        wait_for_pitch(room, hertz)
        workspace.kill(writer)
    track = wait_for_state(room, lambda state: state["track"]["cover"], "the cover")["track"]
    assert (track["artists"], track["title"]) == (["Zoë"], "Ebb")
    assert pixels(server.request(f"/{track['cover']}", key=None).body)[2][0] > 240


def test_an_announcement_that_cannot_be_played_says_why(workspace, room):
    def problem(body):
        response = room.server.request(f"{room.path}/announcements", body)
        return response.status, json.loads(response.body)["error"]["message"]

    # Bodies that are cut short must give their places back.
    for _ in range(6):
        with socket.create_connection(("127.0.0.1", room.server.port)) as connection:
            head = f"POST {room.path}/announcements HTTP/1.1\r\nHost: a\r\nContent-Length: 99\r\n"
            connection.sendall(f"{head}Authorization: Bearer {room.dj_key}\r\n\r\nab".encode())
    wait_for(lambda: problem(b"Dinner is ready")[0] == 415, "the refusal")
    assert problem(b"")[0] == 415
    long = tone(workspace.folder() / "long.wav", "-ar", 8000, seconds=62).read_bytes()
    assert problem(long) == (
        415,
        "The announcement cannot be played: it is longer than 60 seconds.",
    )
    short = tone(workspace.folder() / "short.m4a", seconds=20).read_bytes()
    assert room.server.call(f"{room.path}/announcements", short)["duration"] == pytest.approx(
        20, abs=0.1
    )
    assert problem(short)[0] == 409
