"""Three browsers and a TV display play the demo tunes. SCREENSHOTS names a folder for pictures."""

import os
import re
from pathlib import Path

from test_page_quality import OVERFLOWING, TOO_SMALL, UNLABELLED

from rig.browser import LAN_HOST, Chromium
from rig.music import tone
from rig.server import Room, Server
from rig.stage import Stage
from rig.workspace import wait_for

CHOICE = "#quiz .quiz-choices button"


def look(browser, name):
    browser.point("body")
    assert [browser.evaluate(each) for each in (OVERFLOWING, TOO_SMALL, UNLABELLED)] == [[]] * 3
    if folder := os.environ.get("SCREENSHOTS"):
        browser.screenshot(Path(folder) / f"{name}.png")


def until_scene(browser, scene, root="#quiz"):
    browser.wait_for(f"document.querySelector({root!r}).dataset.scene === {scene!r}")


def open_files(server):
    """The titles of the tunes that the server is reading, which no player can see."""
    targets = [os.path.realpath(each) for each in Path(f"/proc/{server.process.pid}/fd").iterdir()]
    return set(re.findall(r"\d\d ([\w ]+)\.mp3", " ".join(targets)))


def test_three_browsers_play_a_whole_game_through_to_their_badges(workspace):
    server = Server(workspace, None)
    server.wait_for_analysis()
    server.call(f"{server.first_room()}/intents", {"type": "pause"})
    server.call(f"{server.first_room()}/intents", {"type": "setOptions", "autoplay": False})
    room, stage = Room(server), Stage(workspace, 3)
    server.restart()
    players = host, bo, cy = [Chromium(workspace, stage.environment_for(n)) for n in range(3)]
    for browser, name, size in zip(
        players, ["Ada", "<b>Bo", "Cy 晴天"], [(390, 844), (320, 568), (360, 740)], strict=True
    ):
        browser.resize(*size, density=2 if browser is host else 1)
        browser.open(room.url(LAN_HOST, key=room.host_key if browser is host else None))
        browser.evaluate(f"tutti.rename({name!r})")
    cy.prefer(color_scheme="dark")
    tv = Chromium(workspace, stage.environment_for(0))
    tv.resize(1280, 720)
    tv.prefer(color_scheme="dark")
    tv.open(room.url(LAN_HOST).replace("#", "?tv#"))
    assert not bo.is_visible("#open-quiz")
    host.click("#open-quiz")
    look(host, "setup")
    host.type("#quiz-questions", "4")
    host.click("#quiz-start")
    tv.shows("#tv-quiz", "Cy 晴天")
    for each, name in [(bo, "lobby"), (tv, "tv-lobby")]:
        look(each, name)
    host.click("#quiz-next")

    titles = []
    for number in range(1, 5):
        until_scene(host, "preparing")
        if number == 1:
            look(host, "ready")
        until_scene(host, "asking")
        assert host.text("#quiz h2") == f"Question {number} of 4"
        labels = room.state()["quiz"]["choices"]
        [title] = wait_for(lambda: open_files(server), "the files") & set(labels)
        titles.append(title)
        right = labels.index(title)
        if number == 1:
            stage.wait_for_sound()
            assert re.fullmatch(r"00:[12]\d", host.text("#quiz .quiz-clock"))
            assert host.evaluate("[navigator.mediaSession.metadata, document.title]") == [
                None,
                "Tutti",
            ]
            host.click("#quiz-pause")
            tv.shows("#tv-quiz", "The host has paused")
            look(tv, "tv-paused")
            # A page that had yet to hear of the pause would ask for it again, or lose its answer.
            for browser in players:
                browser.shows("#quiz", "The host has paused")
            host.press(" ")
        for browser, is_right in [(host, True), (cy, number % 4 == 0), (bo, number % 3 != 0)]:
            if number == 2 and browser is bo:
                bo.reload()
                tv.shows("#tv-quiz", "2 of 3 answered")
                for each, name in [(host, "answered"), (bo, "question"), (tv, "tv-question")]:
                    look(each, name)
            choice = (right + (not is_right)) % 3 + 1
            browser.wait_for(f"document.querySelector('{CHOICE}')?.ariaDisabled === 'false'")
            if browser is cy:
                browser.press(str(choice))
            else:
                browser.click(f"{CHOICE}:nth-child({choice})")
        host.shows("#quiz .quiz-verdict", "Right! +")
        tv.shows("#tv-quiz .quiz-solution", title)
        if number == 3:
            bo.shows("#quiz .quiz-verdict", "Wrong")
            for each, name in [(host, "right"), (bo, "wrong"), (cy, "dark"), (tv, "tv-reveal")]:
                look(each, name)
        host.click("#quiz-next")

    assert len(set(titles)) == 4
    results = ["4 right, 0 wrong\n\nYou earned a gold", "3 right, 1 wrong\n\nYou earned a silver"]
    for browser, result in zip(players, [*results, "1 right, 3 wrong\n\nNo badge"], strict=True):
        browser.shows("#quiz .quiz-result", result)
    tv.shows("#tv-quiz .quiz-podium li:nth-child(2)", "<b>Bo")
    for each, name in [(host, "gold"), (bo, "silver"), (cy, "none"), (tv, "tv-podium")]:
        look(each, name)
    cy.click("#quiz-close")
    cy.shows("#title", room.state()["track"]["title"])
    host.click("#quiz-again")
    cy.shows("#quiz", "Who is playing?")
    host.click("#quiz-stop")
    host.pick("Stop")
    wait_for(lambda: bo.is_visible("#title"), "the player")
    assert [error for each in [*players, tv] for error in each.errors()] == []

    for browser, count in [(host, 1), (cy, 0)]:
        address = browser.evaluate("document.querySelector('#quiz-badges').href")
        browser.command("Page.navigate", url=address)
        browser.shows("#summary", f"{count} of 10 earned")
        assert browser.evaluate("document.querySelectorAll('.vacant').length") == 10 - count
        look(browser, f"collection-{count}")
    assert host.wait_for("document.querySelector('#gold img').naturalWidth")


