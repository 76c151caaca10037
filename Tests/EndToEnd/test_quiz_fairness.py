import time
from concurrent.futures import ThreadPoolExecutor

from rig.client import Client
from rig.link import Link
from rig.quiz import hear, sleep_until, songs, until_phase
from rig.server import Room, Server

QUESTIONS, THINKING = 2, 1.0


def play(client, claim):
    """Answers a second after hearing each clip begin. Returns the final leaders."""
    for _ in range(QUESTIONS):
        quiz = hear(client)
        heard = quiz["countdown"]["start"] - client.offset
        assert time.monotonic() < heard, "the clip came too late to be heard from its start"
        sleep_until(heard + THINKING)
        client.send("answer", choice=quiz["right"], after=claim)
        until_phase(client, "revealed")
        if client.member["role"] == "host":
            client.send("nextQuestion")
    return until_phase(client, "finished")["quiz"]["leaders"]


def test_delay_costs_nothing_and_a_false_claim_gains_little(workspace):
    server = Server(workspace, songs(workspace.folder(), 4))
    room, slow = Room(server), Link(server.port, 300, 2, seed=1).port
    players = {
        "near": (None, THINKING, room.host_key),
        "far": (slow, THINKING, room.listen_key),
        "far, with no claim": (slow, None, room.listen_key),
        "near liar": (None, 0, room.listen_key),
    }
    offset = Client.joined(room, spectator=True).clock_offset()
    with ThreadPoolExecutor() as threads:
        games = []
        for name, (port, claim, key) in players.items():
            client = Client.joined(room, port, name=name, key=key, codecs=["pcm"])
            client.offset = offset
            games.append(threads.submit(play, client, claim))
        room.send("startQuiz", questions=QUESTIONS, time=5)
        leaders = [game.result() for game in games][0]
    points = {each["player"]["name"]: each["points"] for each in leaders}
    print(points)
    # With 5 s allowed, 300 ms would cost 5 %.
    assert all(abs(each / points["near"] - 1) < 0.02 for each in points.values())
    assert abs(points["near"] - QUESTIONS * 850) <= 10
