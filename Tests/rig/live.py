"""Programs that send live sound: a line input, ffmpeg, ezstream, MPD and icecast2."""

import os
import socket
import subprocess
import threading
import time
from contextlib import suppress

import numpy as np

from rig.client import Client
from rig.probe import RATE, stereo_pcm
from rig.server import free_port
from rig.workspace import wait_for

BLOCK_SECONDS = 0.02
ENCODERS = {
    "mp3": "-c:a libmp3lame -b:a 128k -f mp3 -content_type audio/mpeg",
    "vorbis": "-c:a libvorbis -f ogg -content_type application/ogg",
    "opus": "-c:a libopus -f ogg -content_type audio/ogg",
    "flac": "-c:a flac -f ogg -content_type audio/ogg",
    "aac": "-c:a aac -f adts -content_type audio/aac",
}


class LineIn:
    """Writes 44100:16:2 to a pipe in real time, by a clock that is `ppm` fast."""

    def __init__(self, workspace, pipe, samples, ppm=0, loops=1):
        self.seconds, self.is_stopped = 0, False
        arguments = (pipe, stereo_pcm(samples), 1 + ppm / 1e6, loops)
        threading.Thread(target=self._write, args=arguments, daemon=True).start()
        workspace.callback(self.stop)

    def stop(self):
        self.is_stopped = True

    def _write(self, pipe, sound, speed, loops):
        size = 4 * round(44_100 * BLOCK_SECONDS)
        with suppress(OSError), pipe.open("wb", buffering=0) as file:
            start = time.monotonic()
            for offset in range(0, loops * len(sound), size):
                time.sleep(max(start + self.seconds / speed - time.monotonic(), 0))
                if self.is_stopped:
                    return
                file.write(sound[offset % len(sound) :][:size])
                self.seconds += BLOCK_SECONDS


def send_tone(workspace, address, *options, codec="mp3", hertz=440, seconds=60):
    """Starts ffmpeg as an Icecast source. `address` is PASSWORD@HOST:PORT/MOUNT."""
    command = ["ffmpeg", "-nostdin", "-v", "error", "-re", "-f", "lavfi"]
    command += ["-i", f"sine={hertz}:d={seconds}", "-ac", 2, *ENCODERS[codec].split(), *options]
    command += [f"icecast://source:{address}"]
    return workspace.spawn(command, stderr=subprocess.PIPE, env={"PATH": os.environ["PATH"]})


def source_address(room, key=None, port=None):
    return f"{key or room.dj_key}@127.0.0.1:{port or room.server.port}/live/{room.id}"


def start_ezstream(room, files, kind, tls="May"):
    folder = room.server.workspace.folder()
    (folder / "list.m3u").write_text("".join(f"{file}\n" for file in files))
    settings = folder / "ezstream.xml"
    settings.write_text(
        f"<ezstream><servers><server><hostname>127.0.0.1</hostname><port>{room.server.port}</port>"
        f"<password>{room.dj_key}</password><tls>{tls}</tls></server></servers>"
        f"<streams><stream><mountpoint>/live/{room.id}</mountpoint><format>{kind}</format>"
        "<stream_name>Late show</stream_name></stream></streams>"
        f"<intakes><intake><filename>{folder}/list.m3u</filename><stream_once>Yes</stream_once>"
        "</intake></intakes></ezstream>"
    )
    settings.chmod(0o600)
    return room.server.workspace.spawn(["ezstream", "-c", settings])


def play_with_mpd(workspace, file, pipe):
    """MPD listens only on a socket file, and announces nothing."""
    folder = workspace.folder()
    (folder / "mpd.conf").write_text(
        f'bind_to_address "{folder}/socket"\nzeroconf_enabled "no"\n'
        f'audio_output {{\ntype "fifo"\nname "Tutti"\npath "{pipe}"\nformat "44100:16:2"\n}}\n'
    )
    workspace.spawn(["mpd", "--no-daemon", folder / "mpd.conf"])
    control = workspace.enter_context(socket.socket(socket.AF_UNIX))
    wait_for(lambda: control.connect_ex(str(folder / "socket")) == 0, "MPD")
    control.sendall(f'add "file://{file}"\nplay\n'.encode())


class Icecast:
    """A station on loopback, which ffmpeg feeds with a tone."""

    def __init__(self, workspace):
        self.workspace, self.port = workspace, free_port()
        self.origin = f"http://127.0.0.1:{self.port}"
        self.url = f"{self.origin}/station"

    def start(self, hertz):
        settings = self.workspace.folder() / "icecast.xml"
        # It refuses to run as root.
        owner = "<changeowner><user>nobody</user><group>nogroup</group></changeowner>"
        settings.write_text(
            "<icecast><limits><clients>20000</clients></limits>"
            "<authentication><source-password>secret</source-password></authentication>"
            f"<listen-socket><port>{self.port}</port><bind-address>127.0.0.1</bind-address>"
            "</listen-socket><logging><accesslog>-</accesslog><errorlog>-</errorlog></logging>"
            f"<security>{owner * (os.geteuid() == 0)}</security></icecast>"
        )
        self.process = self.workspace.spawn(["icecast2", "-c", settings])
        wait_for(lambda: socket.create_connection(("127.0.0.1", self.port)).close() or 1, "icecast")
        address = f"secret@127.0.0.1:{self.port}/station"
        send_tone(self.workspace, address, "-ice_name", "Night Radio", hertz=hertz, seconds=600)
        wait_for(lambda: b" 200 " in self._ask("/station"), "the station")

    def set_title(self, title):
        assert b" 200 " in self._ask(f"/admin/metadata?mode=updinfo&mount=/station&song={title}")

    def _ask(self, path):
        with socket.create_connection(("127.0.0.1", self.port), 10) as connection:
            login = "Authorization: Basic c291cmNlOnNlY3JldA=="
            connection.sendall(f"GET {path} HTTP/1.0\r\n{login}\r\n\r\n".encode())
            return connection.recv(100)


def pitch(samples):
    return np.abs(np.fft.rfft(samples)).argmax() * RATE / len(samples)


def wait_for_pitch(room, hertz, seconds=30):
    """Until a listener is sent that tone."""

    def has_pitch(message):
        samples = np.frombuffer(b"".join(message["packets"]), "<i2")[::2]
        return len(samples) > 2000 and samples.std() > 300 and abs(pitch(samples) - hertz) < 25

    client = Client(room, {"codecs": ["pcm"]})
    client.until("audio", has_pitch, seconds)
    client.socket.shutdown()


def wait_for_state(room, test, what, seconds=30):
    return wait_for(lambda: test(state := room.state()) and state, what, seconds)


def wait_until_live(room):
    return wait_for_state(room, lambda state: state["live"] and not state["seeking"], "live sound")


def wait_for_queue(room):
    return wait_for_state(room, lambda state: not state["live"], "the queue")


def wait_for_title(room, title):
    return wait_for_state(room, lambda state: (state["track"] or {}).get("title") == title, title)
