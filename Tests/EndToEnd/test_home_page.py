"""The home page on a phone, as the admin, a member of the household and a guest use it."""

import pytest

from rig.browser import LAN_HOST, Chromium
from rig.client import Client
from rig.collection import MARKUP, make_collection
from rig.quality import AXE, FINDINGS, OVERFLOWING, TOO_SMALL, UNLABELLED
from rig.server import Room, Server
from rig.workspace import Workspace, wait_for

TOP = "dialog[open]:last-of-type"


@pytest.fixture(scope="module")
def server():
    with Workspace() as workspace:
        server = Server(workspace, make_collection(workspace), "--snapcast-port", 0)
        server.call(f"{server.first_room()}/intents", {"type": "pause"})
        server.home = f"http://{LAN_HOST}:{server.port}/"
        yield server


@pytest.fixture
def rooms(server):
    rooms = {name: Room(server, server.tracks()[:2]) for name in ("Bath", "Kitchen", "Study")}
    for name, room in rooms.items():
        room.send("setOptions", name=name)
    yield rooms
    for listed in server.call("/api/rooms")["rooms"][1:]:
        server.call(f"/api/rooms/{listed['id']}", method="DELETE")


@pytest.fixture
def phone(workspace):
    phone = Chromium(workspace)
    phone.resize(390, 780)
    phone.prefer(reduced_motion="reduce")
    return phone


def names(phone):
    return phone.evaluate("[...document.querySelectorAll('#rooms h2')].map(e => e.innerText)")


def wait_for_cards(phone, *expected):
    wait_for(lambda: names(phone) == list(expected), f"the cards {expected}")


def choose(phone, room, label):
    phone.click(f"[aria-label='More: {room}']")
    phone.pick(label)


def test_this_album_everywhere_takes_four_taps(server, rooms, phone):
    link = server.call("/api/household", {"rooms": [room.id for room in rooms.values()]})
    phone.navigate(f"{server.home}#{link['key']}")
    phone.click("[aria-label='Music: Kitchen']")
    phone.wait_for_room().click(".tile button")
    phone.wait_for("!!document.querySelector('.album-track')")
    album = phone.text(".screen-header h2")
    phone.click(".screen-header [aria-label=More]")
    phone.pick("Play everywhere")
    wait_for(lambda: len(rooms["Kitchen"].state()["followers"]) == 2, "the group")
    states = [room.settled_state() for room in rooms.values()]
    assert [(state["playing"], state["track"]["album"]) for state in states] == [(True, album)] * 3
    assert server.call(server.first_room())["leader"] is None

    phone.click("#open-rooms")
    phone.tap("Study", TOP)
    phone.shows("#room-note", "Plays along with Kitchen")
    phone.click("#toggle")
    wait_for(lambda: not rooms["Kitchen"].state()["playing"], "the pause")
    phone.click("#leave-group")
    wait_for(lambda: rooms["Study"].state()["leader"] is None, "it to leave")
    phone.navigate(server.home)
    wait_for_cards(phone, "Kitchen + 1", "Study")
    assert phone.errors() == []
    server.call(f"/api/household/{link['id']}", method="DELETE")
    phone.shows("#problem", "no longer works")
    wait_for_cards(phone)


def test_rooms_are_ticked_and_a_leader_hands_its_music_on(server, rooms, phone):
    bath, kitchen, study = rooms.values()
    kitchen.send("next")
    phone.navigate(f"{server.home}admin#{server.token}")
    phone.click("[aria-label='Play: Kitchen']")
    phone.click("[aria-label='Rooms: Kitchen']")
    phone.click(f"{TOP} li:nth-child(4) .switch")
    wait_for(lambda: study.state()["leader"], "the group")
    phone.click(f"{TOP} [aria-label='Volume of the group']", 0.5)
    wait_for(lambda: 0.4 < study.state()["options"]["volume"] < 0.6, "the volume")
    phone.click(f"{TOP} li:nth-child(3) .switch")
    wait_for(lambda: not kitchen.state()["playing"], "the move")
    assert (study.state()["playing"], study.state()["queueIndex"]) == (True, 1)
    phone.wait_for(f"document.querySelector('{TOP} li:nth-child(4) input').disabled")
    phone.tap("Everywhere", TOP)
    wait_for(lambda: len(study.state()["followers"]) == 3, "everywhere")
    phone.tap("Only Study", TOP)
    wait_for(lambda: not study.state()["followers"] and not bath.state()["playing"], "one room")


