"""Flags, environment variables and settings files."""

import re
from functools import partial

import pytest

from rig.client import Client
from rig.command import complaint, output, run
from rig.server import ROOT, Room, Server

SERVING = output("--help").split("Options of serve")[1].split("Other options")[0]
FLAGS = re.findall(r"^  (--[\w-]+)", SERVING, re.M)
SETTINGS = "# Música\nTUTTI_PUBLIC_URL=https://example.org/a\nTUTTI_FOLDERS={folder}\n"


def variable(flag):
    return "TUTTI" + flag[1:].upper().replace("-", "_")


@pytest.fixture
def doctor(workspace):
    """The doctor reads what `serve` does, and says what it understood."""
    base = {"TUTTI_DATA": workspace.folder(), "TUTTI_HOST": "127.0.0.1", "TUTTI_PORT": 0}
    return lambda *arguments, **variables: run("doctor", *arguments, **base | variables)


def test_every_flag_is_read_from_its_variable_and_documented(doctor):
    manual = (ROOT / "docs/configuration.md").read_text()
    assert len(FLAGS) > 45
    for flag in FLAGS:
        assert f"`{flag}" in manual
        # No number, word, address or switch is called this, and no folder can be made there.
        command = partial(run, "relay") if flag == "--relay-name" else doctor
        result = command(**{variable(flag): "/dev/null/?"})
        assert result.returncode != 0, flag
        assert any(each in result.stdout + result.stderr for each in (variable(flag), flag)), flag


def test_variables_set_up_a_server_and_flags_win(workspace, music):
    variables = {"TUTTI_FOLDERS": f"{workspace.folder()}:{music}", "TUTTI_MAX_ROOMS": " 2\r"}
    variables |= {"TUTTI_MAX_QUEUE": "nonsense", "TUTTI_HIDE_LINKS": "Yes", "TUTTI_LOG_LEVEL": ""}
    variables |= {"TUTTI_ALLOW_ORIGIN": "https://a.test, https://b.test", "TUTTI_OPEN_ROOMS": "0"}
    server = Server(workspace, None, "--max-queue", 3, environment=variables)
    assert len(server.tracks()) == 3 and "#" not in server.output()
    assert Client(Room(server), origin="https://b.test").until("welcome")
    assert server.refusal("/api/rooms", {"name": "Third"})[1] == "too_many_rooms"
    assert server.refusal("/api/rooms", {"name": "Open"}, key=None)[1] == "unauthorized"
    output("backup", copy := workspace.path / "copy", TUTTI_DATA=server.data)
    assert copy.exists()
    (server.data / "admin-token").write_text(server.token)
    home = {"HOME": server.data.parent, "TUTTI_DATA": f"~/{server.data.name}"}
    assert "Test room" in output("rooms", TUTTI_PORT=f"{server.port}\r", **home)


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("TUTTI_PROT=1", 'unknown setting "TUTTI_PROT": did you mean TUTTI_PORT?'),
        ("TUTTI_DATA_DIR=/a", "did you mean TUTTI_DATA?"),
        ("TUTTI_port=1", "did you mean TUTTI_PORT?"),
        ("TUTTI_PORT=70000", 'TUTTI_PORT takes a whole number from 0 to 65535, not "70000": the'),
        ("TUTTI_OPUS_BITRATE=1e99", "the nearest is 510"),
        ("TUTTI_OPUS_BITRATE=nan", 'not "nan".'),
        ("TUTTI_LOG_LEVEL=warn", "did you mean warning?"),
        ("TUTTI_OPEN_ROOMS=maybe", "TUTTI_OPEN_ROOMS takes true or false"),
        ("TUTTI_PUBLIC_URL=example.org/music", "did you mean https://example.org/music?"),
        ("TUTTI_TRUSTED_PROXY=::1,10.0.0.0/33", 'not "10.0.0.0/33"'),
        ("--cert=a", "did you mean --tls-cert?"),
        ("--loudness", 'unknown flag "--loudness": the nearest is --'),
        ("--tls-port=1", "--tls-port needs --tls-self-signed"),
        ("--tls-self-signed --tls-cert=a --tls-key=b", "cannot go with"),
        ("--env-file=/no/file", 'cannot use "/no/file"'),
    ],
)
def test_a_wrong_setting_is_named_with_the_nearest(doctor, setting, cause):
    is_flag = setting.startswith("--")
    result = doctor(*setting.split()) if is_flag else doctor(**dict([setting.split("=")]))
    assert (result.returncode, result.stdout) == (2, "") and cause in result.stderr


def test_a_variable_that_may_be_another_programs_is_only_named(doctor):
    result = doctor(TUTTI_SERVICE_HOST="x")
    assert result.returncode == 0 and 'ignoring the unknown setting "TUTTI_SERVI' in result.stderr


@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode("cp1252"),
        lambda text: text.rstrip().encode("utf-16"),
        lambda text: re.sub(r"(\w+)=(.*)", r' export \1 = "\2"  # why', text).encode(),
        lambda text: re.sub(r"=(.*)", r"=“\1”\t", text).encode(),
        lambda text: re.sub(r"=(.*)", r"=\1 # why", "TUTTI_FOLDERS=/old\n" + text).encode(),
    ],
)
def test_a_settings_file_reads_the_same_however_it_is_saved(workspace, doctor, save):
    (folder := workspace.path / "Música#1 a").mkdir()
    (file := workspace.path / "settings").write_bytes(save(SETTINGS.format(folder=folder)))
    report = doctor("--env-file", file, TUTTI_TRUSTED_PROXY="::1").stdout
    assert f'"{folder}" is empty' in report and "start with https://example.org/a/." in report


def test_the_environment_wins_over_the_file_and_a_tilde_is_home(workspace, doctor):
    (workspace.path / "Music").mkdir()
    (file := workspace.path / "settings").write_text(SETTINGS.format(folder="~/Music"))
    report = doctor(TUTTI_ENV_FILE=file, TUTTI_PUBLIC_URL="http://b.test", HOME=workspace.path)
    assert "http://b.test/" in report.stdout and f'{workspace.path}/Music" is' in report.stdout


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("PORT=1", 'unknown setting "PORT": did you mean TUTTI_PORT?'),
        ("TUTTI_ADMIN_TOKEN secret", "it is not of the form NAME=VALUE"),
        ("TUTTI_ADMIN_TOKEN: secret==", "it is not of the form NAME=VALUE"),
        ("mysecret9token==", "it is not of the form NAME=VALUE"),
        ('TUTTI_ADMIN_TOKEN="secret', "quotes must go round the whole value"),
    ],
)
def test_a_wrong_line_is_named_by_its_number(workspace, line, cause):
    (file := workspace.path / "settings").write_text(f"# Settings\r\n{line}\r\n")
    message = complaint("backup", workspace.path / "copy", "--env-file", file, status=2)
    assert f"line 2: {cause}" in message and "secret" not in message
