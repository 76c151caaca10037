"""Debian's mpc, ncmpcpp and python3-mpd as remotes for a room."""

import select
import socket
import subprocess

import mpd
import pytest

from rig.collection import MOVEMENTS, ids, make_collection
from rig.music import pixels, tone
from rig.server import Room, Server
from rig.workspace import Workspace, wait_for

ALBUM = "Delta Quintet/Blue Train"
TITLES = ["Notice", "Night Mail", "Sidings", "Encore"]


@pytest.fixture(scope="module")
def server():
    with Workspace() as workspace:
        music = make_collection(workspace)
        tone(music / 'Odd/a\nOK "b".flac', title="One\nOK\nfile: two", artist="It's")
        server = Server(workspace, music, "--mpd-port", 0)
        server.music, server.address = music, ("127.0.0.1", server.port_for("MPD"))
        yield server


@pytest.fixture
def room(server):
    return Room(server, [])


def connect(room, key=None):
    client = mpd.MPDClient()
    client.timeout = client.idletimeout = 20
    client.connect(*room.server.address)
    if key != "":
        client.password(key or room.dj_key)
    return client


def titles(songs):
    return [each["title"] for each in songs if "title" in each]


def queued(room):
    return [each["track"]["title"] for each in room.state()["queue"]]


def refusal(act, *arguments):
    with pytest.raises(mpd.CommandError) as caught:
        act(*arguments)
    return caught.value.errno.value


def talk(room, data, key=True):
    """Sends raw bytes, and returns the lines up to the end of the connection."""
    password = f"password {room.dj_key}\n".encode() if key else b""
    with socket.create_connection(room.server.address, timeout=20) as connection:
        connection.sendall(password + data)
        return connection.makefile().read().splitlines()[1 + key :]


def test_python_mpd_browses_and_searches(room):
    client = connect(room)
    assert {"directory": "Delta Quintet"} in client.lsinfo()
    songs = client.lsinfo(ALBUM)
    assert titles(songs) == TITLES and songs[3].items() >= {"disc": "2", "date": "1957"}.items()
    assert len(titles(client.listallinfo())) == int(client.stats()["songs"]) == 48
    assert client.listall("Delta Quintet")[:2] == [{"directory": ALBUM}, {"file": songs[0]["file"]}]
    assert titles(client.search("any", "ZOË", "title", "晴")) == ["晴天"]
    assert client.find("title", "notice") == []
    expression = (
        "((albumartist == 'Delta Quintet') AND (!(title contains 'Blue')) AND (disc != '2'))"
    )
    assert titles(client.find(expression, "sort", "-Title", "window", "0:2")) == [
        "Sidings",
        "Notice",
    ]
    assert titles(client.find("(artist == 'It\\'s')")) == ["One OK file: two"]
    assert len(
        client.find("(base 'Harbour Orchestra')", "(modified-since '2001-01-01T00:00:00Z')")
    ) == len(MOVEMENTS)
    assert client.list("album", "(artist starts_with 'Delta')", "group", "date") == [
        {"date": "1957", "album": "Blue Train"},
        {"date": "1990", "album": "Rails"},
    ]
    assert refusal(client.list, "artist", "group", "artistsort") == 2
    assert client.list("composer") == [{"composer": ""}]
    assert client.count("album", "Rails") == {"songs": "2", "playtime": "240"}
    assert [refusal(client.find, each) for each in ("(title =~ 'a')", "(mood", "(" * 99)] == [2] * 3
    assert refusal(client.lsinfo, "../..") == 50

    [odd] = client.lsinfo("Odd")
    client.add(odd["file"])
    assert titles(client.playlistinfo()) == ["One OK file: two"]
    assert client.readpicture(odd["file"]) == {} and refusal(client.albumart, odd["file"]) == 50
    for read in (client.albumart, client.readpicture):
        assert pixels(read(songs[0]["file"])["binary"])[:2] == (512, 341)
    client.tagtypes("clear")
    assert "title" not in client.lsinfo(ALBUM)[0]


