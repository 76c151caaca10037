"""What the benchmarks time things with."""

import argparse
import threading
import time

from rig.client import Client


class Witness(threading.Thread):
    """A listener that notes how much audio it has in hand as each message comes."""

    def __init__(self, room):
        super().__init__(daemon=True)
        room.send("setRepeat", mode="all")
        room.send("play")
        self.client, self.leads, self.is_done = Client(room, {"codecs": ["opus"]}), [], False
        self.offset = self.client.clock_offset()
        self.start()

    def run(self):
        while not self.is_done:
            due = self.client.until("audio")["due"]
            self.leads.append(due - time.monotonic() - self.offset)

    def report(self):
        self.is_done = True
        self.join()
        late = sum(lead < 0 for lead in self.leads)
        return f"{late} late of {len(self.leads)} audio messages"


def timed(work):
    start = time.monotonic()
    work()
    return time.monotonic() - start


def time_until_due(client, act, test=lambda _: True):
    """From `act` until audio that passes `test` has arrived and is due."""
    offset, start = client.clock_offset(), time.monotonic()
    act()
    return max(client.until("audio", test, 180)["due"] - offset, time.monotonic()) - start


def time_seek(room, client, position):
    return time_until_due(
        client,
        lambda: room.send("seek", position=position),
        lambda audio: audio["position"] >= position,
    )


def run_scenarios(scenarios, description):
    """Each scenario yields whether a target holds, and its figures. Returns an exit code."""
    named = {each.__name__: each for each in scenarios}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(named)}; all by default")
    parser.add_argument("--scale", type=float, default=1, help="a factor for each duration")
    options = parser.parse_args()
    if unknown := set(options.names) - set(named):
        parser.error(f"there is no scenario {unknown.pop()!r}")
    verdicts = []
    for name in options.names or named:
        for holds, figures in named[name](options.scale):
            verdicts.append(holds)
            print(f"{name} {'holds' if holds else 'FALLS SHORT'}: {figures}", flush=True)
    return 0 if all(verdicts) else 1
