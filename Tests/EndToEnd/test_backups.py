import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from rig.music import pcm, tone
from rig.server import BINARY, Room
from rig.workspace import wait_for

PAGE = 4096


def tutti(*arguments):
    command = [BINARY, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)


def assert_refused(cause, *arguments):
    result = tutti(*arguments)
    assert result.returncode != 0 and cause in result.stderr, result.stderr


@pytest.fixture
def room(workspace, server):
    """It has only an upload queued, which is longer than one part of a backup's file."""
    room = Room(server, [])
    server.call(f"{room.path}/uploads", tone(workspace.path / "a.wav", seconds=25).read_bytes())
    (server.data / "admin-token").write_text("kept\n")
    return room


@pytest.fixture
def backup(workspace, server, room):
    backup = workspace.folder() / "backup"
    for _ in range(2):
        assert tutti("backup", backup, "--data", server.data).returncode == 0
    assert list(backup.parent.iterdir()) == [backup] and backup.stat().st_mode & 0o77 == 0
    return backup


def stop(server):
    server.process.terminate()
    assert server.process.wait(20) == 0


def zero_page(path, number):
    with path.open("r+b") as file:
        file.seek(PAGE * (number - 1))
        file.write(bytes(PAGE))


def restore_by_command(backup, data):
    assert tutti("restore", backup, "--data", data).returncode == 0


def restore_by_copying(backup, data):
    data.mkdir(0o700)
    shutil.copy(backup, data / "tutti.db")


@pytest.mark.parametrize("restore", [restore_by_command, restore_by_copying])
def test_a_backup_brings_back_a_data_folder_that_is_lost(server, room, backup, restore):
    room.send("play")
    wait_for(lambda: room.state()["position"] > 3, "the room to play")
    assert tutti("backup", backup, "--data", server.data).returncode == 0
    server.kill()
    shutil.rmtree(server.data)
    restore(backup, server.data)
    server.start()
    state = server.call(room.path, key=room.listen_key)
    assert state["playing"] and state["position"] > 1.5 and pcm(room, 0.5).max() > 0.1
    assert (server.data / "admin-token").read_text() == "kept\n"
    assert (server.data / "tutti.db").stat().st_size < 1 << 20


def test_restoring_keeps_what_it_replaces(server, room, backup):
    assert_refused("already using it", "restore", backup, "--data", server.data)
    later = Room(server)
    server.kill()
    result = tutti("restore", backup, "--data", server.data)
    assert f"{server.data}/replaced/1" in result.stdout
    with closing(sqlite3.connect(server.data / "replaced/1/tutti.db")) as database:
        assert (later.id,) in database.execute("SELECT id FROM rooms").fetchall()
    server.start()
    assert server.refusal(later.path) == (404, "unknown_room") and room.state()["queueLength"] == 1


def test_a_backup_of_the_database_alone_restores_beside_the_uploads(server, room, backup):
    with closing(sqlite3.connect(backup)) as database:
        database.execute("DROP TABLE backup_files")
    server.kill()
    restore_by_command(backup, server.data)
    server.start()
    room.send("play")
    assert pcm(room, 0.5).max() > 0.1


def test_no_damaged_database_replaces_a_backup(server, backup):
    stop(server)
    file, good = server.data / "tutti.db", backup.read_bytes()
    with closing(sqlite3.connect(file)) as database:
        with database:
            database.execute("INSERT INTO episode_orders VALUES ('p', ?)", ["long" * 3000])
        used = "SELECT pageno FROM dbstat WHERE name != 'waveforms' OR pagetype != 'overflow'"
        pages = [page for [page] in database.execute(used)]
    sound = file.read_bytes()
    for page in pages:
        file.write_bytes(sound)
        zero_page(file, page)
        assert_refused("database", "backup", backup, "--data", server.data)
    for length, cause in [(len(sound) // 2, "malformed"), (0, "it is empty")]:
        file.write_bytes(sound[:length])
        assert_refused(cause, "backup", backup, "--data", server.data)
    assert_refused("restore a backup", *server.command[1:], "--port", 0)
    file.unlink()
    server.start()
    assert_refused("another database's rooms", "backup", backup, "--data", server.data)
    assert backup.read_bytes() == good and list(backup.parent.iterdir()) == [backup]


def test_a_lost_upload_does_not_leave_the_backup_too(server, backup):
    [upload] = (server.data / "uploads").iterdir()
    upload.unlink()
    assert_refused("the backup that is there has it", "backup", backup, "--data", server.data)
    result = tutti("backup", backup.with_name("other"), "--data", server.data)
    assert result.returncode == 0 and f'{upload.name}" is missing' in result.stderr


def test_a_damaged_backup_restores_nothing(server, backup):
    stop(server)
    before = (server.data / "tutti.db").read_bytes()
    damaged = bytearray(backup.read_bytes())
    damaged[len(damaged) // 2 + 100] ^= 1
    backup.write_bytes(damaged)
    assert_refused("is damaged", "restore", backup, "--data", server.data)
    backup.write_text("Shopping list" * 99)
    assert_refused("not a database", "restore", backup, "--data", server.data)
    assert_refused("no such file", "restore", backup.with_name("x"), "--data", server.data)
    assert (server.data / "tutti.db").read_bytes() == before
    server.start()


def test_a_backup_replaces_no_other_file(workspace, server):
    precious = workspace.folder() / "song.mp3"
    precious.write_text("keep")
    for arguments, cause in [
        ([precious, "--data", server.data], "not an earlier backup"),
        ([server.data / "tutti.db", "--data", server.data], "the database itself"),
        ([workspace.path / "new", "--data", precious.parent], "there is no database"),
        (["/no/such/folder/x", "--data", server.data], "no such file"),
        ([], "needs one FILE"),
    ]:
        assert_refused(cause, "backup", *arguments)
    assert precious.read_text() == "keep"
