"""Sendspin's reference client as a speaker, a display and a remote."""

import base64
import json
import time
import wave

import numpy as np
import pytest
import websocket

from rig.browser import LAN_HOST, Chromium
from rig.command import output
from rig.music import picture, pixels
from rig.probe import RATE, noise
from rig.sendspin import FLAC, OPUS, PCM, SUITES, Device, address_of, decode
from rig.server import Room, Server
from rig.workspace import Workspace, wait_for

SECONDS = 60
# The two channels differ, so that a swap would show.
SOURCE = (np.stack([noise(SECONDS, 1), noise(SECONDS, 2)], axis=1) * 32767).astype("<i2")


@pytest.fixture(scope="module")
def music():
    with Workspace() as workspace:
        folder = workspace.folder()
        for name in ("First", "Second"):
            with wave.open(str(folder / f"{name}.wav"), "wb") as file:
                file.setparams((2, 2, RATE, 0, "NONE", ""))
                file.writeframes(SOURCE.tobytes())
        picture(folder / "cover.jpg", "red", "600x300")
        yield folder


@pytest.fixture(scope="module")
def server(music):
    with Workspace() as workspace:
        server = Server(workspace, music, "--sendspin-port", 0)
        server.wait_for_analysis()
        yield server


@pytest.fixture
def room(server):
    room = Room(server)
    room.send("setOptions", levelling=False)
    room.send("play")
    yield room
    server.request(room.path, method="DELETE")


def frame_at(room, microseconds):
    """The frame of the source that the room's timeline has at an instant."""
    segment = room.settled_state()["timeline"][-1]
    return RATE * (segment["position"] + microseconds / 1e6 - segment["start"])


