"""A feed of 3,000 episodes, and a 2.5-hour episode from a bad host, while another room plays."""

import time

from rig.client import Client
from rig.feeds import Host, feed, item, subscribe
from rig.measuring import Witness, time_seek, time_until_due, timed
from rig.music import ffmpeg
from rig.party import probe_folder
from rig.server import Room, Server
from rig.workspace import Workspace, wait_for

NOTES = '<p>At 12:30 we turn to <a href="https://example.test/owls">owls</a> &amp; rain.</p>' * 30
TARGET = 2 * 3600 + 600


def large_feed(server, host):
    items = [item(f"Episode {n}", f"/{n}.mp3", n % 28 + 1, "1:02:03", NOTES) for n in range(3000)]
    body = feed(*items)
    seconds = [timed(lambda n=n: subscribe(server, host.serve(f"/{n}.xml", body))) for n in "abc"]
    assert [each["total"] for each in server.call("/api/feeds")["feeds"]] == [3000] * 3
    print(f"feed of {len(body) / 1e6:.1f} MB ", *(f"{each:.2f} s" for each in seconds))


def long_episode(server, host, witness):
    source = ["-f", "lavfi", "-i", "anoisesrc=d=60:r=44100", "-b:a", "64k"]
    body = ffmpeg(*source, "-write_xing", 0, "-id3v2_version", 0, "-f", "mp3", "-") * 150
    bad = {"bytes_per_second": 2e6, "takes_ranges": False, "drops_at": [3_000_000, 9_000_000]}
    audio = host.redirect("/a", host.redirect("/b", host.serve("/c", body, **bad)))
    _, [episode] = subscribe(server, host.serve("/long.xml", feed(item("Long", audio))))
    room = Room(server, [])
    client = Client(room, {"codecs": ["opus"]})
    first = time_until_due(client, lambda: room.send("playEpisode", episode=episode["id"]))
    print(f"first sound       {first:.2f} s, of {len(body) / 1e6:.0f} MB")
    print(f"seek to 2:10:00   {time_seek(room, client, TARGET):.1f} s")
    time.sleep(3)
    print(f"the other room    {witness.report()}")
    before, state = len(host.asked("/c")), room.state()
    assert state["download"], "the restart is to come in mid-download"
    server.kill()
    start = time.monotonic()
    server.start()
    position = Client(room, {"codecs": ["opus"]}).until("audio")["position"]
    print(f"restart           audio after {time.monotonic() - start:.2f} s,", end=" ")
    print(f"{position - state['position']:+.1f} s from where it was")
    wait_for(lambda: room.state()["track"]["analysed"], "the whole file", 180)
    [cached] = (server.data / "cache/episodes").iterdir()
    assert cached.read_bytes() == body
    print(f"requests          {before}, and {len(host.asked('/c')) - before} after the restart")


with Workspace() as workspace:
    server = Server(workspace, probe_folder(workspace, 60), "--allow-private-feeds")
    host, witness = Host(workspace), Witness(Room(server))
    large_feed(server, host)
    long_episode(server, host, witness)
