"""A crowd plays a quiz, and all answer each question within one second."""

import argparse
import sys
import time

from rig.client import Client
from rig.crowd import Crowd
from rig.quiz import until_phase, wait_for_clip
from rig.server import Room, Server
from rig.workspace import Workspace

QUESTIONS = 5


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=1000)
    size = parser.parse_args().players
    with Workspace() as workspace:
        server = Server(workspace, None, "--max-per-address", size + 10)
        server.wait_for_analysis()
        room = Room(server)
        room.send("play")
        crowd, watcher = Crowd.at(room).add(size, room), Client.joined(room, spectator=True)
        crowd.gather()
        room.send("startQuiz", questions=QUESTIONS)
        counted, waits = [], []
        for number in range(1, QUESTIONS + 1):
            wait_for_clip(watcher, until_phase(watcher, "asking")["quiz"])
            start = time.monotonic()
            crowd.say(0.95, "answer", choice=number % 3, id=number)
            counted.append(sum(until_phase(watcher, "revealed")["quiz"]["solution"]["counts"]))
            waits.append(time.monotonic() - start)
            time.sleep(3)
            tally = crowd.report() if number == QUESTIONS else None
            room.send("nextQuestion")
        players = room.get("leaderboard")["total"]

    late = tally.late + tally.late_settling + tally.breaks
    holds = counted == [size] * QUESTIONS and tally.applied == size * QUESTIONS and late == 0
    print(f"quiz {'holds' if holds else 'falls short'}: {players} players")
    print(f"  answers counted  {counted}, {tally.applied} acknowledged, {tally.refused} refused")
    print(f"  first answer to the reveal  at most {max(waits):.3f} s")
    print(f"  audio messages   {tally.messages}, {late} late or broken")
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())
