"""What relays cost, and how they sound. Each scenario says whether its target holds."""

import sys
import time
from types import SimpleNamespace

from rig.client import Client
from rig.crowd import Crowd, playing_room
from rig.link import Link
from rig.measuring import run_scenarios
from rig.party import Party
from rig.probe import Agreement
from rig.relays import Broker, RedundantParty, Relay, relay_listeners
from rig.server import Room, cpu_seconds
from rig.wakefulness import keep_awake
from rig.workspace import Workspace

SETTLE_SECONDS = 20


def record(party, seconds, during=lambda: None):
    keep_awake(party.workspace)
    party.stage.wait_for_sound()
    time.sleep(SETTLE_SECONDS)
    start = party.stage.now()
    during()
    time.sleep(seconds)
    return Agreement.measure(party.locator, party.stage.since(start))


def sync(scale):
    """A browser on a relay against one on the server: near, and then far with a fast clock."""
    for delay_ms, ppm, limit_ms in ((0, 0, 1), (40, 100, 2)):
        with Workspace() as workspace:
            broker = Broker(workspace)
            party = Party(workspace, "--nats", broker.url)
            port = (
                Link(broker.port, delay_ms, jitter_ms=1, seed=1).port if delay_ms else broker.port
            )
            relay = Relay(workspace, f"nats://127.0.0.1:{port}", ppm=ppm)
            room = Room(party.server)
            room.send("play")
            party.open_pair(room, relay.port)
            agreement = record(party, 30 * scale)
            yield agreement.holds(limit_ms), f"{delay_ms} ms each way, {ppm} ppm: {agreement}"


def failures(scale):
    """The browser's relay is killed, and then the server's node of a cluster of three."""
    with Workspace() as workspace:
        party = RedundantParty(workspace)

        def kill():
            party.kill_relay_in_use()
            time.sleep(5)
            party.kill_busiest_broker()

        agreement = record(party, max(20 * scale, 10), kill)
        yield agreement.holds(2), str(agreement)


def measure(relay_count, listeners, seconds):
    """Each process's share of a core while the listeners play, spread evenly over the relays."""
    with Workspace() as workspace:
        broker = Broker(workspace)
        room = playing_room(workspace, "--nats", broker.url, track_seconds=90)
        server, timekeeper = room.server, Client(room)
        offset = timekeeper.clock_offset()
        timekeeper.socket.close()
        flags = ("--max-per-address", 50_000)
        relays = [Relay(workspace, broker.url, *flags) for _ in range(relay_count)]
        crowds = [Crowd(workspace, each.port, "tutti", offset) for each in relays]

        idle = SimpleNamespace(cpu=server.cpu_seconds(), memory=server.memory_bytes())
        for crowd in crowds:
            crowd.add(listeners // relay_count, room).gather(per_second=500, settle=0.5)
        result = SimpleNamespace(join_seconds=(server.cpu_seconds() - idle.cpu) / listeners)
        time.sleep(12)

        def totals():
            traffic = broker.show("varz")
            return [
                *(cpu_seconds(each.process) for each in (server, broker)),
                sum(each.cpu_seconds() for each in relays),
                *(8 * traffic[name] / 1000 for name in ("in_bytes", "out_bytes")),
            ]

        for crowd in crowds:
            crowd.report()
        before, start = totals(), time.monotonic()
        time.sleep(seconds)
        rates = [
            (b - a) / (time.monotonic() - start) for a, b in zip(before, totals(), strict=True)
        ]
        result.server, result.broker, result.relays, result.kbit_in, result.kbit_out = rates
        reports = [crowd.report() for crowd in crowds]
        counts = [sum(each.fed for each in reports), room.state()["memberCount"]]
        counts.append(sum(relay_listeners(server).values()))
        faults = sum(each.late + each.breaks + each.closed for each in reports)
        result.is_sound = counts == [listeners] * 3 and faults == 0
        result.text = (
            f"{relay_count} with {listeners} listeners ({counts[1]} counted, {faults} faults): "
            f"server {result.server:.2%} of a core, broker {result.broker:.2%}, "
            f"all relays {result.relays:.2%}; into the broker {result.kbit_in:.0f} kbit/s, "
            f"out {result.kbit_out:.0f}; a listener costs the server "
            f"{1e6 * result.join_seconds:.0f} µs to join and "
            f"{(server.memory_bytes() - idle.memory) / listeners / 1000:.1f} kB"
        )
        return result


def crowd(scale):
    """A relay's listeners cost the server under half of what they cost the relay."""
    for listeners in (2000, 16_000):
        result = measure(1, listeners, 40 * scale)
        yield result.is_sound and result.server < result.relays / 2, result.text


def scaling(scale):
    """2,000 listeners on 1, 2, 4 and 8 relays."""
    for count in (1, 2, 4, 8):
        result = measure(count, 2000, 40 * scale)
        yield result.is_sound, result.text


if __name__ == "__main__":
    sys.exit(run_scenarios([sync, failures, crowd, scaling], __doc__))
