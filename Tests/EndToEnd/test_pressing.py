"""A press or a drag in a real browser counts, though others change the room in the middle of it."""

from contextlib import contextmanager

import pytest

from rig.browser import LAN_HOST, Chromium
from rig.client import Client
from rig.quiz import songs
from rig.server import Room, Server
from rig.workspace import wait_for


@contextmanager
def pressing(browser, selector, touch=False, by=0):
    wait_for(lambda: browser.is_visible(selector), selector)
    x, y = browser.point(selector)
    browser.pointer("down", x, y, touch)
    yield
    browser.evaluate("new Promise(requestAnimationFrame)")
    if by:
        browser.pointer("move", x, y + by, touch)
    browser.pointer("up", x, y + by, touch)


def open_remote(workspace, room):
    browser = Chromium(workspace)
    browser.resize(390, 800)
    return browser.open(room.url(LAN_HOST, key=room.host_key).replace("#", "?remote#"))


def test_a_request_is_accepted_though_a_vote_puts_another_in_its_place(workspace, server):
    first, *others = server.tracks()
    room = Room(server, [first])
    room.send("setOptions", requests=True)
    guest, voter = Client.joined(room), Client.joined(room)
    for track in others:
        assert guest.ask("request", track=track["id"]) == "applied"
    host = open_remote(workspace, room)
    host.view("queue").click("#queue-tabs [data-tab=requests]")
    with pressing(host, "#requests li:first-child .round"):
        assert voter.ask("vote", request=room.get("requests")["requests"][1]["id"]) == "applied"
        host.wait_for("tutti.party.requests.requests[0].votes === 2")
    assert wait_for(room.upcoming, "the request", 5) == ["Probe 1"]
    host.shows("#requests li:first-child", "Probe 2")


@pytest.mark.parametrize("touch", [False, True])
def test_a_row_is_dropped_beside_the_one_seen_though_the_queue_has_grown(workspace, room, touch):
    host = open_remote(workspace, room).view("queue")
    with pressing(host, "#upcoming li:first-child .grip", touch, by=60):
        room.send("enqueue", tracks=[room.server.tracks()[0]["id"]], next=True)
        host.wait_for("tutti.party.queue.total === 3")
    wait_for(lambda: room.upcoming() == ["Probe 0", "Probe 2", "Probe 1"], "the move", 5)
    host.shows("#upcoming li:nth-child(3)", "Probe 1")


def test_a_list_catches_up_after_a_press_that_came_to_nothing(workspace, room):
    host = open_remote(workspace, room).view("queue")
    host.shows("#upcoming", "Probe 1")
    host.pointer("down", *host.point("#upcoming li:first-child .face"), touch=True)
    room.send("clear")
    host.wait_for("tutti.party.queue.total === 0")
    host.pointer("cancel", 0, 0, touch=True)
    host.wait_for("!document.querySelector('#upcoming li')", 5)


def test_a_dj_in_line_is_chosen_though_another_joins(workspace, room):
    room.send("setOptions", mode="line")
    ada, bo = (Client.joined(room, key=room.dj_key, name=name) for name in ("Ada", "Bo"))
    assert ada.ask("joinLine") == "applied"
    host = open_remote(workspace, room).view("queue")
    with pressing(host, "#line button"):
        assert bo.ask("joinLine") == "applied"
        host.wait_for("tutti.state.line.length === 2")
    host.shows("dialog[open]", "Ada")
    host.shows("#line", "Bo")


def test_a_quiz_answer_counts_though_the_host_pauses_and_resumes(workspace):
    room = Room(Server(workspace, songs(workspace.folder(), 3)))
    player = Chromium(workspace).open(room.url(LAN_HOST))
    room.send("startQuiz")
    with pressing(player, "#quiz .quiz-choices button:nth-child(2)[aria-disabled=false]"):
        room.send("pause")
        player.wait_for("tutti.state.quiz.paused")
        room.send("play")
        player.wait_for("!tutti.state.quiz.paused")
        player.wait_for("tutti.serverTime > tutti.state.quiz.countdown.start")
    player.wait_for("tutti.score.choice === 1", 5)


def test_a_volume_is_dragged_on_the_home_page_though_the_list_changes(workspace, server):
    admin = Chromium(workspace)
    admin.navigate(f"http://{LAN_HOST}:{server.port}/admin#{server.token}")
    with pressing(admin, "#rooms li [aria-label='Volume of Listening room']"):
        Room(server)
        admin.shows("#rooms", "Test room")
        admin.pointer(
            "move", *admin.point("#rooms li [aria-label='Volume of Listening room']", 0.2)
        )
        wait_for(lambda: server.call(server.first_room())["options"]["volume"] < 0.3, "the volume")
