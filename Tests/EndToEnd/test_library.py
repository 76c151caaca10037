import base64
import hashlib
import re
import shutil

import mutagen
import mutagen.flac
import numpy as np
import pytest

from rig.client import Client
from rig.music import pcm, picture, pixels, tone
from rig.server import Room, Server
from rig.workspace import wait_for

TAGS = {"title": "Café 父", "artist": "Zoë", "album": "Live", "album_artist": "Band"}
TAGS |= {"disc": "2/2", "track": "3/9", "date": "1997", "genre": "Folk"}
CHAPTERS = ";FFMETADATA1\n" + "".join(
    f"[CHAPTER]\nTIMEBASE=1/1000\nSTART={start}\nEND={start + 500}\ntitle={title}\n"
    for start, title in [(0, "One"), (500, "Two")]
)


@pytest.fixture
def folder(workspace):
    return workspace.folder()


def by_path(server):
    return {track["path"]: track for track in server.tracks()}


def test_every_format_is_read_by_content_and_the_folder_is_left_alone(workspace, folder):
    extras = workspace.folder()
    cover = picture(extras / "red.png", "red")
    (extras / "chapters").write_text(CHAPTERS)
    chaptered = ["-i", extras / "chapters"]
    covered = [
        *chaptered,
        "-i",
        cover,
        "-map",
        "0",
        "-map",
        "2",
        "-c:v",
        "copy",
        "-disposition:v",
        "attached_pic",
    ]
    files = {
        "a.mp3": covered,
        "a.flac": covered,
        "a.m4a": covered,
        "a.m4b": [*covered, "-c:a", "alac"],
        "a.ogg": [],
        "a.opus": [],
        "a.aiff": [*covered, "-write_id3v2", 1],
        "a.wav": [],
    }
    for index, (name, options) in enumerate(files.items()):
        path = tone(folder / name, *options, **TAGS)
        if name in ("a.ogg", "a.opus"):
            block, tags = mutagen.flac.Picture(), mutagen.File(path)
            block.data, block.mime = cover.read_bytes(), "image/png"
            tags["metadata_block_picture"] = base64.b64encode(block.write()).decode()
            tags.update(
                chapter001="00:00:00.000",
                chapter001name="One",
                chapter002="00:00:00.500",
                chapter002name="Two",
            )
            tags.save()
        path.rename(folder / f"{name}.{['mp3', 'flac', 'txt'][index % 3]}")

    def contents():
        return {
            path: (path.stat().st_ctime_ns, hashlib.sha1(path.read_bytes()).digest())
            for path in folder.iterdir()
        }

    before = contents()
    server = Server(workspace, folder)
    server.wait_for_analysis()
    assert len(server.tracks()) == len(files)
    for path, track in by_path(server).items():
        fields = [
            track[name]
            for name in ("title", "artists", "album", "number", "year", "genres", "duration")
        ]
        assert fields == ["Café 父", ["Zoë"], "Live", 3, 1997, ["Folk"], 1], path
        if path.startswith("a.wav"):
            continue
        assert (track["albumArtist"], track["disc"]) == ("Band", 2), path
        width, height, colour = pixels(server.request(f"/{track['cover']}&size=90", key=None).body)
        assert (width, height) == (90, 60) and colour == pytest.approx([255, 0, 0], abs=8), path
        if not path.startswith("a.flac"):
            assert track["chapters"] == [
                {"title": "One", "start": 0, "picture": None},
                {"title": "Two", "start": 0.5, "picture": None},
            ], path
    assert contents() == before


def test_files_as_tools_and_recorders_leave_them(workspace, folder):
    scratch, video = workspace.folder(), ["-f", "lavfi", "-i", "color=red:s=32x32:d=1"]
    tone(folder / "...And Justice/.38.mp3", title="Plays")
    tone(folder / "picture first.ogg", *video, "-map", 1, "-map", 0, title="Plays")
    tone(folder / "unplaced.opus", "-mapping_family", 255, title="Plays")
    tone(folder / "wrapped.wav", "-c:a", "libmp3lame", title="Plays")
    tag = b"ID3\3\0\0\0\0\0\x0a" + bytes(10)
    (folder / "padded.flac").write_bytes(
        tag + bytes(5000) + tone(scratch / "a.flac", title="Plays").read_bytes()
    )
    (folder / "Plays.aac").write_bytes(tone(scratch / "a.aac").read_bytes()[100:])
    tone(folder / "IMG_0001.MOV", *video)
    server = Server(workspace, folder)
    server.wait_for_analysis()
    found = {
        path: (track["title"], round(track["duration"], 1))
        for path, track in by_path(server).items()
    }
    assert len(found) == 6 and set(found.values()) == {("Plays", 1)}, found
    assert server.call("/api/library")["skipped"] == 0


