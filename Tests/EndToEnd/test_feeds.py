"""Subscribing and refreshing. Every address is the mock's, on loopback."""

import re
import socket
from urllib.parse import quote
from xml.sax.saxutils import escape

import pytest

from rig.client import Client
from rig.feeds import feed, item, subscribe
from rig.music import picture
from rig.server import Room, Server
from rig.workspace import wait_for

CHAPTERS = '<podcast:chapters url="/chapters" type="application/json+chapters"/>'


@pytest.fixture
def server(workspace, music):
    server = Server(workspace, music, "--allow-private-feeds", "--max-feed-mib", 1)
    yield server
    assert server.process.poll() is None, server.output()


def titles(server, path):
    return [episode["title"] for episode in server.call(path)["episodes"]]


def error(server, path, body):
    return server.request(path, body).body.decode()


def test_episodes_come_newest_first_and_outlive_a_restart(server, host):
    items = [item("Old", "/old.mp3", 1, "1:02:03"), item("New", "new.mp3", 9), item("Text", day=5)]
    path, episodes = subscribe(server, host.serve("/show/feed", feed(*items)))
    assert [(each["title"], each["duration"], each["audioUrl"]) for each in episodes] == [
        ("New", None, f"{host.origin}/show/new.mp3"),
        ("Text", None, None),
        ("Old", 3723, f"{host.origin}/old.mp3"),
    ]
    assert episodes[0]["published"] == "2021-01-09T07:58:00Z"
    server.restart()
    assert server.call(path)["episodes"] == episodes and len(host.requests) == 1
    assert subscribe(server, f" {host.origin}/show/feed\n")[0] == path


def test_a_serial_on_a_host_whose_name_is_not_ascii_keeps_its_order(server, host):
    items = [
        item(f"Part {n}", day=9 - n, extra=f"<itunes:episode>{n}</itunes:episode>") for n in (1, 2)
    ]
    address = host.serve("/feed", feed(*items, extra="<itunes:type>serial</itunes:type>"))
    # libcurl itself takes any name under localhost for the loopback address.
    path, _ = subscribe(server, address.replace("127.0.0.1", "hörspiel.localhost"))
    assert host.asked("/feed")[0]["Host"].startswith("xn--hrspiel-90a.localhost")
    server.restart()
    assert titles(server, path) == ["Part 2", "Part 1"]
    assert titles(server, f"{path}?order=listening") == ["Part 1", "Part 2"]


def test_each_failure_names_its_cause(workspace, server, host):
    silent = workspace.enter_context(socket.socket())
    silent.bind(("127.0.0.1", 0))
    for address, code, cause in [
        (f"http://127.0.0.1:{silent.getsockname()[1]}/", "cannot_connect", "connect"),
        (host.origin.replace("http", "https"), "cannot_connect", "TLS"),
        (host.serve("/broken", status=500), "cannot_connect", "500"),
        (host.redirect("/loop", "/loop"), "cannot_connect", "redirect"),
        (host.serve("/page", "<html><p>Hello</html>"), "invalid_feed", "web page"),
        (host.serve("/empty"), "invalid_feed", "empty"),
        (host.serve("/huge", feed(item("A", description="a" * (1 << 20)))), "too_large", "large"),
        ("file:///feed.xml", "invalid_field", "http"),
    ]:
        answer = error(server, "/api/feeds", {"url": address})
        assert code in answer and cause in answer, answer
    assert server.call("/api/feeds")["total"] == 0


def test_a_refresh_is_conditional_and_a_failed_one_keeps_what_there_was(server, host):
    path, _ = subscribe(server, host.serve("/feed", feed(item("A")), headers={"ETag": '"1"'}))
    server.call(f"{path}/refresh", b"")
    assert host.asked("/feed")[1]["If-None-Match"] == '"1"' and titles(server, path) == ["A"]
    host.serve("/feed", feed(item("B", day=2)))
    assert server.call(f"{path}/refresh", b"")["total"] == 2
    host.serve("/feed", "Back soon")
    assert server.refusal(f"{path}/refresh", b"") == (400, "invalid_feed")
    host.serve("/feed", status=429, headers={"Retry-After": 600})
    assert server.refusal(f"{path}/refresh", b"") == (502, "cannot_connect")
    server.restart()
    assert "asked for a pause" in error(server, f"{path}/refresh", b"")
    assert len(host.asked("/feed")) == 5
    assert titles(server, path) == ["B", "A"] and "429" in server.call(path)["problem"]


