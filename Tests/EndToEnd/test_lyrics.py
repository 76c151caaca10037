"""Lyrics and transcripts, from files as people's tools save them."""

import mutagen
import pytest
from mutagen import id3

from rig.feeds import feed, item, subscribe
from rig.music import tone
from rig.server import Server
from rig.workspace import Workspace

LRC = "[ar:Someone]\n[00:01.50]Low water\n[00:03.00]High tide\n"
TIMED = [(1.5, "Low water"), (3, "High tide")]
PLAIN = [(None, "Low water"), (None, "High tide")]
VERSES = {
    "utf-8": ["Grüße aus der Ferne", "晴れた空の下で"],
    "utf-8-sig": ["Grüße aus der Ferne", "晴れた空の下で"],
    "utf-16": ["Grüße aus der Ferne", "晴れた空の下で"],
    "cp1252": ["Grüße über das große Meer", "Schön wär’s, für immer hier zu sein"],
    "shift_jis": ["晴れた空の下で待っている", "あの日の約束を忘れないで"],
    "gbk": ["我们在海边等待着天亮", "这一首歌是为你而唱的"],
    "big5": ["我們在海邊等待著天亮", "這一首歌是為你而唱的"],
    "euc-kr": ["우리는 바닷가에서 아침을 기다린다", "이 노래는 너를 위한 것이다"],
    "cp1251": ["Мы ждём рассвета у самого моря", "Эта песня только для тебя"],
}


def add_frame(path, frame):
    tags = id3.ID3(tone(path))
    tags.add(frame)
    tags.save()


@pytest.fixture(scope="module")
def server():
    with Workspace() as workspace:
        folder = workspace.folder()
        add_frame(folder / "uslt.mp3", id3.USLT(lang="eng", text="Low water\r\nHigh tide"))
        add_frame(folder / "uslt-lrc.mp3", id3.USLT(lang="XXX", desc="timed", text=LRC))
        lines = [(text, round(1000 * start)) for start, text in TIMED]
        add_frame(folder / "sylt.mp3", id3.SYLT(lang="eng", format=2, type=1, text=lines))
        for name, field in [
            ("lyrics.flac", "LYRICS"),
            ("unsynced.ogg", "UNSYNCEDLYRICS"),
            ("atom.m4a", "©lyr"),
        ]:
            file = mutagen.File(tone(folder / name))
            file[field] = LRC
            file.save()
        tone(folder / "Beside.flac", lyrics="The tag has no times")
        (folder / "beside.LRC").write_text(LRC)
        tone(folder / "broken.flac")
        (folder / "broken.lrc").write_bytes(bytes(range(256)) * 40)
        tone(folder / "none.flac")
        for encoding in VERSES:
            tone(folder / f"{encoding}.flac")
        server = Server(workspace, folder, "--allow-private-feeds")
        server.folder = folder
        yield server


def lyrics(server, track):
    lines = server.call(f"/api/tracks/{track['id']}/lyrics")["lines"]
    return [(line["start"], line["text"]) for line in lines]


def lyrics_of_file(server, name):
    return lyrics(server, next(each for each in server.tracks() if each["path"].endswith(name)))


def test_tags_and_files_beside_the_music_are_read(server):
    expected = {"uslt.mp3": PLAIN, "broken.flac": [], "none.flac": []}
    timed = ["uslt-lrc.mp3", "sylt.mp3", "lyrics.flac", "unsynced.ogg", "atom.m4a", "Beside.flac"]
    expected |= dict.fromkeys(timed, TIMED)
    assert {name: lyrics_of_file(server, name) for name in expected} == expected


def test_a_file_in_any_usual_encoding_is_read(server):
    found = {}
    for n, (encoding, verse) in enumerate(VERSES.items()):
        ending = ["\n", "\r\n", "\r"][n % 3]
        text = ending.join(f"[00:0{start}.00]{line}" for start, line in enumerate(verse, 1))
        (server.folder / f"{encoding}.lrc").write_bytes(text.encode(encoding))
        found[encoding] = [line for _, line in lyrics_of_file(server, f"{encoding}.flac")]
    assert found == VERSES


def test_an_episodes_transcript_is_fetched_by_the_server(server, host):
    audio = host.serve("/a.mp3", (server.folder / "uslt.mp3").read_bytes())
    vtt = "WEBVTT\n\n00:01.500 --> 00:03.000\nLow water\n\n00:03.000 --> 00:04.000\nHigh tide\n"
    srt = vtt.replace("WEBVTT\n\n", "").replace("00:0", "00:00:0").replace(".", ",")
    items = []
    for day, (kind, text) in enumerate([("text/vtt", vtt), ("application/x-subrip", srt)], 1):
        link = f'<podcast:transcript url="{host.serve(f"/{day}", text)}" type="{kind}"/>'
        items.append(item(kind, f"{audio}?{day}", day, extra=link))
    items.append(item("None", audio, 3))
    _, episodes = subscribe(server, host.serve("/feed", feed(*items)))
    assert [lyrics(server, each) for each in episodes] == [[], TIMED, TIMED]
