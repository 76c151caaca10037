"""Songs that a program can tell apart by ear, and players of a quiz."""

import time

import numpy as np

from rig.music import pcm, picture, tone
from rig.probe import RATE


def songs(folder, count, seconds=4):
    """Song n is a tone of 100 (n + 3) Hz. Each has its own length, artist, album and year."""
    for n in range(count):
        side = "odd" if n % 2 else "even"
        tags = {"title": f"Title {n:02}", "artist": f"Artist {n:02}", "album": f"Album {n:02}"}
        tags |= {"date": 1900 + n, "lyrics": f"[00:00]Words {n:02}\n[00:01]More"}
        path = folder / f"{side}/path-{n:02}/song.flac"
        tone(path, seconds=seconds + 0.371 * (n + 1), hertz=100 * (n + 3), genre=side, **tags)
        picture(path.with_name("cover.png"), f"0x{20 * n:02x}8040", "32x32")
    return folder


def song_in(samples):
    hertz = np.argmax(np.abs(np.fft.rfft(samples))) * RATE / len(samples)
    return round(hertz / 100) - 3


def until_phase(client, phase):
    return client.until("state", lambda state: (state["quiz"] or {}).get("phase") == phase)


def hear(client):
    """For a client that takes PCM: the next question, and the place of its right choice."""
    state = until_phase(client, "asking")
    song = song_in(pcm(None, 0.1, client))
    quiz = state["quiz"]
    [right] = [n for n, label in enumerate(quiz["choices"]) if label.endswith(f"{song:02}")]
    return quiz | {"right": right, "song": song}


def wait_for_clip(client, quiz):
    sleep_until(quiz["countdown"]["start"] - client.clock_offset() + 0.01)


def sleep_until(instant):
    time.sleep(max(instant - time.monotonic(), 0))


def play(client, choose):
    """Answers the next question with `choose(quiz)`, as soon as it may."""
    quiz = until_phase(client, "asking")["quiz"]
    wait_for_clip(client, quiz)
    assert client.ask("answer", choice=choose(quiz)) == "applied"
