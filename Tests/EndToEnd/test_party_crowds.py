"""Races, floods and a full room. Run with -s for the counts."""

import json
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby, pairwise

import pytest

from rig.client import Client
from rig.link import Link
from rig.server import Room, Server
from rig.workspace import Workspace, wait_for

DELAY = 0.8
FLOOD = 1000


@pytest.fixture(scope="module")
def trio(music):
    """A room and three DJs, of whom the first is behind the delay in each direction."""
    with Workspace() as workspace:
        server = Server(workspace, music)
        room, link = Room(server, server.tracks() * 2), Link(server.port, 1000 * DELAY, 0, seed=1)
        yield room, [Client.joined(room, port, key=room.dj_key) for port in (link.port, None, None)]


def restart_queue(room):
    """Returns the serial of the last action."""
    room.send("jump", entry=1)
    room.send("play")
    return room.settled_state()["action"]["serial"]


def watch(client, ticket, first, last):
    """A client's outcome, and its states from action `first` until action `last` has settled."""
    outcome, states = None, []
    while not (outcome and states and states[-1]["serial"] >= last and not states[-1]["seeking"]):
        message = client.receive()
        if message["type"] == "result" and message["id"] == ticket:
            outcome = message["outcome"]
        elif message.get("action") and message["action"]["serial"] >= first:
            states.append(message | {"serial": message["action"]["serial"]})
    return outcome, states


