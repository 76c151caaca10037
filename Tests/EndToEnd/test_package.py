"""What gets installed. scripts/check-install tries it on a bare system."""

import os
import re
import subprocess

import pytest

from rig.client import Client
from rig.command import output, run
from rig.server import ROOT, Room, Server
from rig.workspace import Workspace


def shell(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def prefix():
    with Workspace() as workspace:
        shell(ROOT / "scripts/install", "--skip-build", "--prefix", workspace.path / "a prefix")
        yield workspace.path / "a prefix"


def test_the_package_is_clean_and_whole(workspace, monkeypatch):
    monkeypatch.setenv("DPKG_DEB_COMPRESSOR_LEVEL", "1")
    package = shell(ROOT / "deploy/build-package", "--skip-build", workspace.path).strip()
    shell("lintian", "--fail-on", "error", package)
    depends = shell("dpkg-deb", "--field", package, "Depends")
    assert "libwebsockets-evlib-uv" in depends and "libavformat" in depends

    shell("dpkg-deb", "--extract", package, root := workspace.folder())
    assert "swift" not in shell("ldd", root / "usr/bin/tutti").lower()
    for name in ("tutti/Public/room.html", "man/man1/tutti.1.gz", "zsh/vendor-completions/_tutti"):
        assert (root / "usr/share" / name).exists()
    settings = ("--env-file", root / "etc/default/tutti", "--host", "127.0.0.1", "--port", 0)
    assert '"/var/lib/tutti"' in run("doctor", *settings).stdout

    pages = os.environ | {"MANPATH": f"{root}/usr/share/man"}
    for unit in (workspace.path / "tutti.service", workspace.path / "tutti-relay.service"):
        [installed] = root.glob(f"**/lib/systemd/system/{unit.name}")
        unit.write_text(installed.read_text().replace("=/usr/bin/tutti", f"={root}/usr/bin/tutti"))
        command = ["systemd-analyze", "verify", unit]
        verdict = subprocess.run(command, env=pages, capture_output=True)
        assert (verdict.returncode, verdict.stderr) == (0, b"")
        shell("systemd-analyze", "security", "--offline=true", "--threshold=20", unit)
    assert (root / "etc/default/tutti-relay").stat().st_mode & 0o777 == 0o600


def test_an_install_finds_its_own_page_and_plays(workspace, music, prefix, monkeypatch):
    monkeypatch.setattr("rig.server.BINARY", prefix / "bin/tutti")
    room = Room(Server(workspace, music))
    room.send("play")
    assert room.server.request(f"/r/{room.id}").status == 200
    assert Client(room, {"codecs": ["opus"]}).until("audio")


def test_installing_again_drops_old_pages_but_keeps_data_under_the_prefix(prefix):
    data, stale = prefix / "share/tutti/tutti.db", prefix / "share/tutti/Public/old.js"
    data.write_text("rooms")
    stale.touch()
    shell(ROOT / "scripts/install", "--skip-build", f"--prefix={prefix}")
    assert data.read_text() == "rooms" and not stale.exists()


def test_the_manual_page_has_every_flag_and_no_warning(prefix):
    page = prefix / "share/man/man1/tutti.1"
    shown = subprocess.run(["man", "--warnings", "-l", page], capture_output=True, text=True)
    assert shown.stderr == ""
    assert all(flag in shown.stdout for flag in re.findall(r"(?m)^  (--\S+)", output("--help")))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("tutti do", "doctor"),
        ("tutti serve --tls-s", "--tls-self-signed"),
        ("tutti serve --log-level w", "warning"),
        ("tutti remote pau", "pause"),
    ],
)
def test_each_shell_completes(prefix, line, expected):
    share, words = prefix / "share", line.split()
    bash = f'. "$0"; COMP_WORDS=({line}); COMP_CWORD={len(words) - 1}; '
    bash += f"_tutti tutti {words[-1]} {words[-2]}; echo ${{COMPREPLY[@]}}"
    assert shell("bash", "-c", bash, share / "bash-completion/completions/tutti").split() == [
        expected
    ]
    fish = f"source '{share}/fish/vendor_completions.d/tutti.fish'; complete -C '{line}'"
    assert shell("fish", "--no-config", "-c", fish).split()[0] == expected
    # Zsh completes only at a terminal.
    zsh = f"""zmodload zsh/zpty; zpty z zsh -f
        zpty -w z "fpath+=('{share}/zsh/site-functions'); autoload compinit; compinit -uD"
        zpty -w z 'tutti() {{ print -r "got $* end" }}'
        zpty -w z $'{line}\\t'
        zpty -r z shown '*got {words[1]}* end*'; print -r $shown"""
    assert f"{expected} end" in shell("zsh", "-fc", zsh, timeout=20)
