import json
import os
import re
import signal
import time

import pytest
from prometheus_client.parser import text_string_to_metric_families

from rig.client import Client
from rig.server import BINARY, Room, Server
from rig.workspace import wait_for


def test_metrics_are_the_admins_and_in_prometheus_format(server, room):
    assert server.refusal("/metrics", key=None) == (401, "unauthorized")
    assert server.refusal("/metrics", key=room.host_key) == (403, "forbidden")
    response = server.request("/metrics")
    assert response.headers["Content-Type"].startswith("text/plain; version=0.0.4")
    families = {each.name: each for each in text_string_to_metric_families(response.body.decode())}
    assert all(each.documentation and each.type != "unknown" for each in families.values())
    assert families["tutti_loop_lag_seconds"].type == "histogram"


def test_metrics_count_what_happens(server, room):
    before = server.metrics()
    listener = Client(room, {"codecs": ["pcm"]})
    room.send("seek", position=3)
    room.send("play")
    listener.until("audio", lambda audio: audio["position"] > 9)
    after = server.metrics()
    assert after['tutti_listeners{codec="pcm"}'] == 1 and after["tutti_late_chunks_total"] == 0
    assert after["tutti_seeks_total"] == after["tutti_seek_seconds_count"] == 1
    assert 6 < (after["tutti_sent_bytes_total"] - before["tutti_sent_bytes_total"]) / 192_000 < 12

    # A server that stalls for longer than it has sent ahead leaves a gap.
    server.process.send_signal(signal.SIGSTOP)
    time.sleep(8.5)
    server.process.send_signal(signal.SIGCONT)
    listener.until("audio", lambda audio: audio["flags"])
    stalled = server.metrics()
    assert stalled["tutti_late_chunks_total"] >= 1 and stalled["tutti_loop_lag_seconds_sum"] > 8
    assert (
        stalled['tutti_loop_lag_seconds_bucket{le="2.5"}']
        == stalled["tutti_loop_lag_seconds_count"] - 1
    )


def test_json_logs_have_an_event_a_line_and_no_keys(workspace, music):
    server = Server(workspace, music, "--log-format", "json", "--log-level", "debug")
    room = Room(server, listing=server.call("/api/rooms", {"name": 'A "room"\n\x1b'}))
    Client.joined(room).socket.close()
    assert Client(room, {"key": "guess"}).farewell() == "unauthorized"
    wait_for(lambda: '"left"' in server.output() and "socket_refused" in server.output(), "the log")
    lines = {(line := json.loads(text))["event"]: line for text in server.output().splitlines()}
    assert {"serving", "scan_finished", "room_created", "joined", "left"} <= set(lines)
    assert (lines["joined"]["level"], lines["joined"]["room"]) == ("debug", room.id)
    assert re.fullmatch(r"20\d\d-\d\d-\d\dT\d\d:\d\d:\d\dZ", lines["joined"]["time"])
    assert server.token not in server.output() and room.listen_key not in server.output()


def test_text_logs_leave_out_what_is_below_their_level(workspace):
    folder = workspace.folder()
    (folder / "bad\nname.mp3").write_text("Not audio")
    server = Server(workspace, folder, "--log-level", "warning")
    wait_for(lambda: "Skipped" in server.output(), "the warning")
    [line] = server.output().partition("Ctrl-C to stop.")[2].split("\n", 2)[2].splitlines()
    assert re.fullmatch(r'\S+Z warning Skipped "bad name.mp3": .*', line)


@pytest.mark.parametrize(("is_inherited", "head"), [(False, "<4>"), (True, r"\S+Z warning ")])
def test_only_the_journal_itself_gets_its_prefixes(workspace, is_inherited, head):
    folder, log = workspace.folder(), workspace.folder() / "log"
    (folder / "bad.mp3").write_text("Not audio")
    with log.open("wb") as output:
        status = (folder if is_inherited else log).stat()
        environment = os.environ | {"JOURNAL_STREAM": f"{status.st_dev}:{status.st_ino}"}
        command = [BINARY, "serve", folder, "--data", workspace.folder()]
        command += ["--host", "127.0.0.1", "--port", 0]
        workspace.spawn(command, env=environment, stdout=output)
    wait_for(lambda: "Skipped" in log.read_text(), "the warning")
    assert re.search(f'^{head}Skipped "bad.mp3"', log.read_text(), re.MULTILINE)