def test_six_long_choices_can_all_be_read_on_any_screen(workspace):
    folder = workspace.folder()
    for n in range(6):
        title = f"Brandenburg Concerto No. 3 in G major, BWV 1048: Allegro moderato {n}"
        tone(folder / f"Music/Bach/{n}.flac", title=title)
    room = Room(Server(workspace, folder))
    browser = Chromium(workspace, Stage(workspace, 1).environment_for(0))
    browser.open(room.url(LAN_HOST, key=room.host_key)).click("#open-quiz")
    browser.shows("#quiz-category", "Music/Bach (6)")
    browser.choose("#quiz-category", '{"folder":"Music/Bach"}')
    browser.type("#quiz-choices", "6")
    browser.type("#quiz-time", "120")
    browser.click("#quiz-start")
    until_scene(browser, "lobby")
    browser.shows("#quiz", "These songs allow only 1 question.")
    browser.click("#quiz-next")
    hidden = """[...document.querySelectorAll(".quiz-choices button")]
      .filter(e => e.checkVisibility())
      .map(e => e.getBoundingClientRect().bottom - 1 > e.closest(".quiz-scene")
      .getBoundingClientRect().bottom || e.scrollHeight > e.offsetHeight)"""
    for scene in ("asking", "revealed"):
        until_scene(browser, scene)
        for width, height, key in [
            (320, 568, ""),
            (568, 320, ""),
            (1280, 720, ""),
            (1280, 720, "t"),
        ]:
            browser.resize(width, height)
            browser.press(key or "Shift")
            browser.evaluate("new Promise(done => setTimeout(done, 200))")
            look(browser, f"long-{scene}-{width}{key}")
            # A phone's reveal has the song at its top, and scrolls.
            if scene == "asking" or width > 1000:
                assert browser.evaluate(hidden) == [False] * 6, (scene, width, key)
        browser.press("Escape")
        browser.press("1")
    assert room.state()["quiz"]["settings"]["folder"] == "Music/Bach"