def test_python_mpd_edits_the_queue_and_steers(room):
    client = connect(room)
    client.add(ALBUM)
    version, entries = client.status()["playlist"], [each["id"] for each in client.playlistinfo()]
    assert entries == [str(each["id"]) for each in room.state()["queue"]]
    client.swap(2, 3)
    assert client.plchangesposid(version) == [
        {"cpos": "2", "id": entries[3]},
        {"cpos": "3", "id": entries[2]},
    ]
    client.move((0, 2), 2)
    assert queued(room) == ["Encore", "Sidings", "Notice", "Night Mail"]
    client.moveid(entries[1], 0)
    client.playid(entries[3])
    added = client.addid("Delta Quintet/Rails/1-1.mp3", "+0")
    client.delete((3,))
    assert queued(room) == titles(client.plchanges(0)) == ["Night Mail", "Encore", "Train of Blue"]
    assert titles(client.playlistsearch("title", "blue")) == titles(client.playlistid(added))
    client.pause(1)
    client.seekcur(30)
    client.seekcur("-4.5")
    client.setvol(40)
    client.volume(-5)
    client.single(1)
    client.crossfade(3)
    wanted = {"state": "pause", "song": "1", "nextsongid": added, "elapsed": "25.500"}
    wanted |= {"volume": "35", "repeat": "1", "single": "1", "xfade": "3"}
    assert client.status().items() >= wanted.items()
    state = room.settled_state()
    assert (state["position"], state["repeat"], state["options"]["volume"]) == (25.5, "one", 0.35)
    client.next()
    client.stop()
    assert (client.status()["state"], client.currentsong()["id"]) == ("stop", added)
    assert [refusal(client.play, 9), refusal(client.deleteid, 999), refusal(client.consume, 1)] == [
        2,
        50,
        2,
    ]

    # With autoplay on, what is added after a clear must still play first.
    room.send("setOptions", autoplay=True)
    client.command_list_ok_begin()
    client.clear()
    client.searchadd("title", "sidings")
    client.play()
    client.currentsong()
    assert client.command_list_end()[-1]["title"] == "Sidings"


def test_changes_add_up_between_calls_of_idle(server, room):
    client = connect(room)
    room.send("enqueue", tracks=ids(server, *TITLES))
    room.send("setOptions", volume=0.5)
    assert client.idle("mixer") == ["mixer"] and "playlist" in client.idle()
    for intent, fields in [("play", {}), ("seek", {"position": 9}), ("pause", {})]:
        room.send(intent, **fields)
        assert client.idle("player", "playlist", "mixer") == ["player"]
    room.send("setRepeat", mode="all")
    server.call(f"{room.path}/playlists", {"name": "Idle"})
    assert client.idle("stored_playlist", "options") == ["stored_playlist", "options"]
    (server.music / "new.mp3").write_bytes((server.music / ALBUM / "1-1.mp3").read_bytes())
    server.rescan()
    assert client.idle("database") == ["database"] and client.lsinfo("new.mp3")
    (server.music / "new.mp3").unlink()
    server.rescan()
    assert talk(room, b"idle mixer\nnoidle\nnoidle\nping\nclose\n") == ["OK", "OK"]


def test_a_follower_shows_its_leaders_track_as_one_more_entry(server, room):
    leader = Room(server, server.tracks()[:2])
    room.send("enqueue", tracks=ids(server, "Encore"))
    room.send("group", **{"with": leader.id})
    leader.send("play")
    client = connect(room)
    assert titles(client.playlistinfo()) == ["Encore", "Notice"]
    assert client.status().items() >= {"state": "play", "song": "1"}.items()
    assert refusal(client.pause, 1) == 55 and leader.state()["playing"]


def test_stored_playlists(server, room):
    client = connect(room)
    client.add(ALBUM)
    client.save("Night out")
    assert refusal(client.save, "Night out") == 56
    client.playlistmove("Night out", 0, 2)
    client.playlistdelete("Night out", 0)
    client.playlistadd("Night out", "Delta Quintet/Rails/1-1.mp3")
    client.rename("Night out", "Late")
    wanted = ["Sidings", "Notice", "Encore", "Train of Blue"]
    assert titles(client.listplaylistinfo("Late")) == wanted
    assert {"playlist": "Late"} in client.listplaylists()
    client.clear()
    client.load("Late", (1, 3))
    assert queued(room) == wanted[1:3]
    assert refusal(connect(Room(server, [])).rm, "Late") == 4
    client.rm("Late")
    assert refusal(client.load, "Late") == 50


