"""A party as its host, its guests and a TV see it. SCREENSHOTS names a folder for pictures."""

from test_page_quality import VIEWS
from test_quiz_page import CHOICE, look, until_scene

from rig.browser import LAN_HOST, Chromium
from rig.client import Client
from rig.quality import NAME, SHOWN
from rig.quiz import hear, songs, until_phase
from rig.server import Room, Server
from rig.workspace import wait_for

# The page's own words that do not fit their box. Users' text may end in an ellipsis.
CUT_OFF = f"""{SHOWN}.filter(e => e.matches("button, label, h1, h2, p, #status") &&
  !e.matches("[dir=auto], :has([dir=auto], bdi), .unseen") && e.innerText.trim() &&
  e.clientWidth > 1 && e.scrollWidth > e.clientWidth + 1){NAME}"""


def open_screen(browser, room, size, key=None, flags="remote", language="en"):
    browser.resize(*size)
    browser.speak(language)
    browser.prefer(reduced_motion="reduce")
    browser.navigate("about:blank")
    browser.wait_for("!globalThis.tutti")
    return browser.open(room.url(LAN_HOST, key=key).replace("#", f"?{flags}#"))


def test_a_host_three_guests_and_a_tv_go_from_joining_to_a_team_quiz(workspace):
    server = Server(workspace, songs(workspace.folder(), 6, seconds=200))
    server.call(f"{server.first_room()}/intents", {"type": "pause"})
    room = Room(server, server.tracks()[:1])
    room.send("setOptions", name="Kitchen", requests=True, skipVotes=True, autoplay=True)
    room.send("play")
    playing = room.state()["track"]["title"]
    tv = open_screen(Chromium(workspace), room, (1280, 720), room.host_key, "remote&tv")

    def join(name):
        guest = open_screen(Chromium(workspace), room, (360, 740))
        guest.type("#prompted-name", name)
        look(guest, "name")
        guest.press("Enter")
        guest.wait_for(f"tutti.me.name === {name!r}")
        return guest

    ada = join("Ada")
    ada.shows("#vote-skip", "0 of 1")
    guests = ada, bo, cy = ada, join("Bo"), join("Cy")
    host = open_screen(Chromium(workspace), room, (390, 780), room.host_key)

    # Requests, which every screen lists in the order that they will play.
    for guest, title in [(ada, "Title 01"), (bo, "Title 03"), (cy, "Title 04")]:
        guest.view("library").search(title)
        guest.tap(f"Request: {title}")
        guest.shows(".screen", "Requested")
    host.shows("#request-badge", "3")
    host.shows("#notice", "Cy asks for “Title 04”.")
    host.click("#toast-action")
    cy.shows("#notice", 'Your request "Title 04" is in the queue.')
    cy.view("queue").tap("Vote for Title 03", "#upcoming")
    order = ["Title 04", "Title 03", "Title 01"]
    # The TV has space for two rows under the lyrics.
    for browser, rows, titles in [(tv, "#tv-queue li", order[:2]), (cy, "#upcoming li", order)]:
        for place, title in enumerate(titles, 1):
            browser.shows(f"{rows}:nth-child({place})", title)
    tv.shows("#tv-queue li:nth-child(2)", "▲ 2")
    look(cy, "up-next")
    ada.tap("Take the request back")
    host.wait_for("tutti.party.requests.total === 1")
    ada.search(playing)
    ada.shows(".screen", playing)
    assert not ada.is_visible(f"[aria-label='Request: {playing}']")
    room.send("next")
    cy.shows("#notice", "is playing")
    tv.shows("#tv-asker", "Chosen by Cy")
    bo.view("player").shows("#deck [data-place='1']", "Title 03")

    # The TV's lyrics, chat and pause.
    tv.shows("#tv-lyrics [aria-current]", "More")
    ada.evaluate("tutti.send({type: 'chat', text: 'Hello, TV'})")
    tv.wait_for("tutti.party.chat.length === 1")
    assert tv.text("#tv-room") == "Kitchen" and not tv.text("#tv-chat")
    room.send("setOptions", tvChat=True)
    tv.shows("#tv-chat", "Hello, TV")
    tv.press(" ")
    ada.shows("#notice", "paused")
    wait_for(lambda: tv.is_visible("#tv-paused"), "the sign of a pause")
    look(tv, "tv-party")
    host.click("#deck [aria-label=Lyrics]")
    host.tap("Words 04", "#deck")
    wait_for(lambda: room.state()["position"] == 0, "the seek to that line")
    look(host, "lyrics")

    # A team quiz on the years, which the host runs from the TV's keyboard.
    ear = Client.joined(room, codecs=["pcm"], display=True)
    host.view("settings").click("#quiz-watch")
    host.click("#open-quiz")
    host.choose("#quiz-guess", "year")
    host.choose("#quiz-teams", 2)
    host.type("#quiz-questions", "2")
    host.type("#quiz-time", "120")
    host.click("#quiz-start")
    tv.shows("#tv-quiz .quiz-team:first-child", "Cy")
    cy.tap("Join: Blue team", "#quiz")
    tv.shows("#tv-quiz .quiz-team:last-child", "Cy")
    look(tv, "tv-teams")
    look(cy, "teams")
    for _ in range(2):
        bo.view("chat")
        tv.press("Enter")
        quiz = hear(ear)
        assert quiz["choices"] == sorted(quiz["choices"])
        # Cy does not answer, so the host reveals early.
        for guest, choice in [(ada, quiz["right"]), (bo, (quiz["right"] + 1) % 3)]:
            guest.wait_for(f"document.querySelector('{CHOICE}')?.ariaDisabled === 'false'")
            place = guest.point(f"{CHOICE}:nth-child({choice + 1})")
            guest.click(f"{CHOICE}:nth-child({choice + 1})")
        tv.shows("#tv-quiz", "2 of 3 answered")
        tv.press("Enter")
        until_phase(ear, "revealed")
        bo.shows("#quiz .quiz-verdict", "Wrong")
        assert bo.point(f"{CHOICE}:nth-child({choice + 1})") == place
        tv.shows("#tv-quiz [aria-label=Teams] li:first-child", "Red team")
    look(tv, "tv-team-reveal")
    tv.press("Enter")
    until_scene(tv, "finished", "#tv-quiz")
    tv.shows("#tv-quiz .quiz-podium li:first-child", "Red team")
    red, blue = room.state()["quiz"]["teams"]
    assert (red["size"], blue["size"], blue["points"]) == (1, 2, 0) and red["points"] > 0
    assert [each.errors() for each in (host, tv, *guests)] == [[]] * 5