def test_covers_and_waveforms_need_their_key_or_a_reason_to_see_them(workspace, folder):
    tone(folder / "a/1.flac", "-af", "volume=0:enable='gte(t,1)'", seconds=2)
    picture(folder / "a/COVER.JPG", "blue", "100x100")
    tone(folder / "b/2.flac")
    (folder / "b/folder.png").write_bytes(b"\x89PNG broken")
    server = Server(workspace, folder)
    server.wait_for_analysis()
    good, bad = server.tracks()
    assert pixels(server.request(f"/{good['cover']}", key=None).body)[:2] == (100, 100)
    assert server.refusal(f"/{bad['cover']}") == (404, "no_cover")
    assert server.refusal(f"/{good['cover']}&size=99999") == (400, "invalid_field")
    bare = f"/api/tracks/{good['id']}/cover"
    keys = [None, Room(server, [bad]).listen_key, Room(server, [good]).listen_key]
    assert [server.request(f"{bare}?key=wrong", key=key).status for key in keys] == [401, 404, 200]
    assert server.call(f"/{good['waveform']}&points=1", key=None) == {
        "from": 0,
        "to": 2,
        "peaks": [128],
    }
    zoomed = server.call(f"/{good['waveform']}&from=0.5&to=1.5", key=None)["peaks"]
    assert (len(zoomed), zoomed[:25], zoomed[-20:]) == (50, [128] * 25, [0] * 20)
    assert server.call(f"/{good['waveform']}&from=9")["peaks"] == []
    for query in ("from=nan", "from=2&to=1", "points=0", "to=1e99"):
        assert server.refusal(f"/{good['waveform']}&{query}") == (400, "invalid_field")


def test_the_library_is_searched_and_browsed_and_lists_what_it_skipped(workspace, folder):
    tone(folder / "Rock & Roll/1.mp3", title="晴天", artist="C++ = 周", album="叶", genre="Pop")
    tone(folder / "Other/2.mp3", title="Élan", artist="Ada")
    (folder / "Other/\x1b[2Jbad.flac").write_bytes(b"fLaC")
    server = Server(workspace, folder)
    (album,) = server.call("/api/albums")["albums"]
    queries = [
        "q=%E6%99%B4",
        "artist=C%2B%2B+%3D+%E5%91%A8",
        "genre=pop",
        "folder=Rock+%26+Roll",
        f"album={album['id']}",
    ]
    for query in queries:
        assert [track["title"] for track in server.call(f"/api/tracks?{query}")["tracks"]] == [
            "晴天"
        ]
    assert server.call("/api/artists?limit=1")["artists"] == [
        {"id": "Ada", "name": "Ada", "count": 1, "cover": None}
    ]
    assert server.call("/api/folders")["total"] == 2
    (skipped,) = server.call("/api/library/skipped")["skipped"]
    assert skipped["path"].endswith("bad.flac") and "damaged" in skipped["reason"]
    wait_for(lambda: "Found 2 tracks (2 new, 1 skipped)" in server.output(), "the summary")
    assert "\x1b" not in server.output()
    listener = Room(server).listen_key
    for path in (
        "artists",
        "albums",
        "genres",
        "folders",
        "library",
        "library/skipped",
        "playlists",
    ):
        assert server.refusal(f"/api/{path}", key=listener) == (403, "forbidden")


def test_added_and_moved_files_show_without_a_restart(workspace, folder):
    tone(folder / "1.flac", seconds=5)
    server = Server(workspace, folder)
    (first,) = server.tracks()
    room = Room(server)
    tone(folder / "new/deep/2.ogg")
    (folder / "1.flac").rename(folder / "new/moved.flac")
    wait_for(lambda: set(by_path(server)) == {"new/deep/2.ogg", "new/moved.flac"}, "the changes")
    assert by_path(server)["new/moved.flac"]["id"] == first["id"]
    # Autoplay has gone round these short tracks again meanwhile.
    assert len({entry["track"]["id"] for entry in server.call(server.first_room())["queue"]}) == 2
    room.send("play")
    assert pcm(room, 0.5).max() > 0.1