def test_a_stranger_learns_nothing_and_a_listener_cannot_steer(server, room):
    room.send("enqueue", tracks=ids(server, *TITLES))
    server.call(f"{room.path}/playlists", {"name": "Kept"})
    stranger, before = connect(room, ""), room.state()
    closed = stranger.notcommands()
    assert set(stranger.commands()) | set(closed) == set(connect(room).commands())
    assert [refusal(stranger.password, each) for each in ("wrong", server.token)] == [3, 3]
    answers = talk(room, "".join(f"{name}\n" for name in closed).encode() + b"close\n", key=False)
    assert [each[:7] for each in answers] == ["ACK [4@"] * len(closed)

    listener = connect(room, room.listen_key)
    [song, *_] = listener.playlistinfo()
    assert song["title"] == "Notice" and song["file"].startswith("tutti://")
    assert listener.readpicture(song["file"])["binary"] and listener.stats()["songs"] == "0"
    steering = (
        "play|play 1|playid 2|pause|stop|next|previous|seek 0 5|seekid 1 5|seekcur 5|setvol 1"
    )
    steering += "|volume -5|repeat 1|single 1|single oneshot|random 1|crossfade 1|shuffle|clear"
    steering += f"|replay_gain_mode off|add {song['file']}|addid {song['file']}|delete 1|deleteid 2"
    steering += (
        "|move 1 2|moveid 2 2|swap 1 2|swapid 2 3|save New|rm Kept|rename Kept New|load Kept"
    )
    steering += f"|playlistadd Kept {song['file']}|playlistclear Kept|playlistdelete Kept 0"
    steering += (
        "|playlistmove Kept 0 1|findadd disc 1|searchadd disc 1|searchaddpl New disc 1|update"
    )
    browsing = "lsinfo|listall|listallinfo|find disc 1|search disc 1|list album|count disc 1"
    browsing += '|listplaylists|listplaylist Kept|albumart "Delta Quintet/Rails/1-1.mp3" 0'

    def codes(commands):
        lines = f"password {room.listen_key}|{commands}|close|".replace("|", "\n")
        return {each[:7] for each in talk(room, lines.encode(), key=False)[1:]}

    assert codes(steering) == codes(browsing) == {"ACK [4@"}
    assert [room.state()[name] for name in ("queue", "options", "playing", "sleep")] == [
        before[name] for name in ("queue", "options", "playing", "sleep")
    ]
    room.send("setOptions", requests=True)
    assert codes(steering) == {"ACK [4@"} and titles(listener.lsinfo(ALBUM)) == TITLES
    server.call(f"{room.path}/links", {"role": "listener"})
    assert refusal(listener.status) == 4


def test_errors_lists_and_bad_input(server, room):
    song = f'"{ALBUM}/1-1.mp3"'
    assert talk(room, b"sticker get\nplay 1 2\nclose\n") == [
        'ACK [5@0] {} unknown command "sticker"',
        'ACK [2@0] {play} wrong number of arguments for "play"',
    ]
    lines = (
        f"command_list_begin\naddid {song}\nadd {song}\nadd gone\nclear\ncommand_list_end\nclose\n"
    )
    assert talk(room, lines.encode()) == ["Id: 1", "ACK [50@2] {add} No such directory"]
    assert queued(room) == ["Notice"] * 2
    with socket.create_connection(server.address) as connection:
        lines = f"password {room.dj_key}\nbinarylimit 64\nalbumart {song} 2\nclose\n"
        connection.sendall(lines.encode())
        assert len(connection.makefile("rb").read().split(b"binary: 64\n")[1]) == 64 + len("\nOK\n")
    # These go beyond the page's rate for changes, so the last ones wait for their turn.
    assert talk(room, b"setvol 5\n" * 15 + b"close\n") == ["OK"] * 15
    for data, cause in [
        (b"GET / HTTP/1.1\r\n", "must start with a small letter"),
        (b"find \xff\n", "must be UTF-8"),
        (b'find "a\n', "closing quote"),
        (b"a" * 16_385, "A line may hold"),
        (b"command_list_begin\nidle\n", "cannot hold idle"),
        (f"password {room.dj_key}\nidle mixer\nstatus\n".encode(), "Only noidle"),
    ]:
        assert cause in talk(room, data, key=False)[-1]
        wait_for(lambda cause=cause: cause in server.output(), "the log line")
    with socket.create_connection(server.address) as connection:
        connection.sendall(b"command_list_begin\n" + b"ping\n" * 7000)
        wait_for(lambda: "bytes of commands may wait" in server.output(), "the log line")


