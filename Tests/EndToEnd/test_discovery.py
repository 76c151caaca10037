"""Debian's Avahi and snapclient, on a network that exists only for the test."""

import json

from rig.command import ENVIRONMENT
from rig.network import two_hosts
from rig.server import BINARY
from rig.stage import Stage
from rig.workspace import wait_for

TOKEN = "the-admin-token"


def serve(host, music, *flags):
    log = host.workspace.folder() / "log"
    command = [BINARY, "serve", music, "--data", host.workspace.folder(), *flags]
    with log.open("wb") as output:
        host.spawn(*command, env=ENVIRONMENT | {"TUTTI_ADMIN_TOKEN": TOKEN}, stdout=output)
    wait_for(lambda: "Tutti is playing" in log.read_text(), "the server")
    return log


def services(host):
    """Each as its name, type, host, port and text."""
    lines = host.run("avahi-browse", "--all", "--resolve", "--terminate", "--parsable").splitlines()
    found = [line.split(";") for line in lines if line.startswith("=;lan;")]
    return sorted((each[3].replace("\\032", " "), each[6], int(each[8]), each[9]) for each in found)


def test_snapclient_finds_the_server_which_announces_only_its_ports(workspace, music):
    attic, shelf = two_hosts(workspace)

    def doctor():
        return attic.run(BINARY, "doctor", music, "--data", workspace.folder(), "--port", 0)

    assert "Install and start avahi-daemon" in doctor()
    # The servers start before Avahi does.
    log = serve(attic, music, "--snapcast-port", 1804)
    serve(attic, music, "--host", "127.0.0.1", "--port", 8001, "--snapcast-port", 1805)
    serve(attic, music, "--no-discovery", "--port", 8002)
    attic.start_avahi()
    shelf.start_avahi()
    wait_for(lambda: "http://attic.local:8440/" in log.read_text(), "the announcement")
    assert "Avahi announces the server as attic.local" in doctor()
    expected = [("Tutti on attic", "attic.local", port, "") for port in (1804, 8440)]
    wait_for(lambda: services(shelf) == expected, "the services", 30)
    assert shelf.run("avahi-resolve", "--name", "attic.local").split()[1] == attic.address

    def call(path, *options):
        address = f"http://{attic.address}:8440/api/{path}"
        header = f"Authorization: Bearer {TOKEN}"
        return json.loads(shelf.run("curl", "--noproxy", "*", "-H", header, *options, address))

    stage = Stage(workspace, 1)
    # With no sound card, ALSA plays through PulseAudio only if its plugin is installed.
    shelf.spawn("snapclient", "--player", "pulse", env=stage.environment_for(0))
    [speaker] = wait_for(lambda: call("speakers")["speakers"], "snapclient", 30)
    call(f"speakers/{speaker['id']}", "-d", json.dumps({"room": call("rooms")["rooms"][0]["id"]}))
    stage.wait_for_sound()

    # After a restart of Avahi, and beside a second server of the same name.
    attic.avahi.terminate()
    attic.avahi.wait()
    attic.start_avahi()
    serve(attic, music, "--host", attic.address, "--port", 8003)
    wait_for(
        lambda: {each[2] for each in services(shelf)} == {1804, 8003, 8440}, "both servers", 40
    )