@pytest.mark.parametrize(("status", "visits"), [(301, 1), (308, 1), (302, 2)])
def test_only_a_permanent_redirect_is_remembered(server, host, status, visits):
    moved = host.serve("/new", feed(item("A")))
    path, _ = subscribe(server, host.redirect("/old", moved, status))
    server.call(f"{path}/refresh", b"")
    assert (len(host.asked("/old")), len(host.asked("/new"))) == (visits, 2)


def test_a_web_page_leads_to_its_feed_and_that_to_all_its_pages(server, host):
    for number, following in [(3, 2), (2, 1), (1, 3)]:
        link = f'<atom:link rel="next" href="{following}.xml"/>'
        host.serve(f"/{number}.xml", feed(item(str(number), day=number), extra=link))
    page = '<!doctype html><link rel=alternate type="application/rss+xml" href=/3.xml><p>Hello'
    path, _ = subscribe(server, host.serve("/", page))
    assert titles(server, path) == ["3", "2", "1"]
    server.call(f"{path}/refresh", b"")
    assert [each for each, _ in host.requests] == ["/", "/3.xml", "/2.xml", "/1.xml", "/3.xml"]


def test_opml_carries_the_feeds_to_another_server(workspace, music, server, host):
    for name in ("Fish & <Chips>", "Zoë"):
        subscribe(server, host.serve(f"/{len(name)}?a=1&b=2", feed(item("A"), title=name)))
    file, other = (
        server.request("/api/opml").body,
        Server(workspace, music, "--allow-private-feeds"),
    )
    assert [other.call("/api/opml", file)["added"] for _ in range(2)] == [2, 0]
    wait_for(
        lambda: [each["total"] for each in other.call("/api/feeds")["feeds"]] == [1, 1], "both"
    )
    assert other.request("/api/opml").body == file
    assert other.refusal("/api/opml", b"Shopping list") == (400, "invalid_feed")


def test_pictures_and_chapters_come_through_the_server(workspace, server, host):
    host.serve("/red.png", picture(workspace.folder() / "red.png", "red").read_bytes())
    host.serve(
        "/chapters", '{"chapters": [{"startTime": 61.5, "title": "Owls", "img": "red.png"}]}'
    )
    podlove = '<psc:chapters><psc:chapter start="0:05" title="Rain"/></psc:chapters>'
    notes = '<p onclick="x()">At 1:01 <img src="/red.png">'
    notes += '<a href="javascript:x()">owls</a><script>x()</script>'
    items = [
        item("JSON", day=3, description=notes, extra=CHAPTERS),
        item("Podlove", day=2, extra=podlove + '<itunes:image href="/chapters"/>'),
    ]
    path, [first, second] = subscribe(
        server, host.serve("/feed", feed(*items, extra='<itunes:image href="/red.png"/>'))
    )
    details = server.call(f"/api/tracks/{first['id']}")
    [chapter], [paragraph] = details["chapters"], details["blocks"]
    assert (chapter["title"], chapter["start"], details["description"]) == (
        "Owls",
        61.5,
        "At 1:01 owls",
    )
    assert [span for span in paragraph["spans"] if len(span) > 1] == [{"text": "1:01", "time": 61}]
    for address in (server.call(path)["cover"], first["cover"], chapter["picture"]):
        assert server.request(f"/{address}", key=None).body.startswith(b"\xff\xd8")
    assert len(host.asked("/red.png")) == 1
    assert server.refusal(f"/{second['cover']}") == (404, "no_cover")
    assert server.call(f"/api/tracks/{second['id']}")["chapters"] == [
        {"title": "Rain", "start": 5, "picture": None}
    ]


