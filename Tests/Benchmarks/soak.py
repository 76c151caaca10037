"""Plays to a crowd that keeps changing, and reports whether the server's memory stays flat."""

import argparse
import sys
import time

import numpy as np

from rig.client import Client
from rig.crowd import Crowd, playing_room
from rig.server import Room
from rig.workspace import Workspace

STAYING, PASSING, ROUND_SECONDS = 500, 100, 5


def churn(room, number):
    """One round: new devices come and go, some reconnect, and a room lives and dies."""
    server = room.server
    passing = Crowd.at(room).add(PASSING, room).join(1)
    dj, other = Client.joined(room, key=room.dj_key, codecs=["pcm"]), Room(server)
    dj.ask("chat", text=f"Round {number}")
    dj.ask("next" if number % 6 else "seek", position=5)
    dj.socket.shutdown()
    guest = Client.joined(other, codecs=["opus"])
    other.send("play" if number % 2 else "startQuiz", choices=2)
    guest.until("audio")
    server.request("/js/client.js")
    server.call("/api/tracks?q=probe")
    time.sleep(2)
    server.call(other.path, method="DELETE")
    guest.socket.shutdown()
    passing.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30)
    rounds = round(parser.parse_args().minutes * 60 / ROUND_SECONDS)
    with Workspace() as workspace:
        # Devices are remembered up to this limit, and it is reached in the first tenth.
        room = playing_room(workspace, "--max-devices", 3000)
        server, staying = room.server, Crowd.at(room).add(STAYING, room)
        staying.gather()
        start, samples = time.monotonic(), []
        for number in range(rounds):
            staying.join(1, first=50 * (number % 10), count=50)
            churn(room, number)
            time.sleep(max(start + (number + 1) * ROUND_SECONDS - time.monotonic(), 0))
            samples.append((server.memory_bytes() / 1e6, server.descriptors()))
        heard = staying.report()
    memory, descriptors = np.array(
        [np.median(part, axis=0) for part in np.array_split(samples, 6)]
    ).T
    holds = max(memory[2:]) < 1.05 * memory[1] and np.ptp(descriptors) <= 4 and heard.late == 0
    print(f"soak {'holds' if holds else 'falls short'}: {rounds * PASSING} came and went")
    print("  MB in each sixth  ", *(f"{each:.1f}" for each in memory))
    print("  descriptors       ", *(f"{each:.0f}" for each in descriptors))
    print(f"  those who stayed   {heard}")
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())
