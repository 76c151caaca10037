import os
import resource
import shutil
import socket
import sqlite3
import subprocess
from contextlib import closing

import pytest

from rig.command import ENVIRONMENT, run
from rig.server import BINARY, ROOT, Server, expired, make_certificate

QUIET = ("--host", "127.0.0.1", "--port", 0, "--max-listeners", 100)


@pytest.fixture
def doctor(workspace, music):
    return lambda *flags: run("doctor", music, "--data", workspace.path / "data", *QUIET, *flags)


def fix_for(result, verdict, finding):
    lines = result.stdout.splitlines()
    found = [index for index, line in enumerate(lines) if finding in line]
    assert found and lines[found[0]].startswith(verdict), result.stdout
    assert result.returncode == (verdict == "problem")
    return lines[found[0] + 1].partition("Fix: ")[2]


def test_a_healthy_set_up_passes_and_nothing_is_made(workspace, doctor):
    result = doctor()
    assert result.returncode == 0 and "holds 3 files" in result.stdout
    assert result.stdout.endswith("Found 0 problems and 0 warnings.\n")
    assert not (workspace.path / "data").exists()


def test_it_runs_beside_the_server(server, room, doctor):
    result = doctor("--data", server.data, "--port", server.port)
    assert result.returncode == 0
    assert "a server is using it" in result.stdout and 'tutti.db" is sound' in result.stdout
    assert room.send("play")


def test_folders(workspace, doctor):
    assert "mount" in fix_for(doctor("/no/music"), "problem", '"/no/music"')
    assert "Put music" in fix_for(doctor(workspace.folder()), "warning", "is empty")
    assert "--data" in fix_for(doctor("--data", __file__), "problem", "is not a folder")
    assert "--public" in fix_for(doctor("--public", workspace.path), "problem", "the page")


def test_what_the_user_may_not_open(workspace):
    workspace.path.chmod(0o755)
    program = shutil.copy(BINARY, workspace.path)
    page = shutil.copytree(ROOT / "Public", workspace.path / "Public")
    (music := workspace.path / "music").mkdir(0o755)
    (music / "private.mp3").touch(0)
    (data := workspace.path / "data").mkdir(0o555)
    command = [program, "doctor", music, "--data", data, "--public", page, *map(str, QUIET)]
    user = "nobody" if os.geteuid() == 0 else None
    result = subprocess.run(command, user=user, env=ENVIRONMENT, capture_output=True, text=True)
    assert "chown" in fix_for(result, "problem", "cannot write to")
    assert 'cannot be read, such as "private.mp3"' in result.stdout


def test_ports(doctor):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        fix = fix_for(doctor("--snapcast-port", port), "problem", "already in use")
    assert "--snapcast-port" in fix and str(port) in fix
    twice = doctor("--port", port, "--tls-self-signed", "--tls-port", port)
    assert "--tls-port" in fix_for(twice, "problem", "already in use")


def test_certificates(workspace, doctor):
    chain, key = make_certificate(workspace.folder(), days=5)
    flags = ("--tls-cert", chain, "--tls-key", key)
    assert "SIGHUP" in fix_for(doctor(*flags), "warning", "days left")
    elsewhere = doctor(*flags, "--public-url", "https://example.org")
    assert "--public-url" in fix_for(elsewhere, "problem", "is not for example.org")
    _, other = make_certificate(workspace.folder())
    assert fix_for(doctor(*flags, "--tls-key", other), "problem", "does not belong")
    other.write_bytes(expired(chain, key))
    assert "Renew" in fix_for(doctor(*flags, "--tls-cert", other), "problem", "has expired")


def test_a_proxy_that_is_not_trusted(doctor):
    result = doctor("--public-url", "https://example.org/music")
    assert "--trusted-proxy" in fix_for(result, "warning", "needs a proxy")


def test_too_few_open_files(workspace, music):
    result = subprocess.run(
        [BINARY, "doctor", music, "--data", workspace.path, "--host", "127.0.0.1", "--port", "0"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (1024, 1024)),
        capture_output=True,
        text=True,
    )
    assert "LimitNOFILE" in fix_for(result, "warning", "1024 open files allows 672 connections")


def test_databases(workspace, music, doctor):
    server = Server(workspace, music)
    server.process.terminate()
    server.process.wait()
    file = server.data / "tutti.db"
    with closing(sqlite3.connect(file)) as database:
        database.execute("PRAGMA user_version = 999")
    assert "Upgrade" in fix_for(doctor("--data", server.data), "problem", "newer Tutti")
    sound = file.read_bytes()
    for damaged in (sound[:8192] + b"\xff" * 8192 + sound[16384:], b"no database" * 100):
        file.write_bytes(damaged)
        assert "backup" in fix_for(doctor("--data", server.data), "problem", "tutti.db")
        assert file.read_bytes() == damaged
