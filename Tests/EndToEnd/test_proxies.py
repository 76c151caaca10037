"""The page behind real proxies."""

import subprocess

import pytest

from rig.browser import LAN_HOST, Chromium
from rig.music import picture, tone
from rig.party import probe_folder, wait_until_in_step
from rig.probe import Locator, noise
from rig.proxy import CONFIGURATIONS, Proxy
from rig.server import Room, Server
from rig.stage import Stage
from rig.workspace import Workspace, wait_for


@pytest.fixture(scope="module")
def rig():
    with Workspace() as workspace:
        music, stage = probe_folder(workspace, 30), Stage(workspace, 1)
        picture(music / "cover.jpg", "teal")
        browser = Chromium(workspace, stage.environment_for(0), "--ignore-certificate-errors")
        yield music, stage, browser, Locator(noise(30, 1))


@pytest.mark.parametrize("name", CONFIGURATIONS)
def test_a_browser_joins_hears_sees_uploads_and_invites(workspace, rig, name):
    music, stage, browser, locator = rig
    proxy = Proxy(workspace, name)
    base = proxy.base(LAN_HOST)
    server = Server(workspace, music, "--trusted-proxy", "127.0.0.1", "--public-url", base)
    proxy.start(server)
    room = Room(server)
    room.send("play")
    browser.events.clear()
    browser.open(f"{base}r/{room.id}#{room.dj_key}")

    wait_until_in_step(stage, locator, room, within=0.4)
    browser.wait_for("[...document.images].some(i => i.src.includes('cover') && i.naturalWidth)")

    # Larger than the 1 MB that nginx takes by default.
    browser.set_files("#upload-files", [tone(workspace.folder() / "Large.wav", seconds=20)])
    wait_for(lambda: len(room.state()["queue"]) == 2, "the upload")

    browser.click("#open-invite")
    link = browser.wait_for("document.querySelector('#invite-link').value")
    assert link == f"{base}r/{room.id}#{room.listen_key}"
    browser.point("#invite-link")
    browser.screenshot(shot := workspace.path / "invite.png")
    scan = subprocess.run(["zbarimg", "--raw", "-q", shot], capture_output=True, text=True)
    assert scan.stdout.strip() == link
    assert browser.errors() == []
    browser.command("Page.navigate", url="about:blank")
