import os

import pytest

from rig.browser import LAN_HOST, Chromium
from rig.collection import make_collection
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
RECORDING += ["group_sound", "live_sound", "relay_sound", "screen_timing", "crossfade"]
# The slowest of the rest, which likewise start first.
SLOW = ["changing_files", "forwarding", "bad_clients", "faults", "permissions", "quiz", "episodes"]
SLOW += ["sendspin", "discovery", "mpd", "brokers", "relays"]
SLOW += ["live", "radio", "drives", "storage", "helpers", "library", "package", "command_line"]
# A browser that is starved of processor time gets slower still, so the page's tests run in three
# groups, each a file at a time.
PAGE_GROUPS = [
    ["player_page", "page", "page_quality", "pressing", "stream_page", "examples", "speaker_page"],
    ["party_page", "quiz_page", "phones", "proxies", "upgrade_page", "live_page", "home_page"],
    ["library_page", "queue_page", "playlist_page", "keyboard_page", "visible_party"],
]
# The rights tests run through a relay for these callers, or with ALL_RELAYED=1 for all.
RELAYED_CALLERS = ("no key", "listener token", "host key", "banned host")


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


@pytest.fixture(scope="module")
def library():
    """A server with rig/collection.py's albums, and one browser for all of a file's tests."""
    with Workspace() as workspace:
        server = Server(workspace, make_collection(workspace), "--allow-private-feeds")
        server.call(f"{server.first_room()}/intents", {"type": "pause"})
        server.browser = Chromium(workspace)
        server.browser.prefer(reduced_motion="reduce")
        yield server


@pytest.fixture
def open_page(library):
    """Opens a room of `library` as a remote control, at a phone's size unless told otherwise."""

    def open_page(room, key=None, size=(390, 780)):
        library.browser.resize(*size)
        library.browser.events.clear()
        address = room.url(LAN_HOST, key=key or room.dj_key).replace("#", "?remote#")
        library.browser.open(address).wait_for(f"tutti.roomPath.endsWith('{room.id}')")
        return library.browser.wait_for_room()

    yield open_page
    assert [each for each in library.browser.errors() if "status of 409" not in str(each)] == []


@pytest.fixture
def host(workspace):
    return Host(workspace)


@pytest.fixture
def faults(workspace):
    """The environment for a server in which rig/faults.c is at work."""
    library = compile_c("faults", "-shared", "-fPIC")
    flags = {name: str(workspace.folder() / name) for name in ("DISK_FULL", "DATE_ERROR")}
    return {"LD_PRELOAD": str(library), **flags}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    order = RECORDING + sum(PAGE_GROUPS, []) + SLOW
    groups = {name: names[0] for names in PAGE_GROUPS for name in names}

    def file_of(item):
        return item.path.stem.removeprefix("test_")

    def is_wanted(item):
        caller = item.name.partition("[relayed-")[2].removesuffix("]")
        return not caller or caller in RELAYED_CALLERS or os.environ.get("ALL_RELAYED")

    items[:] = filter(is_wanted, items)
    for item in items:
        name = file_of(item)
        if name in RECORDING:
            item.add_marker("recording")
        is_recording = item.get_closest_marker("recording")
        item.add_marker(pytest.mark.xdist_group(name if is_recording else groups.get(name, name)))
    items.sort(key=lambda item: (order + [file_of(item)]).index(file_of(item)))