def test_the_page_speaks_the_browsers_language_and_nothing_is_cut_off(workspace):
    server = Server(workspace, songs(workspace.folder(), 6, seconds=200))
    tracks = server.tracks()
    room = Room(server, tracks[:2])
    room.send("setOptions", requests=True, skipVotes=True, lights=True)
    guest = Client.joined(room, name="Ada")
    guest.ask("request", track=tracks[3]["id"])
    browser = Chromium(workspace)
    browser.command("Network.enable")

    def check(name):
        look(browser, name)
        assert browser.evaluate(CUT_OFF) == [], name

    for language, up_next in [("ja", "次に再生"), ("de-AT", "Als Nächstes"), ("fr", "À suivre")]:
        open_screen(browser, room, (320, 640), room.host_key, "", language)
        for view in VIEWS:
            browser.evaluate(f"document.querySelector('#views [data-view={view}]').click()")
            check(f"{language}-{view}")
        browser.view("queue").shows("#queue", up_next)
        room.send("startQuiz", lobby=True, teams=2)
        until_scene(browser, "lobby")
        check(f"{language}-lobby")
        browser.resize(1280, 720)
        browser.press("t")
        check(f"{language}-tv-lobby")
        room.send("stopQuiz")
        browser.shows("#tv-queue", "Ada")
        check(f"{language}-tv")

    browser.press("Escape")
    browser.evaluate(
        "tutti.send({type: 'previous', from: 1}).then(() => tutti.send({type: 'undo'}))"
    )
    browser.shows("#notice", "Il n’y a rien à annuler.")
    browser.choose("#language", "zh-Hant")
    browser.wait_for("document.documentElement?.lang === 'zh-Hant'")
    asked = [each["params"].get("request", {}).get("url", "") for each in browser.events]
    loaded = [url.rpartition("/")[2] for url in asked if "/languages/" in url]
    assert loaded == ["ja.json", "de.json", "fr.json", "zh-Hant.json"]
