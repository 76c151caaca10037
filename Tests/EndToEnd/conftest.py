import pytest

from rig.crowd import compile_c
from rig.feeds import Host
from rig.freezes import monitor_freezes
from rig.party import probe_folder
from rig.server import Room, Server
from rig.wakefulness import keep_awake
from rig.workspace import Workspace

# The files that judge sound or timing closely. They share the processors only with each other.
# The slowest come first, so that the last to end is a short one.
RECORDING = ["resilience", "devices", "sound", "speakers", "podcast_page", "engines", "storms"]
RECORDING += ["crossfade"]
# The slowest of the rest, which likewise start first.
SLOW = ["changing_files", "forwarding", "bad_clients", "faults", "player_page", "permissions"]
SLOW += ["party_page", "quiz", "quiz_page", "page", "phones", "episodes", "storage", "helpers"]


@pytest.fixture(scope="session", autouse=True)
def steady_machine(request):
    with Workspace() as workspace:
        if any(each.get_closest_marker("recording") for each in request.session.items):
            keep_awake(workspace)
            monitor_freezes(workspace)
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


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    order = [f"test_{name}" for name in RECORDING + SLOW]
    for each in items:
        if each.path.stem.removeprefix("test_") in RECORDING:
            each.add_marker("recording")
    items.sort(key=lambda each: (order + [each.path.stem]).index(each.path.stem))
