"""Sync and start-up figures, from recordings of real players."""

import argparse
import time
from contextlib import suppress

import numpy as np

from rig.air import Air
from rig.browser import LAN_HOST
from rig.firefox import start_firefox
from rig.party import Party, start_snapclient
from rig.probe import RATE, WINDOW, Agreement
from rig.server import Room
from rig.tuning import ALLOW_MICROPHONE, tune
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


def steady(workspace):
    """Two Chromiums, one on plain http, for 15 s once they have settled."""
    party = Party(workspace)
    party.open_pair(playing_room(party))
    settle(party)
    print(describe(party, party.stage.listen(15)))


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


def group(workspace):
    """Chromium in a leader against snapclient in its follower, and any break in the leader."""
    party = Party(workspace, "--snapcast-port", 0)
    leader, follower = playing_room(party), playing_room(party)
    follower.send("claimSpeakers")
    follower.send("seek", position=60)
    party.chromium(0).open(leader.url())
    start_snapclient(party.stage, 1, party.server)
    settle(party)
    start = party.stage.now()
    follower.send("group", **{"with": leader.id})
    time.sleep(3)
    print(describe(party, party.stage.listen(15)))
    follower.send("group", **{"with": None})
    time.sleep(2)
    print("the leader alone:", Agreement.measure(party.locator, party.stage.since(start)[:1]))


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


def newcomer(workspace, engine):
    party = Party(workspace)
    room = playing_room(party)
    party.chromium(0).open(room.url())
    time.sleep(SETTLE_SECONDS)
    start = party.stage.now()
    browser = getattr(party, engine)(1).open(room.url())
    time.sleep(1)
    if browser.evaluate("tutti.needsTap"):
        browser.click("#tap")
    party.stage.wait_for_sound()
    time.sleep(20)
    settled, joined = map(party.locator.positions, party.stage.since(start))
    leads = 1000 * (joined - settled)[np.flatnonzero(~np.isnan(joined))[0] :]
    windows = RATE // WINDOW
    seconds = np.nanmedian(leads[: 20 * windows].reshape(20, windows), axis=1)
    print(f"{engine} ahead in each second, in ms:", seconds.round(1).tolist())


def joining(_):
    """Each engine joins a settled Chromium, and is heard from its first sound."""
    for engine in ("chromium", "firefox", "webkit"):
        with Workspace() as workspace:
            newcomer(workspace, engine)


def hear_through(party, air, seconds=10):
    start = party.stage.now()
    time.sleep(seconds)
    return air.heard(start)


def tuning(workspace):
    """Six devices that hide 0 to 300 ms are tuned through echo, noise and talk."""
    party = Party(workspace, "--snapcast-port", 0, seconds=180, speakers=6)
    room = playing_room(party)
    room.send("claimSpeakers")
    dj = party.chromium(0, ALLOW_MICROPHONE).open(room.url(key=room.dj_key))
    # Beside five other players on two cores, a Firefox drops out. `firefox_restarts` tunes one.
    for speaker in (1, 2, 3):
        party.chromium(speaker).open(room.url(LAN_HOST))
    for speaker in (4, 5):
        start_snapclient(party.stage, speaker, party.server)
    party.stage.wait_for_sound()
    # Started before the browsers, the microphone would fall a second behind while they load.
    air = Air(party.stage, [0, 0.3, 0.045, 0.12, 0.21, 0.0125], input_delay=0.09)
    air.gains = [0.2, 0.03, 0.05, 0.02, 0.1, 0.04]
    settle(party)
    start = time.monotonic()
    print(tune(dj), f"It took {time.monotonic() - start:.1f} s.")
    print(
        *dj.evaluate("[...document.querySelectorAll('#tune-devices .hint')].map(e => e.innerText)"),
        sep="\n",
    )
    time.sleep(5)
    channels = hear_through(party, air)
    positions = np.array([party.locator.positions(channel) for channel in channels])
    leads = 1000 * np.nanmedian(positions - positions[0], axis=1)
    print("ahead of the first, in ms:", leads.round(2).tolist())
    print(Agreement.measure(party.locator, channels))


def firefox_restarts(workspace):
    """A Firefox that hides 60 ms is tuned, and then started again three times."""
    party = Party(workspace, seconds=240)
    air = Air(party.stage, [0, 0.06], input_delay=0.09)
    room = playing_room(party)
    dj = party.chromium(0, ALLOW_MICROPHONE).open(room.url(key=room.dj_key))
    firefox = party.firefox(1).open(room.url(LAN_HOST))
    settle(party)
    print(tune(dj))
    for restarts in range(4):
        if restarts:
            firefox.quit()
            firefox = party.firefox(1, firefox.profile).open(room.url(LAN_HOST))
        time.sleep(10)
        latency = firefox.evaluate("1000 * tutti.player.sync.clockReader.reportedLatency")
        print(f"reports {latency:.1f} ms:", describe(party, hear_through(party, air)), flush=True)


def fresh_firefoxes(workspace):
    """Twenty new profiles open a link from the command line, one after another."""
    party = Party(workspace, speakers=1)
    room = playing_room(party)
    room.send("setRepeat", mode="all")
    seconds = []
    for _ in range(20):
        start = time.monotonic()
        environment = party.stage.environment_for(0)
        firefox = start_firefox(workspace, environment, workspace.folder(), room.url(LAN_HOST))
        with suppress(TimeoutError):
            party.stage.wait_for_sound()
            seconds.append(time.monotonic() - start)
        workspace.kill(firefox)
        time.sleep(1)
    print(f"{len(seconds)} of 20 were heard, the slowest after {max(seconds):.1f} s")


if __name__ == "__main__":
    everything = [steady, endurance, speaker, group, first_sound, frozen, joining]
    everything += [tuning, firefox_restarts, fresh_firefoxes]
    scenarios = {each.__name__: each for each in everything}
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(f"{name:18}{each.__doc__}" for name, each in scenarios.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("scenario", choices=scenarios)
    scenario = scenarios[parser.parse_args().scenario]
    with Workspace() as workspace:
        keep_awake(workspace)
        scenario(workspace)
