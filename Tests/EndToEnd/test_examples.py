import subprocess
import sys
import time

from rig.browser import LAN_HOST, Chromium
from rig.server import ROOT, Room, Server, free_port
from rig.stage import Stage


def test_the_example_page_plays_a_room_from_another_origin(workspace, music):
    port, stage = free_port(), Stage(workspace, 1)
    site = [sys.executable, "-m", "http.server", port, "--bind", "127.0.0.1"]
    workspace.spawn(site, cwd=ROOT / "examples/embed")
    room = Room(Server(workspace, music, "--allow-origin", f"http://{LAN_HOST}:{port}"))
    room.send("play")
    browser = Chromium(workspace, stage.environment_for(0), autoplay=False)
    browser.command("Page.navigate", url=f"http://{LAN_HOST}:{port}/")
    browser.wait_for("document.querySelector('form')?.onsubmit !== null")
    browser.type("input", room.url())
    browser.click("button")
    stage.wait_for_sound()
    browser.shows("[role=status]", "Playing Probe 0")


def test_the_example_script_fades_a_room_out(room):
    room.send("setOptions", volume=0.8)
    room.send("play")
    script = [sys.executable, ROOT / "examples/fade_out.py"]
    refused = subprocess.run([*script, room.url(), "1"], capture_output=True, text=True)
    assert refused.returncode == 1 and len(refused.stderr.splitlines()) == 1

    fade, seen = subprocess.Popen([*script, room.url(key=room.host_key), "1"]), []
    while fade.poll() is None:
        seen.append(room.state()["options"]["volume"])
        time.sleep(0.05)
    state = room.state()
    assert {0.4, 0} <= set(seen)
    assert (fade.returncode, state["playing"], state["options"]["volume"]) == (0, False, 0.8)
