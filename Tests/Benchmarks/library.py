"""What a large library, a long file and a large upload cost."""

import argparse
import io
import random
import time
from urllib.parse import quote

import mutagen
import numpy as np

from rig.browser import LAN_HOST, Chromium
from rig.measuring import Witness, timed
from rig.music import picture, tone
from rig.party import probe_folder
from rig.server import Room, Server
from rig.workspace import Workspace, wait_for

SYLLABLES = ["ka", "lo", "mé", "ri", "sun", "ta", "ve", "no", "ar", "el", "the ", "月", "心", "ソ"]
# Of every 20 albums, by extension.
MIX = ["mp3"] * 11 + ["flac"] * 4 + ["m4a"] * 3 + ["ogg", "opus"]


def make_library(workspace, count):
    """Tagged tracks of 3 s, ten to an album and five albums to an artist."""
    folder, chance = workspace.folder(), random.Random(1)
    models = {
        kind: tone(workspace.path / f"model.{kind}", seconds=3).read_bytes() for kind in set(MIX)
    }

    def phrase():
        return " ".join("".join(chance.choices(SYLLABLES, k=3)) for _ in range(2)).title()

    for index in range(count):
        if index % 50 == 0:
            artist = phrase()
        if index % 10 == 0:
            album, kind = phrase(), MIX[index // 10 % len(MIX)]
            (folder / artist / album).mkdir(parents=True, exist_ok=True)
        title, data = phrase(), io.BytesIO(models[kind])
        tags = mutagen.File(data, easy=True)
        tags.update(
            title=title,
            artist=artist,
            album=album,
            tracknumber=str(index % 10 + 1),
            genre=f"Genre {index // 50 % 30}",
        )
        data.seek(0)
        tags.save(data)
        (folder / artist / album / f"{index % 10 + 1:02} {title}.{kind}").write_bytes(
            data.getvalue()
        )
    return folder


def megabytes(process, field):
    with open(f"/proc/{process}/status") as status:
        return next(int(line.split()[1]) for line in status if line.startswith(field)) * 1024 / 1e6


def memory(server):
    helpers = sum(megabytes(each, "RssAnon") for each in server.helpers())
    return (
        f"peak {megabytes(server.process.pid, 'VmHWM'):.0f} MB, and {helpers:.0f} MB in helpers now"
    )


def wait_for_scan(server):
    wait_for(lambda: not server.call("/api/library")["scanning"], "the scan", 900)


def scale(workspace, options):
    """A first scan, a rescan, a restart and searches, while a room plays."""
    folder = make_library(workspace, options.tracks)
    start = time.monotonic()
    server = Server(workspace, probe_folder(workspace, 60), folder, waits=False)
    witness = Witness(Room(server, wait_for(server.tracks, "the first track")[:1]))
    wait_for_scan(server)
    total = server.call("/api/tracks?limit=0")["total"]
    print(f"first scan   {total} tracks searchable after {time.monotonic() - start:.1f} s")
    print("rescan      ", *(f"{timed(server.rescan):.2f} s" for _ in range(3)))
    chance = random.Random(2)
    words = [word for track in server.tracks() for word in track["title"].split()]
    queries = [
        " ".join(
            word[: chance.randint(1, 6)] for word in chance.sample(words, chance.randint(1, 2))
        )
        for _ in range(300)
    ]
    paths = {"search": [f"/api/tracks?q={quote(query)}" for query in queries]}
    paths["browse"] = [f"/api/{kind}" for kind in ("artists", "albums", "genres", "folders")] * 5
    for name, group in paths.items():
        times = [1000 * timed(lambda path=path: server.request(path)) for path in group]
        median, p99, worst = np.percentile(times, [50, 99, 100])
        print(f"{name:12} median {median:.1f} ms, p99 {p99:.1f} ms, worst {worst:.1f} ms")
    listed = [track["path"] for track in server.tracks()] * 20
    seconds = timed(lambda: server.call("/api/playlists", "\n".join(listed).encode()))
    print(f"playlist     {len(listed)} entries imported in {seconds:.2f} s")
    print(f"memory       {memory(server)}")
    print(f"listener     {witness.report()}")
    server.kill()
    serving = timed(lambda: server.start(waits=False))
    scanned = timed(lambda: wait_for_scan(server))
    print(f"restart      serving after {serving:.2f} s, scanned {scanned:.2f} s later")
    print(f"memory       {memory(server)}")


def mistyped(word, chance):
    """With a letter left out, doubled, changed, or swapped with the next."""
    at = chance.randrange(len(word) - 1)
    first, second = word[at : at + 2]
    middle = chance.choice([second, first * 2 + second, "x" + second, second + first])
    return word[:at] + middle + word[at + 2 :]


def choose(workspace, options):
    """The one search, with typos, the shelves, and the album grid in Chromium."""
    folder = make_library(workspace, options.tracks)
    cover = picture(workspace.path / "cover.jpg", "teal", "1400x1400").read_bytes()
    for album in folder.glob("*/*"):
        (album / "cover.jpg").write_bytes(cover)
    server, chance = Server(workspace, folder, waits=False), random.Random(2)
    wait_for_scan(server)
    server.call(f"{server.first_room()}/intents", {"type": "pause"})
    tracks = server.call("/api/tracks?sort=random&limit=500")["tracks"]
    names = [chance.choice([each["title"], each["album"], *each["artists"]]) for each in tracks]
    queries = {
        "as typed": [name[: chance.randint(1, len(name))] for name in names],
        "one typo": [mistyped(name, chance) for name in names],
        "no match": [f"{name} qqqqzz"[-20:] for name in names],
    }
    paths = {
        kind: [f"/api/search?limit=20&q={quote(query)}" for query in group]
        for kind, group in queries.items()
    }
    orders = ["added", "played", "plays", "artist", "year"]
    paths["albums"] = [f"/api/albums?sort={order}" for order in orders] * 20
    for kind, group in paths.items():
        times = [1000 * timed(lambda path=path: server.request(path)) for path in group]
        median, p95, worst = np.percentile(times, [50, 95, 100])
        print(f"{kind:10} median {median:.1f} ms, p95 {p95:.1f} ms, worst {worst:.1f} ms")
    found = sum(server.call(path)["top"] is not None for path in paths["one typo"])
    print(f"typos      {found} of {len(names)} found something")

    room, page = Room(server, []), Chromium(workspace)
    page.resize(1440, 900)
    page.before_each_page("performance.setResourceTimingBufferSize(1e5)")
    page.open(room.url(LAN_HOST, key=room.dj_key).replace("#", "?remote#"))
    page.shows(".screen", " albums")
    counts, scroller = [], "document.querySelector('.screen .scroller')"
    for step in range(1, 41):
        page.evaluate(f"{scroller}.scrollTop = {scroller}.scrollHeight * {step / 40}")
        time.sleep(0.4)
        counts.append(
            page.evaluate("['.tiles > *', '*'].map(e => document.querySelectorAll(e).length)")
        )
    addresses = page.evaluate("performance.getEntriesByType('resource').map(e => e.name)")
    sizes = {address.partition("size=")[2] for address in addresses}
    tiles, elements = np.max(counts, axis=0)
    print(f"grid       at most {tiles} tiles and {elements} elements in the page")
    print("covers     asked for at", *filter(None, sizes), "pixels")
    print(f"memory     {memory(server)}")


def upload(workspace, _):
    """300 MB over loopback, and its analysis, while a room plays."""
    song = tone(workspace.path / "long.wav", seconds=1563).read_bytes()
    server = Server(workspace, probe_folder(workspace, 60))
    room = Room(server)
    witness = Witness(room)
    time.sleep(3)
    seconds = timed(lambda: server.call(f"{room.path}/uploads", song))
    server.wait_for_analysis()
    time.sleep(8)
    print(f"{len(song) / 1e6:.0f} MB in {seconds:.1f} s; {memory(server)}; {witness.report()}")


if __name__ == "__main__":
    scenarios = {each.__name__: each for each in (scale, choose, upload)}
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(f"{name:8}{each.__doc__}" for name, each in scenarios.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("scenario", choices=scenarios)
    parser.add_argument("--tracks", type=int, default=50_000)
    arguments = parser.parse_args()
    with Workspace() as workspace:
        scenarios[arguments.scenario](workspace, arguments)
