"""Groups, timers and household links through `tutti remote`, and across a restart."""

import json
import time
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from rig.command import complaint, output
from rig.feeds import feed, item, subscribe
from rig.music import tone
from rig.server import Room, Server
from rig.workspace import wait_for


def test_a_script_runs_the_house(workspace, music):
    server = Server(workspace, music, "--snapcast-port", 0)
    admin = f"http://127.0.0.1:{server.port}/#{server.token}"
    for name in ("Kitchen", "Bath", "Study"):
        assert output("remote", admin, "create", name) == f"Created {name}.\n"
    assert "has that name too" in output("remote", admin, "create", "study")
    assert "Several have that name" in complaint("remote", admin, "status", "--room", "Study")
    assert "--room" in complaint("remote", admin, "status", status=2)
    link = output("remote", admin, "household", "add", "Sam", "Kitchen", "bath").split()[-1]

    def sam(room, *words):
        return output("remote", "--room", room, *words, TUTTI_LINK=link)

    sam("Kitchen", "play", "probe", "1")
    assert "Bath: with Kitchen, playing Probe 1" in sam("Kitchen", "everywhere")
    assert sam("Bath", "volume", "--group", "-40") == "Group volume 60\n"
    assert output("remote", admin, "--room", "Bath", "volume", "--max", "30").endswith(" 30\n")
    assert sam("Bath", "pause").endswith("(with Kitchen)\n")
    sam("Bath", "sleep", "2h")
    line = sam("Bath", "alarm", "6:45", "--days", "sat,sun", "--zone", "Asia/Tokyo")
    assert "06:45  Asia/Tokyo  sat,sun  The library" in line
    assert sam("Bath", "alarm", "off", line.split()[0]).endswith("(off)\n")
    assert "no room of that name" in complaint("remote", link, "--room", "Bath", "group", "Study")

    server.restart()
    bath, kitchen = json.loads(sam("Bath", "rooms", "--json"))["rooms"]
    assert (bath["leader"]["name"], bath["volume"], kitchen["volume"]) == ("Kitchen", 0.3, 0.6)
    assert 7100 < bath["sleep"]["date"] - time.time() <= 7201
    assert sam("Bath", "alarms").endswith("(off)\n")
    assert "with" not in sam("Kitchen", "ungroup")
    assert "Bath: paused on Probe 1" in sam("Kitchen", "move", "Bath")

    speakers = [server.add_speaker(), server.add_speaker()]
    for speaker in speakers:
        listed = output("remote", admin, "--room", "Bath", "assign", speaker)
    assert listed.count(": Bath") == 2 and sam("Bath", "pair", *speakers)
    assert "waiting for a room" in output("remote", admin, "unassign", speakers[0])
    output("remote", admin, "--room", "Kitchen", "rename", "Scullery")
    output("remote", admin, "--room", "Scullery", "delete")
    assert output("remote", admin, "household").startswith("Sam (1 room)")
    assert output("remote", admin, "household", "rooms", "sam", "Bath").split()[-1] == link
    assert "Shelf: Bath" in output("remote", admin, "name", speakers[1], "Shelf")
    output("remote", admin, "household", "delete", "sam")
    assert "not valid" in complaint("remote", link, "rooms")


def test_alarms_play_each_kind_of_music_and_a_dead_station_falls_back(workspace, faults, host):
    music = workspace.folder()
    for number, title in enumerate(["Zenith", "Afterglow"], 1):
        tone(music / f"{title}.flac", seconds=60, title=title, album="Dawn", track=number)
    server = Server(workspace, music, "--allow-private-feeds", environment=faults)
    song = tone(workspace.folder() / "a.mp3", seconds=60).read_bytes()
    show = feed(*[item(f"Day {day}", host.serve(f"/{day}", song), day) for day in (1, 2, 3)])
    path, episodes = subscribe(server, host.serve("/feed", show))
    live, dead = (
        server.call("/api/stations", {"url": host.serve(f"/{name}", song), "name": name})["id"]
        for name in ("Live", "Dead")
    )
    host.serve("/Dead", b"Not sound")
    rooms = {name: Room(server, []) for name in ("album", "playlist", "podcast", "live", "dead")}
    tracks = [track["id"] for track in server.tracks() if track["title"] == "Afterglow"]
    playlist = server.call(f"{rooms['playlist'].path}/playlists", {"tracks": tracks})
    rooms["podcast"].send("markPlayed", episode=episodes[0]["id"])
    sources = [
        ("album", server.call("/api/albums")["albums"][0]["id"]),
        ("playlist", playlist["id"]),
        ("podcast", path.split("/")[-1]),
        ("station", live),
        ("station", dead),
    ]
    zone = "Asia/Kathmandu"
    due = (datetime.now(ZoneInfo(zone)) + timedelta(hours=1)).replace(second=0, microsecond=0)
    for room, (kind, id) in zip(rooms.values(), sources, strict=True):
        alarm = {"time": f"{due:%H:%M}", "timeZone": zone, "music": {"kind": kind, "id": id}}
        assert server.call(f"{room.path}/alarms", alarm)["next"] == due.timestamp()
    gone = {"time": "7:00", "music": {"kind": "album", "id": "gone"}}
    assert server.refusal(f"{rooms['album'].path}/alarms", gone) == (404, "not_found")

    # The server is down until just after the alarms' time.
    server.kill()
    Path(faults["DATE_ERROR"]).write_text(str(int(due.timestamp() - time.time()) + 5))
    server.start()

    def heard(room):
        state = room.state()
        return state["playing"] and not state["seeking"] and state["track"]["title"]

    expected = [{"Zenith"}, {"Afterglow"}, {"Day 2"}, {"Live"}, {"Zenith", "Afterglow"}]
    for room, titles in zip(rooms.values(), expected, strict=True):
        wait_for(lambda room=room, titles=titles: heard(room) in titles, titles, 40)
    server.wait_for_output('An alarm could not play "Dead"')