def heard(device, room):
    """Half a second of audio, and the source's frame that should start it."""
    room.settled_state()
    # The first chunks may be silent, and a decoder takes some to settle.
    chunks = device.run_of_chunks(25, skip=25)
    frames = decode(chunks)
    return frames[len(frames) // 2 :], round(frame_at(room, chunks[25]["at"]))


def lag_and_likeness(samples, rate, first, channel):
    """How many ms the samples lie from the source at `first`, and how well they match it there."""
    times = np.arange(len(samples)) * RATE / rate
    wanted = channel(SOURCE[first - 100 : first + RATE].astype(float))
    shifted = [np.interp(times + start, np.arange(len(wanted)), wanted) for start in range(200)]
    scores = [np.corrcoef(samples, each)[0, 1] for each in shifted]
    return abs(np.argmax(scores) - 100) / 48, max(scores)


@pytest.mark.parametrize("suite", SUITES)
@pytest.mark.parametrize("format", [PCM, FLAC, OPUS], ids=lambda each: each[0])
def test_audio_lies_on_the_rooms_timeline_before_and_after_a_seek(workspace, room, suite, format):
    device = Device(workspace, suite=suite, formats=[format]).join(room)
    for _ in range(2):
        frames, first = heard(device, room)
        if format == OPUS:
            lag, likeness = lag_and_likeness(frames[:, 1], RATE, first, lambda each: each[:, 1])
            assert lag <= 0.1 and likeness > 0.97
        else:
            assert np.array_equal(frames, SOURCE[first : first + len(frames)])
        clears = len(device.all("clear"))
        room.send("seek", position=30.0 + clears)
        wait_for(lambda clears=clears: len(device.all("clear")) > clears, "the clear")


def test_a_device_gets_the_format_that_it_asks_for_within_its_buffer(workspace, room):
    formats = [["flac", 44_100, 2, 24], ["pcm", 16_000, 1, 16], ["pcm", 96_000, 2, 24]]
    formats += [["opus", 24_000, 1, 16], ["flac", 22_050, 1, 16]]
    device = Device(workspace, formats=[["flac", 11_025, 2, 16], *formats], capacity=120_000)
    device.join(room)
    for format in formats:
        if format != formats[0]:
            device.order("prefer", format=format)
        device.until("audio", format=format)
        frames, first = heard(device, room)
        mix = (lambda each: each[:, 0]) if format[2] == 2 else (lambda each: each.mean(axis=1))
        lag, likeness = lag_and_likeness(frames[:, 0], format[1], first, mix)
        assert lag <= 0.1 and likeness > 0.97, format
        level = frames[:, 0].std() / 2 ** (format[3] - 16) / mix(SOURCE).std()
        assert level == pytest.approx(1, abs=0.1)
        chunks = device.run_of_chunks(50)
        for count, chunk in enumerate(chunks, 1):
            sent = chunk["at"] - chunk["ahead"]
            unplayed = [each for each in chunks[:count] if each["at"] + 20_000 > sent]
            assert sum(13 + len(base64.b64decode(each["data"])) for each in unplayed) <= 120_000


def test_a_device_has_no_role_until_it_is_assigned_and_none_after(workspace, server, room):
    device = Device(workspace)
    device.connect(server)
    time.sleep(1)
    assert {each["kind"] for each in device.events} == {"connected", "group"}
    assert device.until("group")["group_name"] == device.name
    assert (device.listing()["kind"], device.listing()["room"]) == ("sendspin", None)
    room.send("claimSpeakers")
    device.until("audio")
    device.until("group", group_name="Test room", playback_state="playing")
    server.call(f"/api/speakers/{device.id}", {"room": None})
    device.until("group", playback_state="stopped")
    assert any("player" in each["roles"] for each in device.all("end"))
    assert device.until("metadata") == device.until("controller") | {"kind": "metadata"}
    assert room.state()["members"] == []


def test_the_display_and_the_buttons_work_also_in_a_group(workspace, server, room):
    pictures = [{"source": "album", "format": "jpeg", "width": 64, "height": 64}]
    pictures += [{"source": "album", "format": "png", "width": 801, "height": 200}]
    follower = Room(server, [])
    follower.send("group", **{"with": room.id})
    device = Device(workspace, pictures=pictures).join(follower)
    assert device.until("metadata", title="First")["progress"]["track_duration"] == 1000 * SECONDS
    for channel, (width, height) in enumerate([(64, 64), (801, 200)]):
        shown = wait_for(lambda name=f"picture {channel}": device.until(name)["data"], "the cover")
        *size, colour = pixels(base64.b64decode(shown))
        # The cover fills half of each, and the rest is black.
        assert size == [width, height] and colour == pytest.approx([127, 0, 0], abs=8)
    device.order("next")
    device.until("metadata", title="Second")
    device.order("seek", position_ms=40_000)
    wait_for(lambda: device.until("metadata")["progress"]["track_progress"] >= 40_000, "the seek")
    frames, first = heard(device, room)
    assert np.array_equal(frames, SOURCE[first : first + len(frames)])
    device.order("pause")
    device.until("end", roles=["player"])
    assert device.until("metadata")["progress"]["playback_speed"] == 0
    assert not room.state()["playing"] and room.state()["action"]["by"]["name"] == device.name
    device.order("repeat_all")
    device.order("volume", volume=40)
    device.until("controller", repeat="all", volume=40)
    assert [each.state()["options"]["volume"] for each in (follower, room)] == [0.4, 1]
    device.events.clear()
    device.order("play")
    device.until("audio")
    # The reference client asks for 250 ms before a stream's first audio.
    assert device.all("audio")[0]["ahead"] > 150_000


def test_volume_mute_delay_and_channel(workspace, room):
    device = Device(workspace, volume=30, delay=400).join(room)

    def own_volume(wanted):
        wait_for(lambda: device.listing()["volume"] == pytest.approx(wanted), f"volume {wanted}")

    # A new speaker is not turned up, and is sent audio in time for its own delay.
    own_volume(0.3)
    assert device.run_of_chunks(1)[0]["ahead"] > 400_000 and not device.all("volume")
    room.send("setOptions", volume=0.5)
    device.until("volume", volume=15)
    room.send("configure", member=device.id, volume=0)
    device.until("volume", volume=15, muted=True)
    device.order("set", muted=False)
    own_volume(0.3)
    device.order("set", volume=90)
    device.until("volume", volume=50, muted=False)
    own_volume(1)
    device.order("disconnect")
    device.until("disconnected")
    room.send("setOptions", volume=0.8)
    device.connect(room.server)
    device.until("volume", volume=80)
    device.until("audio")
    room.send("configure", member=device.id, delay=0.0125, channel="right")
    device.until("clear")
    frames, first = heard(device, room)
    assert np.array_equal(frames, SOURCE[first + 600 :, [1, 1]][: len(frames)])


def test_a_device_with_no_volume_of_its_own_gets_quieter_audio(workspace, room):
    room.send("setOptions", volume=0.25)
    frames, _ = heard(Device(workspace, commands=[]).join(room), room)
    assert frames.std() / SOURCE.std() == pytest.approx(0.125, rel=0.1)


def test_a_device_that_turns_to_another_source_sits_out_until_it_asks(workspace, room):
    device = Device(workspace).join(room)
    device.until("audio")
    device.order("set", available=False)
    device.until("group", playback_state="stopped")
    device.order("set", available=True)
    device.events.clear()
    time.sleep(0.5)
    assert not device.all("audio")
    device.order("switch")
    device.until("audio")


def test_the_admin_pairs_and_assigns_a_speaker_on_the_home_page(workspace, server, room):
    # Other tests leave rooms with the usual name on this server.
    room.send("setOptions", name="Patio")
    device = Device(workspace, unpaired=False)
    device.connect(server)
    phone = Chromium(workspace)
    phone.resize(390, 780)
    phone.navigate(f"http://{LAN_HOST}:{server.port}/admin#{server.token}")
    phone.click("#waiting-speakers [aria-label='Enter its token']")
    phone.type("dialog[open] input", "hello")
    phone.press("Enter")
    phone.shows("dialog[open] [role=alert]", "token")
    phone.type("dialog[open] input", device.token)
    phone.press("Enter")
    phone.wait_for("!document.querySelector('dialog[open]')")
    phone.click(f"#waiting-speakers [aria-label='Room of {device.listing()['name']}']")
    phone.pick("Patio")
    device.until("audio")


def test_a_pairing_and_the_servers_key_outlast_a_restore(workspace, music):
    server = Server(workspace, music, "--sendspin-port", 0)
    room = Room(server)
    room.send("play")
    device = Device(workspace, unpaired=False)
    before = device.connect(server)
    server.call(f"/api/speakers/{device.id}", {"room": room.id})
    assert device.listing()["needsPairing"] and room.state()["members"] == []
    path = f"/api/speakers/{device.id}/pairing"
    # The first names another device, and the second holds a wrong key.
    for token in ("SP:0" + "A" * 103, "hello", device.token[:-9] + "A" * 9):
        assert server.refusal(path, {"token": token}) == (409, "pairing_failed")
    device.until("disconnected")
    device.connect(server)
    server.call(path, {"token": device.token.lower()})
    device.until("audio")
    assert not device.listing()["needsPairing"]

    output("backup", backup := workspace.folder() / "copy", "--data", server.data)
    server.kill()
    server.command[server.command.index(server.data)] = restored = workspace.folder()
    output("restore", backup, "--data", restored)
    server.start()
    device.until("disconnected")
    assert device.connect(server) == before | {"psk": "LONG_TERM"}
    device.until("audio")
    assert (restored / "sendspin-key").stat().st_mode & 0o077 == 0


def test_bad_input_closes_only_its_own_connection_and_is_logged(workspace, server, room):
    device = Device(workspace).join(room)
    key = base64.urlsafe_b64encode(bytes(range(32))).decode().rstrip("=")

    def opening(**fields):
        payload = {"client_id": key, "version": 1, "suite": SUITES[0]} | fields
        return json.dumps({"type": "client/init", "payload": payload})

    answer = json.dumps({"type": "noise/handshake", "payload": {"data": "AAAA"}})
    for messages, last, cause in [
        (["{"], "malformed", "malformed"),
        ([opening(version=2)], "unsupported_version", "unsupported_version"),
        ([opening(suite="448")], "unsupported_suite", "unsupported_suite"),
        ([opening(client_id="A" * 43)], "malformed", "malformed"),
        ([opening(), answer], "noise/handshake", "The Noise handshake failed"),
        ([opening(), "x" * 70_000], "noise/handshake", "may hold up to"),
    ]:
        # The log takes two such lines a second.
        time.sleep(0.5)
        socket = websocket.create_connection(address_of(server), timeout=10)
        for message in messages:
            socket.send(message)
        assert last in list(iter(socket.recv, ""))[-1]
        wait_for(lambda cause=cause: cause in server.output(), "the log line")
    for address, options in [("/other", {}), ("/sendspin", {"origin": "https://site.invalid"})]:
        with pytest.raises(websocket.WebSocketBadStatusException):
            websocket.create_connection(address_of(server).replace("/sendspin", address), **options)
    device.events.clear()
    device.until("audio")
