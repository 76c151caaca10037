import pytest

from rig.crowd import compile_c
from rig.feeds import Host
from rig.party import probe_folder
from rig.server import Room, Server
from rig.wakefulness import keep_awake
from rig.workspace import Workspace

# The files whose tests can run several at a time. The others judge sound or timing closely.
SIDE_BY_SIDE = {
    "command_line",
    "doctor",
    "episodes",
    "examples",
    "faults",
    "feeds",
    "forwarding",
    "helpers",
    "http",
    "library",
    "limits",
    "manual",
    "monitoring",
    "openapi",
    "package",
    "page_quality",
    "party",
    "party_server",
    "permissions",
    "phones",
    "pressing",
    "quiz",
    "quiz_page",
    "remote",
    "settings",
    "storage",
    "tls",
    "upgrade_page",
    "uploads",
}


@pytest.fixture(scope="session", autouse=True)
def awake():
    with Workspace() as workspace:
        keep_awake(workspace)
        yield


@pytest.fixture
def workspace():
    with Workspace() as workspace:
        yield workspace


@pytest.fixture(scope="session")
def music():
    """Tracks of 30, 20 and 10 s."""
    with Workspace() as workspace:
        yield probe_folder(workspace, 60, cuts=(30, 50))


@pytest.fixture
def server(workspace, music):
    server = Server(workspace, music)
    yield server
    assert server.process.poll() is None, server.output()


@pytest.fixture
def room(server):
    return Room(server)


@pytest.fixture
def host(workspace):
    return Host(workspace)


@pytest.fixture
def faults(workspace):
    """The environment for a server in which rig/faults.c is at work."""
    library = compile_c(workspace, "faults", "-shared", "-fPIC")
    return {"LD_PRELOAD": str(library), "DISK_FULL": str(library.with_name("full"))}


def pytest_collection_modifyitems(items):
    for each in items:
        if each.path.stem.removeprefix("test_") not in SIDE_BY_SIDE:
            each.add_marker("alone")