def test_a_private_feeds_credentials_reach_only_its_host(server, host):
    room = Room(server, [])
    room.send("setOptions", requests=True)
    guest = Client(room)
    host.serve(
        "/feed?key=sesame",
        feed(
            item("A", "/gone.mp3?key=sesame"), extra='<itunes:image href="/gone.png?key=sesame"/>'
        ),
    )
    path, [episode] = subscribe(
        server, host.origin.replace("//", "//ada:sesame@") + "/feed?key=sesame"
    )
    room.send("playEpisode", episode=episode["id"])
    seen = [guest.until("notice"), room.state()]
    host.resources.clear()
    seen.append(error(server, f"{path}/refresh", b""))
    for route in ("/api/feeds", path, f"{path}/cover", f"/api/tracks/{episode['id']}"):
        seen.append(server.request(route, key=room.host_key).body)
    assert "sesame" not in f"{seen} {server.output()}"
    assert {headers["Authorization"] for _, headers in host.requests} == {"Basic YWRhOnNlc2FtZQ=="}


def test_without_the_flag_nothing_on_loopback_is_fetched(server, host):
    extra = CHAPTERS + '<itunes:image href="/a.png"/>'
    path, [episode] = subscribe(server, host.serve("/feed", feed(item("A", "/a.mp3", extra=extra))))
    server.command.remove("--allow-private-feeds")
    server.restart()
    for name in ("127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"):
        address = f"http://{name}:{host.server_port}/other"
        assert server.refusal("/api/feeds", {"url": address}) == (403, "forbidden_address")
    assert "--allow-private-feeds" in error(server, f"{path}/refresh", b"")
    assert server.refusal(f"/{episode['cover']}") == (404, "no_cover")
    assert server.call(f"/api/tracks/{episode['id']}")["chapters"] == []
    client = Client(room := Room(server, []))
    room.send("playEpisode", episode=episode["id"])
    assert "private" in client.until("notice")["message"] and len(host.requests) == 1


def test_hosts_subscribe_only_where_that_is_allowed(workspace, music, server, host):
    body = {"url": host.serve("/feed", feed())}
    assert server.refusal("/api/feeds", body, key=Room(server).host_key) == (403, "forbidden")
    other = Server(workspace, music, "--allow-private-feeds", "--allow-host-feeds", "--open-rooms")
    room, strangers = Room(other), other.call("/api/rooms", {}, key=None)
    for key in (room.dj_key, strangers["hostKey"]):
        assert other.refusal("/api/feeds", body, key=key) == (403, "forbidden")
    assert other.call("/api/feeds", body, key=room.host_key)["title"] == "Field Notes"


def test_an_outline_that_is_titled_with_its_address_does_not_show_it(server, host):
    address = f"{host.origin}/gone?key=sesame"
    server.call(
        "/api/opml",
        f'<opml><body><outline text="{address}" xmlUrl="{address}"/></body></opml>'.encode(),
    )
    assert [each["title"] for each in server.call("/api/feeds")["feeds"]] == ["127.0.0.1"]


def test_a_description_does_not_wait_for_chapters_that_stall(server, host):
    host.serve("/chapters", '{"chapters": []}', held_at=1)
    _, [episode] = subscribe(
        server, host.serve("/feed", feed(item("A", description="Owls", extra=CHAPTERS)))
    )
    assert server.call(f"/api/tracks/{episode['id']}")["description"] == "Owls"


def stored_address(server):
    return re.search(r'xmlUrl="([^"]+)"', server.request("/api/opml").body.decode())[1]


OWN = [item("A", "/a.mp3"), item("B", "/b.mp3", day=2)]


