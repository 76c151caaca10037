"""A browser that is left running as a speaker."""

import re
import shlex

from rig.browser import LAN_HOST, Chromium
from rig.link import Link
from rig.server import ROOT, Room
from rig.stage import Stage
from rig.workspace import wait_for


def wait_for_speaker(server):
    return wait_for(lambda: server.call("/api/speakers")["speakers"], "the speaker", 60)[0]


def test_a_tablet_is_named_once_and_then_needs_nobody(workspace, server, room):
    stage, link = Stage(workspace, 1), Link(server.port, 0, 0, seed=1)
    room.send("setRepeat", mode="all")
    room.send("play")
    room.send("claimSpeakers")
    tablet = Chromium(workspace, stage.environment_for(0), autoplay=False)
    tablet.navigate(f"http://{LAN_HOST}:{link.port}/speaker")
    tablet.type("#name", "<b>Shelf")
    tablet.press("Enter")
    tablet.shows("#status", "Waiting for a room")
    speaker = wait_for_speaker(server)
    assert (speaker["name"], speaker["room"]) == ("<b>Shelf", None)
    assert stage.listen(0.5).std() == 0

    def assign(to):
        server.call(f"/api/speakers/{speaker['id']}", {"room": to.id})

    assign(room)
    stage.wait_for_sound()
    tablet.shows("#title", "Probe")
    quiet = Room(server)
    assign(quiet)
    wait_for(lambda: stage.listen(0.2).std() == 0, "silence", 5)

    # It is moved, and the server restarts, while its network is down.
    link.cut(600)
    tablet.shows("#status", "cannot be reached")
    assign(room)
    server.restart()
    link.cut(0)
    stage.wait_for_sound()
    tablet.command("Page.reload")
    tablet.shows("#speaker-name", "<b>Shelf")
    tablet.shows("#status", "Test room · Playing")
    assert [each["id"] for each in server.call("/api/speakers")["speakers"]] == [speaker["id"]]


def test_the_manuals_command_makes_a_speaker_of_a_machine_with_no_screen(workspace, server, room):
    [line] = re.findall(r"ExecStart=(chromium.*)", (ROOT / "docs/speakers.md").read_text())
    line = line.replace("SERVER:8440", f"127.0.0.1:{server.port}")
    command = shlex.split(line.replace("%h", str(workspace.folder())))
    # The tests may run as root, for whom Chromium has no sandbox.
    command += ["--no-sandbox", "--no-proxy-server"]
    stage = Stage(workspace, 1)
    workspace.spawn(command, env=stage.environment_for(0))
    room.send("setRepeat", mode="all")
    room.send("play")
    speaker = wait_for_speaker(server)
    server.call(f"/api/speakers/{speaker['id']}", {"room": room.id})
    stage.wait_for_sound()
    assert speaker["name"] == "Kitchen"