def test_a_script_that_hangs_up_at_once_loses_no_command(server, room):
    with socket.create_connection(server.address, timeout=20) as connection:
        lines = f'password {room.dj_key}\nadd Odd\nclear\nadd "{ALBUM}"\nplay\nidle sticker\n'
        connection.sendall(lines.encode())
        connection.shutdown(socket.SHUT_WR)
        assert connection.makefile().read().splitlines()[1:] == ["OK"] * 6
    assert queued(room) == TITLES and room.state()["playing"]


def test_a_client_that_does_not_read_costs_no_memory(server, room):
    before = server.memory_bytes()
    with socket.create_connection(server.address) as connection:
        connection.sendall(f"password {room.dj_key}\n".encode() + b"listallinfo\n" * 15_000)
        assert connect(Room(server, [])).status()["state"] == "stop"
        assert server.memory_bytes() - before < 20_000_000


def test_mpc(workspace, server, room):
    command = ["mpc", "--host", f"{room.dj_key}@127.0.0.1", "--port", str(server.address[1])]

    def mpc(*words, text=None):
        done = subprocess.run([*command, *words], input=text, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.splitlines()

    assert mpc("ls", "Delta Quintet") == [ALBUM, "Delta Quintet/Rails"]
    assert mpc("list", "album", "artist", "Delta Quintet") == ["Blue Train", "Rails"]
    found = mpc("search", "(album contains 'blue')")
    mpc("add", text="\n".join(found * 250))
    assert room.state()["queueLength"] == 1000
    mpc("play", "2")
    mpc("crop")
    mpc("insert", found[3])
    mpc("pause")
    mpc("seek", "1:00")
    assert mpc("playlist") == ["Delta Quintet - Night Mail", "Delta Quintet - Encore"]
    assert "1:00/2:00" in mpc("status")[1] and room.settled_state()["position"] == 60
    watcher = workspace.spawn([*command, "idle", "player"], stdout=subprocess.PIPE)

    def is_told():
        room.send("seek", position=5)
        return select.select([watcher.stdout], [], [], 0.2)[0]

    wait_for(is_told, "mpc idle")
    assert watcher.stdout.readline() == b"player\n"


def test_ncmpcpp(workspace, server, room):
    home = workspace.folder()
    tmux = ["tmux", "-S", home / "socket", "-f", "/dev/null"]
    environment = {"HOME": str(home), "PATH": "/usr/bin", "LANG": "C.UTF-8"}
    workspace.spawn([*tmux, "-D"], env=environment)
    wait_for((home / "socket").exists, "tmux")
    program = f"ncmpcpp --host {room.dj_key}@127.0.0.1 --port {server.address[1]}"
    subprocess.run(
        [*tmux, "new", "-d", "-x", "120", "-y", "30", program], env=environment, check=True
    )

    def press(*keys, then):
        subprocess.run([*tmux, "send-keys", *keys], check=True)
        wait_for(
            lambda: then in subprocess.check_output([*tmux, "capture-pane", "-p"], text=True), then
        )

    press("", then="Playlist (0 items")
    press("2", then="[Delta Quintet]")
    press("Enter", then="[Rails]")
    press("Down", "Space", "1", then="Playlist (4 items")
    assert queued(room) == TITLES
    press("4", then="Harbour Orchestra")
    press("3", then="Search engine")
    press("Enter", "train blues", "Enter", "y", then="Blue Train Blues")
    press("Enter", then="Playing")
    assert room.settled_state()["track"]["title"] == "Blue Train Blues"
    press("p", then="Paused")
    press("g", "1:10", "Enter", then="1:10/2:00")
    assert room.settled_state()["position"] == 70
    room.send("enqueue", tracks=ids(server, "Song 7"))
    press("1", then="Song 7")
    room.send("jump", entry=1)
    room.send("enqueue", tracks=[each["id"] for each in server.tracks()])
    before = queued(room)
    press("", then=f"({len(before)} items")
    press("Z", "y", then="Range shuffled")
    assert queued(room) != before
