"""How near the Opus stream sounds to the PCM, in the last release and now, on real music.

Zimtohrli models human hearing. Its distance is 0 for sounds that are the same, and it also gives
the opinion score, from 1 to 5, that listeners would be expected to give.
"""

import subprocess
import sys
from pathlib import Path

import numpy as np

from rig.client import Client
from rig.music import ffmpeg
from rig.probe import RATE
from rig.sendspin import decode_opus
from rig.server import ROOT, ReleasedServer, Room, Server
from rig.workspace import Workspace

# Debian's games bring orchestral, electronic and rock music.
MUSIC = ("asc/music/*.mp3", "hyperrogue/music/hr3-*.ogg", "fretsonfire/data/songs/*/*/song.ogg")
CLIPS_OF_EACH = 3
CLIP_SECONDS = 10
MAX_SCORE_LOSS = 0.01


def install_zimtohrli():
    folder = ROOT / ".build/zimtohrli"
    command = "-m pip install --quiet --no-deps --root-user-action ignore zimtohrli==0.2.1.post1"
    if not folder.exists():
        subprocess.run([sys.executable, *command.split(), "--target", folder], check=True)
    sys.path.append(str(folder))
    return __import__("zimtohrli")


def make_clips(folder):
    songs = [sorted(Path("/usr/share").glob(f"**/{each}"))[:CLIPS_OF_EACH] for each in MUSIC]
    assert all(songs), "a package of music is missing"
    for number, song in enumerate(sum(songs, [])):
        options = f"-t {CLIP_SECONDS + 2} -map_metadata -1 -ac 2"
        ffmpeg("-ss", 20, "-i", song, *options.split(), folder / f"{number}.flac")


def receive(client):
    """The clip as the client decodes it, with a row for each channel."""
    messages = [client.until("audio")]
    while messages[-1]["end"] - messages[0]["due"] < CLIP_SECONDS:
        messages.append(client.until("audio"))
    packets = [packet for each in messages for packet in each["packets"]]
    data = decode_opus(packets, RATE, 2) if messages[0]["codec"] else b"".join(packets)
    frames = np.frombuffer(data, "<i2").reshape(-1, 2)[messages[0]["skipped"] :]
    return frames[: CLIP_SECONDS * RATE].T / 32768


def streams(kind, folder, *flags):
    """Each clip's PCM and Opus."""
    with Workspace() as workspace:
        server = kind(workspace, folder, *flags)
        server.wait_for_analysis()
        for track in sorted(server.tracks(), key=lambda each: each["title"]):
            room = Room(server, [track])
            clients = [Client.joined(room, codecs=[codec]) for codec in ("pcm", "opus")]
            room.send("play")
            yield [receive(each) for each in clients]


def main():
    subprocess.run([ROOT / "scripts/build-released"], check=True, stderr=subprocess.DEVNULL)
    zimtohrli = install_zimtohrli()
    with Workspace() as workspace:
        folder = workspace.folder()
        make_clips(folder)
        released_pcm, released_opus = zip(*streams(ReleasedServer, folder), strict=True)
        own_pcm, own_opus = zip(*streams(Server, folder), strict=True)
        _, lower_opus = zip(*streams(ReleasedServer, folder, "--opus-bitrate", 112), strict=True)

    def score(name, clips):
        pairs = zip(np.concatenate(released_pcm), np.concatenate(clips), strict=True)
        distances = [zimtohrli.Pyohrli().distance(*pair) for pair in pairs]
        scores = [zimtohrli.mos_from_zimtohrli(each) for each in distances]
        print(
            f"{name}: distance {np.mean(distances):.6f}, "
            f"score {np.mean(scores):.3f}, at worst {min(scores):.3f}"
        )
        return np.mean(scores)

    steps = 32768 * np.max(np.abs(np.array(own_pcm) - np.array(released_pcm)))
    print(f"{len(own_pcm)} clips. The PCM differs from the release's by {steps:.0f} at most")
    loss = score("the release", released_opus) - score("now", own_opus)
    score("for scale, the release at 112 kbit/s", lower_opus)
    return 0 if steps <= 1 and loss <= MAX_SCORE_LOSS else 1


if __name__ == "__main__":
    sys.exit(main())
