"""The times in the server's replies to clock probes."""

import signal
import time

import pytest

from rig.client import Client
from rig.server import Room, Server, make_certificate
from rig.workspace import wait_for


@pytest.mark.parametrize("is_secure", [False, True])
def test_a_probe_that_waits_to_be_read_is_timed_from_its_arrival(workspace, music, is_secure):
    chain, key = make_certificate(workspace.folder()) if is_secure else (None, None)
    flags = ["--tls-cert", chain, "--tls-key", key] * is_secure
    server = Server(workspace, music, *flags, certificate=chain)
    client = Client.joined(Room(server))

    def seconds_held():
        server.process.send_signal(signal.SIGSTOP)
        client.send("time", sent=time.monotonic())
        time.sleep(0.1)
        server.process.send_signal(signal.SIGCONT)
        reply = client.until("time")
        held = reply["replied"] - reply["received"]
        assert held <= time.monotonic() - reply["sent"]
        return held

    # The signal may come too late to keep the server from reading.
    wait_for(lambda: seconds_held() > 0.09, "a reply that tells of the wait")
