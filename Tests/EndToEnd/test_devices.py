"""Delay, channels, test sounds and tuning, in two real browsers and snapclient."""

import time

import numpy as np
import pytest

from rig.air import Air
from rig.browser import LAN_HOST
from rig.client import Client
from rig.freezes import repeat_after_freeze
from rig.party import Party, start_snapclient
from rig.probe import RATE
from rig.server import Room
from rig.tuning import ALLOW_MICROPHONE, delays, tune
from rig.workspace import Workspace, wait_for

HIDDEN_DELAYS = [0, 0.23, 0.08]
TOLERANCE = 0.015


@pytest.fixture(scope="module")
def party():
    with Workspace() as workspace:
        party = Party(workspace, "--snapcast-port", 0, speakers=3)
        party.air = Air(party.stage, HIDDEN_DELAYS, input_delay=0.09)
        party.room = Room(party.server)
        party.room.send("setRepeat", mode="all")
        party.room.send("play")
        party.dj = party.chromium(0, ALLOW_MICROPHONE).open(party.room.url(key=party.room.dj_key))
        party.guest = party.chromium(1).open(party.room.url(LAN_HOST))
        party.guest_id, party.guest_name = party.guest.evaluate("[tutti.me.id, tutti.me.name]")
        party.room.send("claimSpeakers")
        start_snapclient(party.stage, 2, party.server)
        for browser in (party.dj, party.guest):
            browser.view("settings")
        party.stage.wait_for_sound()
        time.sleep(3)
        yield party
        assert [party.dj.errors(), party.guest.errors()] == [[], []]


def guest_lead(party, channels):
    return np.nanmedian(party.locator.positions(channels[1]) - party.locator.positions(channels[0]))


@repeat_after_freeze
def test_a_delay_makes_a_device_play_early_and_stays_with_its_token(party):
    party.guest.choose("#delay", 120)
    time.sleep(1)
    assert guest_lead(party, party.stage.listen(1)) == pytest.approx(0.12, abs=TOLERANCE)
    assert delays(party.room)[party.guest_name] == 0.12
    party.guest.choose("#delay", 0)


@repeat_after_freeze
def test_the_click_track_replaces_the_music_on_every_device(party):
    party.dj.click("#clicks")
    time.sleep(1)
    channels = party.stage.listen(2.5)
    assert party.guest.text("#status") == "Test sound"
    party.dj.click("#clicks")
    assert (np.abs(channels) > 0.01).mean() < 0.01
    onsets = [np.flatnonzero(np.abs(channel[RATE // 2 :]) > 0.2)[0] / RATE for channel in channels]
    assert abs((onsets[0] - onsets[1] + 0.5) % 1 - 0.5) < TOLERANCE
    party.stage.wait_for_sound()


def test_identify_beeps_and_flashes_one_device(party):
    party.dj.choose("#chosen-device", party.guest_id)
    party.dj.click("#identify")
    party.guest.wait_for("document.getAnimations().length")
    channels = party.stage.listen(1.5)[:, RATE // 2 :]
    spectra = np.abs(np.fft.rfft(channels[:, : RATE // 2])) ** 2
    beep = spectra[:, 430:450].sum(axis=1) / spectra.sum(axis=1)
    assert beep[0] < 0.1 and beep[1] > 0.9
    time.sleep(1)


def test_tapping_along_sets_the_delay(party):
    party.guest.click("#start-tap-along")
    # A listener who hears each click 200 ms after the page thinks it sounds.
    wait_for(lambda: party.stage.listen(0.1)[1].std() < 1e-3, "the music to stop")
    time.sleep(0.5)
    wait_for(
        lambda: np.abs(party.stage.since(party.stage.now() - RATE // 5)[1]).max() > 0.2, "a click"
    )
    recent = party.stage.since(party.stage.now() - RATE // 2)[1]
    click = time.monotonic() - (len(recent) - np.abs(recent).argmax()) / RATE
    for beat in range(1, 17):
        time.sleep(max(click + 0.8 * beat + 0.2 - time.monotonic(), 0))
        party.guest.mouse("mousePressed", "#tap-pad")
        party.guest.mouse("mouseReleased", "#tap-pad")
    assert party.guest.wait_for("tutti.me.delay") == pytest.approx(0.2, abs=0.1)
    party.guest.choose("#delay", 0)


def test_tuning_finds_hidden_delays_names_what_it_cannot_hear_and_can_be_undone(party):
    Client.joined(party.room, name="Silent")
    shy = Client.joined(party.room, name="Shy")
    assert shy.ask("configure", remoteControl=False) == "applied"
    party.dj.wait_for("tutti.members.members.some(member => !member.remoteControl)")
    before = delays(party.room)

    verdict, rows = tune(party.dj), party.dj.text("#tune-devices")
    assert verdict == "3 of 5 devices are in step. Left as they were: Silent and Shy.", rows
    assert "Not heard" in rows
    assert list(delays(party.room).values()) == pytest.approx([*HIDDEN_DELAYS, 0, 0], abs=TOLERANCE)
    party.stage.wait_for_sound()
    start = party.stage.now()
    time.sleep(1)
    positions = [party.locator.positions(channel) for channel in party.air.heard(start)]
    assert np.nanmedian(np.ptp(positions, axis=0)) < TOLERANCE

    party.dj.click("#tune-undo")
    party.dj.shows("#tune-status", "The delays are as they were.")
    assert delays(party.room) == before


def test_a_tuning_that_is_stopped_brings_the_music_back_and_changes_nothing(party):
    before = delays(party.room)
    party.dj.click("#tune-start")
    wait_for(lambda: party.room.state()["signal"], "the chirps")
    party.dj.click("#tune-close")
    wait_for(lambda: party.room.state()["signal"] is None, "the chirps to stop")
    party.stage.wait_for_sound()
    assert delays(party.room) == before


def test_plain_http_shows_its_figures(party):
    assert party.guest.text("#codec") == "Opus"
    assert 5 < float(party.guest.text("#buffer").split()[0]) < 9
    assert party.guest.evaluate("navigator.mediaSession.metadata.title") == "Probe 0"
