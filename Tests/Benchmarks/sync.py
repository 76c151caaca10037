"""Sync and start-up figures, from recordings of real players."""

import argparse
import time

import numpy as np

from rig.air import Air
from rig.browser import LAN_HOST
from rig.calibration import ALLOW_MICROPHONE, calibrate, other_member
from rig.party import Party, start_snapclient
from rig.probe import RATE, WINDOW, Agreement
from rig.server import Room
from rig.wakefulness import keep_awake
from rig.workspace import Workspace

SETTLE_SECONDS = 20


def playing_room(party):
    room = Room(party.server)
    room.send("play")
    return room


def settle(party):
    party.stage.wait_for_sound()
    time.sleep(SETTLE_SECONDS)


def describe(party, channels):
    first, second = (party.locator.positions(channel) for channel in channels)
    lead = 1000 * np.nanmedian(second - first)
    return f"second player {lead:+.2f} ms ahead; {Agreement.measure(party.locator, channels)}"


def tab_megabytes(browser):
    browser.command("HeapProfiler.collectGarbage")
    usage = browser.command("Runtime.getHeapUsage")
    return (
        sum(usage[part] for part in ("usedSize", "embedderHeapUsedSize", "backingStorageSize"))
        / 1e6
    )


def endurance(workspace):
    """Two Chromiums for ten minutes, with their tabs' heaps."""
    party = Party(workspace, seconds=660, cuts=range(100, 660, 100))
    browsers = party.open_pair(playing_room(party))
    settle(party)
    start = party.stage.now()
    for minute in range(11):
        time.sleep(60 if minute else 0)
        if minute % 2 == 0:
            print(
                f"minute {minute}:",
                *(f"{tab_megabytes(each):.2f} MB" for each in browsers),
                flush=True,
            )
    channels = party.stage.since(start)
    workspace.close()
    print(describe(party, channels))


def speaker(workspace):
    """Chromium against snapclient, in steady play and after a seek and a pause."""
    party = Party(workspace, "--snapcast-port", 0)
    room = playing_room(party)
    room.send("claimSpeakers")
    party.chromium(0).open(room.url())
    start_snapclient(party.stage, 1, party.server)
    settle(party)
    steady = party.stage.listen(15)
    room.send("seek", position=90)
    sought = party.stage.listen(1.5)
    room.send("pause")
    paused = party.stage.listen(1)
    print(describe(party, steady))
    for name, after_seek, after_pause in zip(
        ("Chromium", "snapclient"), sought, paused, strict=True
    ):
        seek = np.argmax(party.locator.positions(after_seek) > 89.9) * WINDOW / RATE
        pause = np.flatnonzero(np.abs(after_pause) > 0.01).max(initial=0) / RATE
        print(f"{name}: seek heard by {1000 * seek:.0f} ms, pause by {1000 * pause:.0f} ms")


def first_sound(workspace):
    """From opening a link in a running Chromium, with nothing cached, to sound."""
    party = Party(workspace, speakers=1)
    room, browser = playing_room(party), party.chromium(0)
    time.sleep(5)
    for host in ("127.0.0.1", LAN_HOST):
        delays = []
        for _ in range(3):
            browser.command("Network.clearBrowserCache")
            start = party.stage.now()
            browser.command("Page.navigate", url=room.url(host))
            party.stage.wait_for_sound()
            delays.append(np.argmax(np.abs(party.stage.since(start)[0]) > 0.01) / RATE)
            browser.command("Page.navigate", url="about:blank")
            time.sleep(1)
        print(f"{host}:", *(f"{delay:.2f} s" for delay in delays))


def frozen(workspace):
    """One of two Chromiums is frozen for a minute, then heard 2 s and 17 s after waking."""
    party = Party(workspace)
    _, browser = party.open_pair(playing_room(party))
    settle(party)
    browser.command("Page.setWebLifecycleState", state="frozen")
    time.sleep(60)
    browser.command("Page.setWebLifecycleState", state="active")
    recording = party.stage.listen(27)
    print("from 2 s:", describe(party, recording[:, 2 * RATE : 17 * RATE]))
    print("from 17 s:", describe(party, recording[:, 17 * RATE :]))


def calibrated(workspace, hidden_delay, start_target):
    party = Party(workspace)
    air = Air(party.stage, [0, hidden_delay], input_delay=0.09)
    room = playing_room(party)
    browser = party.chromium(0, ALLOW_MICROPHONE).open(room.url(key=room.dj_key))
    start_target(party, room)
    settle(party)
    print(calibrate(browser, other_member(browser)["id"]))
    time.sleep(2)
    start = party.stage.now()
    time.sleep(10)
    print("afterwards:", describe(party, air.heard(start)))


def calibration(workspace):
    """A microphone finds the hidden 230 ms delay of a Chromium on plain http."""
    calibrated(workspace, 0.23, lambda party, room: party.chromium(1).open(room.url(LAN_HOST)))


def firefox(workspace):
    """A microphone matches Firefox to Chromium."""
    calibrated(workspace, 0, lambda party, room: party.firefox(1, room.url()))


if __name__ == "__main__":
    scenarios = {
        each.__name__: each
        for each in (endurance, speaker, first_sound, frozen, calibration, firefox)
    }
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(f"{name:13}{each.__doc__}" for name, each in scenarios.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("scenario", choices=scenarios)
    scenario = scenarios[parser.parse_args().scenario]
    with Workspace() as workspace:
        keep_awake(workspace)
        scenario(workspace)