@pytest.mark.parametrize(
    "head_start", [0, DELAY - 0.03], ids=["sent together", "arriving together"]
)
def test_simultaneous_seeks_have_one_winner_and_nobody_sees_a_revert(trio, head_start):
    room, clients = trio
    serial, targets = restart_queue(room), [16, 24, 8]
    for client, target, wait in zip(clients, targets, (head_start, 0.02, 0), strict=True):
        client.send("seek", position=target, id=serial)
        time.sleep(wait)
    views = [watch(client, serial, serial, serial + 3) for client in clients]
    final = room.state()
    winner = [client.id for client in clients].index(final["action"]["by"]["id"])
    assert views[winner][0] == "applied"
    assert winner == 0 or head_start
    for outcome, states in views:
        assert outcome in ("applied", "superseded")
        stops = [stop for stop, _ in groupby(state["position"] // 8 * 8 for state in states)]
        assert len(stops) == len(set(stops)) and stops[-1] == targets[winner]
        assert (states[-1]["splice"], states[-1]["action"]) == (final["splice"], final["action"])
        origins = [each["at"] - each["position"] for each in (states[-1], final)]
        assert origins[0] == pytest.approx(origins[1], abs=0.001)


@pytest.mark.parametrize("pair", [(1, 2), (0, 1)], ids=["both quick", "one slow"])
def test_two_simultaneous_skips_advance_one_track(trio, pair):
    room, clients = trio[0], [trio[1][index] for index in pair]
    serial = restart_queue(room)
    for client in clients:
        client.send("next", id=serial, **{"from": 1})
    views = [watch(client, serial, serial + 1, serial + 1) for client in clients]
    assert sorted(outcome for outcome, _ in views) == ["applied", "superseded"]
    assert {state["entry"] for _, states in views for state in states} == {2}
    assert room.settled_state()["entry"] == 2


def test_a_hundred_reconnects_leave_one_member(trio):
    room = Room(trio[0].server)
    first = client = Client.joined(room)
    for count in range(100):
        # Every other old socket is left open, as when a phone changes network.
        if count % 2:
            client.socket.shutdown()
        client = Client.joined(room, token=first.token)
        assert (client.member, client.token) == (first.member, first.token)
    assert room.get("members") == {"total": 1, "members": [first.member]}


def send_intents(room, kind, fields):
    """The error, or None, for each of a flood of intents, in the order in which they were sent."""
    client, errors = Client.joined(room, key=room.dj_key), {}
    for start in range(0, FLOOD, 50):
        for index in range(start, start + 50):
            client.send(kind, id=index, **fields(index))
        # Answers that are left unread would close the socket.
        while len(errors) < start - 200:
            result = client.until("result")
            errors[result["id"]] = result.get("error")
    while len(errors) < FLOOD:
        result = client.until("result")
        errors[result["id"]] = result.get("error")
    return [errors[index] for index in range(FLOOD)]


def join_often(room, **hello):
    errors = []
    for _ in range(FLOOD):
        client = Client(room, hello)
        errors.append(client.receive().get("error"))
        client.socket.shutdown()
    return errors


def listen_during(room, name, flood, burst, rate):
    """Checks a flood against its allowance. Returns its errors, and another member's audio."""
    listener = Client.joined(room, codecs=["pcm"])
    # A splice is placed as far ahead as listeners say that they need, up to 0.2 s.
    listener.send("report", roundTrip=0.2, outputLatency=0.2)
    offset = listener.clock_offset()
    room.send("play")
    listener.until("audio", lambda audio: audio["position"] > 5)

    def timed():
        start = time.monotonic()
        return flood(), time.monotonic() - start

    audio, after, epoch = [], 0, None
    with ThreadPoolExecutor() as pool:
        running = pool.submit(timed)
        while after < 4 or audio[-1]["margin"] < 5:
            message = listener.until("audio")
            audio.append(message | {"margin": message["due"] - time.monotonic() - offset})
            if epoch is None and running.done():
                epoch = room.settled_state()["splice"]["epoch"]
            after += message["epoch"] == epoch
    errors, seconds = running.result()
    refusals = [error for error in errors if error]
    passed, least = FLOOD - len(refusals), min(message["margin"] for message in audio)
    print(
        f"\n{name}: {passed} of {FLOOD} passed in {seconds:.2f} s; {len(audio)} audio messages in "
        f"{len({message['epoch'] for message in audio})} epochs, the closest {least:.2f} s early"
    )
    assert refusals and burst <= passed <= burst + rate * seconds + 1
    assert all(error["code"] == "rate_limited" and error["retryAfter"] >= 1 for error in refusals)
    return errors, audio


def assert_unbroken_and_on_time(audio, grace=0):
    assert all(each["margin"] > 0 for each in audio if each["due"] >= audio[0]["due"] + grace)
    for before, after in pairwise(audio):
        assert after["start"] == pytest.approx(before["end"]) and not after["flags"]


def test_a_flood_of_chat_is_throttled_and_delays_no_audio(room):
    def flood():
        return send_intents(room, "chat", lambda index: {"text": f"Line {index}"})

    errors, audio = listen_during(room, "chats", flood, burst=6, rate=1)
    assert_unbroken_and_on_time(audio)
    assert len(room.get("chat")["messages"]) == errors.count(None)
    assert Client.joined(room).ask("chat", text="My turn") == "applied"


def test_a_flood_of_seeks_is_throttled_and_the_last_to_pass_is_heard_on_time(room):
    def flood():
        return send_intents(room, "seek", lambda index: {"position": index / 100})

    errors, audio = listen_during(room, "seeks", flood, burst=100, rate=100)
    # Only the last epoch is heard whole. It starts 0.2 s ahead, which a busy machine can miss.
    heard = [message for message in audio if message["epoch"] == audio[-1]["epoch"]]
    assert_unbroken_and_on_time(heard, grace=0.5)
    last = max(index for index, error in enumerate(errors) if not error)
    assert heard[0]["position"] == pytest.approx(last / 100, abs=0.001)


def test_a_flood_of_joins_with_a_token_is_throttled_and_delays_no_audio(room):
    token = Client.joined(room).token
    _, audio = listen_during(room, "rejoins", lambda: join_often(room, token=token), 120, 2)
    assert_unbroken_and_on_time(audio)
    assert Client.joined(room).member


def test_a_flood_of_new_devices_is_throttled_and_delays_no_audio(room):
    token = Client.joined(room).token
    _, audio = listen_during(room, "new devices", lambda: join_often(room), 256, 25.6)
    assert_unbroken_and_on_time(audio)
    assert Client.joined(room, token=token).member


def test_joins_and_chat_in_a_crowd_cost_each_member_few_bytes(workspace, music):
    room = Room(Server(workspace, music, "--max-per-address", 2000))
    crowd = [Client.joined(room) for _ in range(51)]
    watcher, counts, sizes = crowd[0], Counter(), Counter()
    watcher.until("tally", lambda tally: tally["members"] == 51)
    start = time.monotonic()
    crowd += [Client.joined(room) for _ in range(249)]
    for client in crowd:
        client.send("chat", text="x" * 300)
    wait_for(
        lambda: any(line["id"] == 300 for line in room.get("chat?limit=1")["messages"]), "chat"
    )
    lines = members = 0
    while (lines, members) != (300, 300):
        text = watcher.socket.recv()
        message = json.loads(text)
        counts[message["type"]] += 1
        sizes[message["type"]] += len(text.encode())
        if message["type"] == "chat":
            assert len(message["messages"]) <= 20
            lines = message["messages"][-1]["id"]
        members = message["members"] if message["type"] == "tally" else members
    seconds = time.monotonic() - start
    print(f"\ncrowd: {sizes.total()} bytes in {seconds:.1f} s: {dict(sizes)} in {dict(counts)}")
    assert max(counts["chat"], counts["tally"]) <= seconds + 1
    assert counts["members"] <= seconds / 10 + 1
    # Twenty lines a second and a list of fifty. Every line and every join would be over 2 MB.
    assert sizes.total() < 9000 * (seconds + 1) + 10_000
