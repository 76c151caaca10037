"""A small tagged library, with the kinds of album that the library's screens must show."""

from mutagen import id3

from rig.music import picture, tone

SYMPHONY = "Symphony No. 5 in C minor, Op. 67"
MOVEMENTS = ["I. Allegro con brio", "II. Andante con moto", "III. Scherzo"]
MARKUP = "<img src=x onerror=alert(1)>" + "W" * 40
# Artist, album and year, and each disc's titles.
ALBUMS = [
    ("Delta Quintet", "Blue Train", 1957, [["Notice", "Night Mail", "Sidings"], ["Encore"]]),
    ("Delta Quintet", "Rails", 1990, [["Train of Blue", "Blue Train Blues"]]),
    ("Harbour Orchestra", "Fifth", 1971, [[f"{SYMPHONY}: {each}" for each in MOVEMENTS]]),
    ("Moth & Lantern", "Zoë", 2020, [[MARKUP, "晴天"]]),
    *[("Overpass", f"Volume {number}", 2000, [[f"Song {number}"]]) for number in range(1, 37)],
]


def make_collection(workspace):
    """Every track lasts two minutes. The covers are wider than they are tall."""
    folder, scratch = workspace.folder(), workspace.folder()
    options = ["-ar", 8000, "-ac", 1, "-b:a", "8k", "-id3v2_version", 0]
    sound = tone(scratch / "a.mp3", *options, seconds=120).read_bytes()
    cover = picture(scratch / "a.png", "teal").read_bytes()
    for artist, album, year, discs in ALBUMS:
        (place := folder / artist / album).mkdir(parents=True)
        (place / "cover.png").write_bytes(cover)
        for disc, titles in enumerate(discs, 1):
            for number, title in enumerate(titles, 1):
                (path := place / f"{disc}-{number}.mp3").write_bytes(sound)
                values = {"TIT2": title, "TPE1": artist, "TALB": album, "TDRC": year}
                tags = id3.ID3()
                for name, value in (values | {"TPOS": disc, "TRCK": number}).items():
                    tags.add(getattr(id3, name)(encoding=3, text=str(value)))
                tags.save(path)
    (folder / "broken.mp3").write_text("Not audio")
    return folder


def ids(server, *titles):
    known = {track["title"]: track["id"] for track in server.tracks()}
    return [known[title] for title in titles]