def test_the_admin_stays_signed_in_and_sets_the_house_up(server, rooms, phone):
    phone.navigate(f"{server.home}admin")
    phone.type("#token", "wrong")
    phone.press("Enter")
    phone.shows("#sign-in-problem", "not valid")
    phone.type("#token", rooms["Bath"].url(key=server.token))
    phone.press("Enter")
    phone.shows("#rooms", "Kitchen")
    phone.navigate(server.home)
    phone.click("#new-room")
    phone.type(f"{TOP} input", " kitchen")
    phone.shows(TOP, "Another room has that name.")
    phone.type(f"{TOP} input", MARKUP[:60])
    phone.press("Enter")
    choose(phone, "Bath", "Rename")
    phone.type(f"{TOP} input", "Attic")
    phone.press("Enter")
    wait_for_cards(phone, "Listening room", MARKUP[:60], "Attic", "Kitchen", "Study")
    assert phone.evaluate(OVERFLOWING) == []

    left, right = server.add_speaker(), server.add_speaker()
    server.call(f"/api/speakers/{right}", {"room": rooms["Study"].id, "name": "Window"})
    phone.shows("#speakers", "Window")
    phone.click("#waiting-speakers .primary")
    phone.pick("Study")
    phone.click("#speakers li:nth-child(2) .face")
    phone.pick("Make a stereo pair")
    phone.click(f"{TOP} .plain")
    phone.shows("#speakers", "Right only")
    channels = {each["id"]: each["channel"] for each in rooms["Study"].state()["members"]}
    assert channels == {right: "left", left: "right"}
    phone.shows("#rooms li:last-child", "Window")
    choose(phone, "Study", "Delete")
    phone.pick("Delete")
    phone.shows("#waiting-speakers", "Window")

    phone.open(f"{server.home}r/{rooms['Kitchen'].id}")
    assert phone.evaluate("tutti.me.role") == "admin"
    phone.open(rooms["Bath"].url(LAN_HOST, key=server.token))
    # With the token in the tab's history, Back would sign in again.
    phone.wait_for("history.state.key === '#'")
    phone.navigate(server.home)
    phone.click("#sign-out")
    wait_for_cards(phone)
    phone.open(f"{server.home}r/{rooms['Kitchen'].id}").shows("#refused", "does not work")


def test_a_guest_sees_the_rooms_that_they_have_joined_live_and_can_forget_one(server, rooms, phone):
    phone.open(rooms["Bath"].url(LAN_HOST))
    phone.open(rooms["Study"].url(LAN_HOST, key=rooms["Study"].dj_key))
    phone.click("#open-rooms")
    phone.click(f"{TOP} a")
    wait_for_cards(phone, "Bath", "Study")
    shown = ["Play: Study", "Play: Bath", "Rooms: Study"]
    assert [phone.is_visible(f"[aria-label='{each}']") for each in shown] == [True, False, False]
    rooms["Bath"].send("next")
    phone.shows("#rooms li", rooms["Bath"].settled_state()["track"]["title"])
    choose(phone, "Bath", "Forget this room")
    phone.pick("Forget")
    wait_for_cards(phone, "Study")
    phone.click("#rooms a.face")
    assert phone.wait_for_room().evaluate("tutti.me.role") == "dj" and phone.errors() == []


def test_timers_are_set_by_the_phones_clock(server, rooms, phone):
    phone.command("Emulation.setTimezoneOverride", timezoneId="America/Chicago")
    phone.navigate(f"{server.home}admin#{server.token}")
    choose(phone, "Bath", "Sleep timer")
    phone.pick("At the end of this track")
    phone.shows("#rooms", "Sleeps after this track")
    choose(phone, "Bath", "Alarms")
    phone.tap("New alarm", TOP)
    phone.pick("Saturday")
    phone.type(f"{TOP} [type=search]", "blue train")
    phone.wait_for(f"document.querySelector('{TOP} select').value.includes('album')")
    phone.tap("Save", TOP)
    phone.shows(".alarms", "Mon–Sat · Blue Train")
    [alarm] = rooms["Bath"].get("alarms")["alarms"]
    assert (alarm["time"], alarm["timeZone"]) == ("07:00", "America/Chicago")
    phone.shows("#rooms", "7:00")
    phone.click(".alarms .switch")
    wait_for(lambda: not rooms["Bath"].get("alarms")["alarms"][0]["enabled"], "it to be off")


def test_every_screen_fits_a_small_phone_and_is_labelled(server, rooms, phone):
    rooms["Bath"].send("group", **{"with": rooms["Kitchen"].id})
    rooms["Study"].send("setOptions", name="W" * 60)
    server.call(f"{rooms['Bath'].path}/alarms", {"time": "6:30", "enabled": False})
    Client.joined(rooms["Bath"], name="W" * 60)
    phone.resize(320, 568)
    phone.navigate(f"{server.home}admin#{server.token}")
    phone.shows("#rooms", "Kitchen + 1")
    phone.evaluate(AXE.read_text())

    def check(selector, text):
        phone.shows(selector, text)
        faults = [phone.evaluate(each) for each in (OVERFLOWING, TOO_SMALL, UNLABELLED, FINDINGS)]
        assert faults == [[]] * 4, text

    check("#rooms", "Bath")
    for label, text in [("Play in other rooms", "WWW"), ("Devices", "WWW"), ("Invite", "Host")]:
        choose(phone, "Bath", label)
        check(TOP, text)
        phone.press("Escape")
    phone.click("#new-household-link")
    phone.type(f"{TOP} input", "Sam")
    check(TOP, "Kitchen")
    phone.press("Enter")
    check(TOP, "Scan")
    phone.press("Escape")
    choose(phone, "Bath", "Alarms")
    check(TOP, "Every day")
    phone.click(".alarms .face")
    check(TOP, "Play for")
    manifest = phone.command("Page.getAppManifest")
    assert manifest["errors"] == [] and "standalone" in manifest["data"] and phone.errors() == []