def test_a_missing_drive_costs_no_queue_or_playlist_its_tracks(workspace, music):
    drive = workspace.folder() / "drive"
    shutil.copytree(music, drive)
    server = Server(workspace, drive)
    room, ids = Room(server), [track["id"] for track in server.tracks()]
    room.send("seek", position=7)
    room.send("pause")
    playlist = server.call(f"{room.path}/playlists", {"name": "Kept"})["id"]
    server.kill()
    drive.rename(drive.with_name("away"))
    server.start()
    server.wait_for_output("keep their places")
    assert server.tracks() == []
    assert [
        (entry["track"]["id"], entry["track"]["missing"]) for entry in room.state()["queue"]
    ] == [(each, True) for each in ids]
    assert [track["id"] for track in server.call(f"/api/playlists/{playlist}")["tracks"]] == ids
    drive.with_name("away").rename(drive)
    wait_for(lambda: [track["id"] for track in server.tracks()] == ids, "the drive")
    assert room.state()["position"] == 7
    room.send("play")
    assert pcm(room, 0.5).std() > 0.01


def test_real_music_replaces_the_demo_tunes_and_an_unserved_folder_is_silent(
    workspace, music, folder
):
    server = Server(workspace, None)
    server.command.insert(2, music)
    server.restart()
    state = server.call(server.first_room())
    assert state["playing"] and [entry["track"]["title"] for entry in state["queue"]] == [
        f"Probe {n}" for n in range(3)
    ]
    room = Room(server)
    server.command[2] = folder
    server.restart()
    client = Client(room, {"key": room.dj_key})
    client.send("play", id=1)
    assert client.until("result")["error"]["code"] == "unplayable_track"


def test_loudness_is_evened_out_unless_the_room_says_no(workspace, folder):
    for name, level in [("loud", 0.8), ("quiet", 0.1)]:
        tone(folder / f"{name}.flac", seconds=20, level=level)
    for number, level in [(1, 0.4), (2, 0.1)]:
        tone(folder / f"z{number}.flac", seconds=2, level=level, album="One", track=number)
    server = Server(workspace, folder)
    server.wait_for_analysis()
    loud, quiet, *album = server.tracks()

    def playing(tracks):
        room = Room(server, tracks)
        client = Client(room, {"codecs": ["pcm"]})
        client.until("welcome")
        room.send("play")
        return room, client

    room, client = playing(album)
    first, second = np.split(pcm(room, 4, client), 2)
    assert first.max() / second.max() == pytest.approx(4, rel=0.01) and first.max() < 0.3
    for track in (loud, quiet):
        room, client = playing([track])
        assert 20 * np.log10(pcm(room, 1, client).max()) == pytest.approx(-14, abs=0.2)
    room.send("setOptions", levelling=False)
    assert (
        client.until("state", lambda state: state["splice"]["seamless"])["options"]["levelling"]
        is False
    )
    assert pcm(room, 1, client).max() == pytest.approx(0.1, abs=0.001)
    change = {"type": "setOptions", "levelling": True}
    assert server.refusal(f"{room.path}/intents", change, key=room.listen_key) == (403, "forbidden")


def test_playlists_are_imported_saved_exported_and_found_in_folders(workspace, folder):
    for name in ("Zoë/1.mp3", "Zoë/2.mp3"):
        tone(folder / name)
    (folder / "Zoë/Back to front.m3u").write_text("2.mp3\n1.mp3\n")
    server = Server(workspace, folder)
    room, other = Room(server), Room(server)

    def paths(playlist):
        return [
            track["path"] for track in server.call(f"/api/playlists/{playlist['id']}")["tracks"]
        ]

    (found,) = server.call("/api/playlists")["playlists"]
    assert (found["name"], paths(found)) == ("Back to front", ["Zoë/2.mp3", "Zoë/1.mp3"])
    text = "# padding\r\n" * 20_000 + f"C:\\Music\\Zoë\\2.mp3\r\n{__file__}\r\n"
    imported = server.call("/api/playlists?name=Old", text.encode("cp1252"), key=room.dj_key)
    assert paths(imported) == ["Zoë/2.mp3"]
    assert [(miss["line"], miss["entry"]) for miss in imported["notFound"]] == [(20_002, __file__)]
    saved = server.call(f"{room.path}/playlists", {"name": 'A "b"\r\nX: y'}, key=room.dj_key)
    server.restart()
    exported = server.request(f"/api/playlists/{saved['id']}/m3u8").body
    assert re.findall(r"(?m)^[^#].*", exported.decode()) == ["Zoë/1.mp3", "Zoë/2.mp3"]
    assert server.call("/api/playlists", exported)["name"] == 'A "b" X: y'
    assert server.refusal("/api/playlists", b"") == (400, "invalid_playlist")
    assert server.refusal("/api/playlists", bytes(5 << 20)) == (413, "too_large")
    attempts = [
        (found, server.token),
        (saved, other.host_key),
        (saved, room.dj_key),
        (saved, room.dj_key),
    ]
    statuses = [
        server.request(f"/api/playlists/{each['id']}", key=key, method="DELETE").status
        for each, key in attempts
    ]
    assert statuses == [403, 403, 200, 404]
