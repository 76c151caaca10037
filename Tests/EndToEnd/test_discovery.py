"""Debian's Avahi and snapclient, on a network that exists only for the test."""

import json
from functools import partial

from rig.command import ENVIRONMENT
from rig.network import two_hosts
from rig.sendspin import Device
from rig.server import BINARY
from rig.stage import Stage
from rig.workspace import wait_for

TOKEN = "the-admin-token"


def serve(host, music, *flags, data=None):
    log = host.workspace.folder() / "log"
    command = [BINARY, "serve", music, "--data", data or host.workspace.folder(), *flags]
    with log.open("wb") as output:
        environment = ENVIRONMENT | {"TUTTI_ADMIN_TOKEN": TOKEN}
        host.server = host.spawn(*command, env=environment, stdout=output)
    wait_for(lambda: "Tutti is playing" in log.read_text(), "the server")
    return log


def call_server(caller, host, path, *options):
    address = f"http://{host.address}:8440/api/{path}"
    header = f"Authorization: Bearer {TOKEN}"
    return json.loads(caller.run("curl", "--noproxy", "*", "-H", header, *options, address))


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

    call = partial(call_server, shelf, attic)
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


def test_a_sendspin_device_is_found_and_dialled_once_the_admin_has_chosen_it(workspace, music):
    attic, shelf = two_hosts(workspace)
    attic.start_avahi()
    shelf.start_avahi()
    start = partial(serve, attic, music, "--sendspin-port", 8927, data=workspace.folder())
    start()
    call = partial(call_server, shelf, attic)
    wait_for(lambda: (8927, '"path=/sendspin"') in [each[2:] for each in services(shelf)], "it", 30)
    device = Device(workspace, shelf.prefix)
    device.order("listen", address=[shelf.address, 8928])
    entry = ["one", "_sendspin._tcp", 8928, "path=/speaker", "name=Porch"]
    shelf.spawn("avahi-publish", "--service", *entry)
    [nearby] = wait_for(lambda: call("speakers")["nearby"], "the device", 30)
    assert (nearby["label"], nearby["address"], nearby["chosen"]) == ("Porch", shelf.address, False)
    assert call("speakers")["speakers"] == []

    call("nearby-speakers", "-d", json.dumps({"name": "one", "connect": True}))
    [speaker] = wait_for(lambda: call("speakers")["speakers"], "the speaker")
    call(f"speakers/{speaker['id']}", "-d", json.dumps({"room": call("rooms")["rooms"][0]["id"]}))
    device.run_of_chunks(70)
    attic.server.terminate()
    attic.server.wait()
    device.until("disconnected")
    device.events.clear()
    start()
    device.until("audio", seconds=30)
    call("nearby-speakers", "-d", json.dumps({"name": "one", "connect": False}))
    device.until("disconnected")
    assert call("speakers")["nearby"] == [nearby]
