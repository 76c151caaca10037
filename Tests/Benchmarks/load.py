"""Holds many Opus listeners in one room, and reports late audio and the server's cost."""

import argparse
import sys
import time

from rig.crowd import Crowd, playing_room
from rig.workspace import Workspace


def hold(size, seconds, seek_every=None, is_secure=False, track_seconds=30):
    with Workspace() as workspace:
        room = playing_room(workspace, is_secure=is_secure, track_seconds=track_seconds)
        server, crowd = room.server, Crowd.at(room).add(size, room)
        memories = [server.memory_bytes()]
        crowd.gather(per_second=500 if is_secure else 1000, settle=6)

        def play():
            for second in range(round(seconds)):
                if seek_every and second % seek_every == seek_every // 2:
                    room.send("seek", position=second % 7)
                time.sleep(1)
                memories.append(server.memory_bytes())

        report = crowd.measure(server.process, play)
    report.memory = (max(memories) - memories[0]) / size
    report.kilobits = 8 * report.bytes / size / report.seconds / 1000
    return report


def describe(report):
    return (
        f"{100 * report.core:.1f} % of a core, so {report.per_core} a core; {report.fed} fed; "
        f"{report.messages} messages, {report.late} late in steady play and {report.late_settling} "
        f"after a seek, {report.breaks} breaks, at least {report.least_lead:.2f} s ahead; "
        f"clock reply p99 {1000 * report.reply_p99:.2f} ms, "
        f"or {1000 * report.transit_p99:.2f} ms in transit"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--listeners", type=int, default=2000)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--most-cpu-percent", type=float, default=25)
    options = parser.parse_args()
    report = hold(options.listeners, options.seconds)
    holds = report.is_sound and 100 * report.core < options.most_cpu_percent
    print(f"load {'holds' if holds else 'falls short'}: {describe(report)}")
    print(f"  {report.kilobits:.0f} kbit/s and {report.memory / 1000:.1f} KB a listener")
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())
