"""Small audio files and pictures, and what a listener gets of them."""

import subprocess

import numpy as np

from rig.client import Client


def ffmpeg(*arguments, data=b""):
    command = ["ffmpeg", "-v", "error", "-y", *map(str, arguments)]
    return subprocess.run(
        command, input=data, stdout=subprocess.PIPE, check=True, timeout=600
    ).stdout


def tone(path, *options, seconds=1, hertz=997, level=0.5, **tags):
    """A stereo sine, in the format that the path's extension names."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # The formula is slow, so its first second is looped. That needs a whole number of hertz.
    source = f"aevalsrc={level}*sin(2*PI*{hertz:d}*t):s=48000:d=2,aloop=-1:48000"
    source += f",atrim=duration={seconds},pan=stereo|c0=c0|c1=c0"
    metadata = [word for name, value in tags.items() for word in ("-metadata", f"{name}={value}")]
    ffmpeg("-f", "lavfi", "-i", source, *options, *metadata, path)
    return path


def picture(path, colour, size="600x400"):
    ffmpeg("-f", "lavfi", "-i", f"color={colour}:s={size}", "-frames:v", 1, path)
    return path


def pixels(jpeg):
    """Its width, its height and its mean colour."""
    _, size, _, samples = ffmpeg(
        "-i", "-", "-c:v", "ppm", "-f", "image2pipe", "-", data=jpeg
    ).split(b"\n", 3)
    return *map(int, size.split()), np.frombuffer(samples, "u1").reshape(-1, 3).mean(axis=0)


def pcm(room, seconds, client=None):
    """The left channel of the next so many seconds that a listener is sent."""
    client, packets = client or Client(room, {"codecs": ["pcm"]}), []
    while len(packets) < 50 * seconds:
        packets += client.until("audio")["packets"]
    return np.frombuffer(b"".join(packets), "<i2")[: round(96_000 * seconds) : 2] / 32768