@pytest.mark.parametrize(
    ("status", "headers", "body"),
    [
        (200, {}, '<!doctype html><link rel=alternate type="application/rss+xml" href=/other>'),
        (200, {}, '<!doctype html><link rel=alternate type="application/rss+xml" href=/public>'),
        (301, {"Location": "/public", "Cache-Control": "private, no-store"}, ""),
        (301, {"Location": "/home"}, ""),
        (301, {"Location": "/other"}, ""),
        (302, {"Location": "/other"}, ""),
        (301, {"Location": "/notice"}, ""),
    ],
    ids=["page", "page of its own", "no-store", "304", "other", "other for now", "notice"],
)
def test_a_private_address_outlives_an_outage(server, host, status, headers, body):
    address = host.serve("/feed?key=sesame", feed(*OWN), headers={"ETag": '"1"'})
    host.serve("/public", feed(*OWN))
    host.serve("/other", feed(item("News", "/news.mp3", day=9), title="Status"))
    host.serve("/home", "<!doctype html><p>Hello", headers={"ETag": '"1"'})
    host.serve("/notice", feed(item("Back soon", day=9)))
    path, _ = subscribe(server, address)
    host.serve("/feed?key=sesame", body, status=status, headers=headers)
    for _ in range(3):
        server.request(f"{path}/refresh", b"")
    assert stored_address(server) == address and server.call(path)["title"] == "Field Notes"
    host.serve("/feed?key=sesame", feed(*OWN, item("C", "/c.mp3", day=3)))
    server.call(f"{path}/refresh", b"")
    assert [each for each in titles(server, path) if each != "Back soon"] == ["C", "B", "A"]


def test_a_show_that_has_moved_is_followed_even_if_it_is_unchanged(server, host):
    path, _ = subscribe(server, host.serve("/old", feed(*OWN), headers={"ETag": '"1"'}))
    moved = host.serve("/new", feed(*OWN, title="Renamed"), headers={"ETag": '"1"'})
    host.redirect("/old", moved, 301)
    assert server.call(f"{path}/refresh", b"")["title"] == "Renamed"
    assert stored_address(server) == moved


@pytest.mark.parametrize("name", [None, "latest"])
def test_episodes_that_share_a_guid_keep_their_ids_as_others_come_and_go(server, host, name):
    def publish(*days):
        items = [item("News", f"/{name or day}.mp3", day) for day in days]
        return host.serve("/feed", feed(item("Trailer", "/trailer.mp3", 28), *items))

    def ids():
        return {each["published"]: each["id"] for each in server.call(path)["episodes"]}

    path, _ = subscribe(server, publish(1, 2))
    known = ids()
    for days in [(2, 3), (4,), (1, 4, 5)]:
        publish(*days)
        server.call(f"{path}/refresh", b"")
        assert known.items() < ids().items()
        known = ids()
    assert len(set(known.values())) == 6


def test_a_description_does_not_show_the_feeds_private_address(server, host):
    room = Room(server, [])
    room.send("setOptions", requests=True)
    address = f"{host.origin}/feed/k3y5esame?auth=opensesame"
    link = f'<a href="https://apps.test/add?url={quote(address, safe="")}">Add it</a>'
    notes = f"Your feed is {address}. {link}, or use pcast:{address[5:]} or the code K3Y5ESAME."
    notes += ' <a href="https://shop.test/">Shop</a>'
    about = f"<description>{escape(notes)}</description>"
    body = feed(item(f"Welcome: {address}", description=notes), extra=about)
    host.redirect(address.removeprefix(host.origin), host.serve("/moved", body), 301)
    path, [episode] = subscribe(server, address)
    server.restart()
    for route in (path, f"/api/tracks/{episode['id']}"):
        seen = server.request(route, key=room.listen_key).body.decode().lower()
        assert "esame" not in seen and "add it" in seen and "https://shop.test/" in seen


def test_a_public_feed_keeps_the_links_that_spell_its_name(server, host):
    notes = '<a href="https://fieldnotes2go.test/">Home</a>'
    body = feed(item("A", description=notes), title="Field Notes 2 Go")
    _, [episode] = subscribe(server, host.serve("/fieldnotes2go", body))
    assert b"fieldnotes2go.test" in server.request(f"/api/tracks/{episode['id']}").body


def test_an_imported_private_address_is_not_replaced_by_another_shows(server, host):
    status = host.serve("/status", feed(item("Down"), title="Status"))
    address = host.redirect("/feed?key=sesame", status, 301)
    outline = f'<outline text="Field Notes" xmlUrl="{address}"/>'
    server.call("/api/opml", f"<opml><body>{outline}</body></opml>".encode())
    problem = wait_for(lambda: server.call("/api/feeds")["feeds"][0]["problem"], "the refresh")
    assert "another show" in problem and stored_address(server) == address
