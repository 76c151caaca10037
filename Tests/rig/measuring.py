"""What the benchmarks time things with."""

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
