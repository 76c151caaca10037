"""Who may do what, as docs/parties.md and docs/protocol.md say.

A rule gives the error codes with which a caller may be refused. With none, the call must succeed.
"""

import itertools
import json
import shutil
from collections import namedtuple
from functools import partial
from pathlib import Path

import pytest
from websocket import ABNF

from rig.client import Client
from rig.feeds import Host, feed, item, subscribe
from rig.music import picture, tone
from rig.relays import RelayedServer
from rig.server import Room, Server
from rig.workspace import Workspace

DESCRIPTION = json.loads((Path(__file__).parents[2] / "Public/openapi.json").read_text())
LISTENER, DJ, HOST, ADMIN = range(4)
ROLES = ["listener", "dj", "host", "admin"]

# `measure` is what a host has done to the caller, and `barred` is why the room is shut to them.
Caller = namedtuple(
    "Caller", "role device measure barred household", defaults=[False, None, None, False]
)
CALLERS = {
    "no key": Caller(LISTENER, barred="unauthorized"),
    "wrong key": Caller(LISTENER, barred="unauthorized"),
    "other room's host key": Caller(HOST, barred="forbidden"),
    **{f"{name} key": Caller(role) for role, name in enumerate(ROLES)},
    **{f"{name} token": Caller(role, True) for role, name in enumerate(ROLES)},
    "household key": Caller(DJ, household=True),
    "household token": Caller(DJ, True, household=True),
    "promoted host": Caller(HOST, True, "setRole"),
    "muted listener": Caller(LISTENER, True, "mute"),
    "muted dj": Caller(DJ, True, "mute"),
    "removed host": Caller(HOST, True, "removeMember", "removed"),
    "banned host": Caller(HOST, True, "ban", "banned"),
}

# `guests` is all of requests, skipVotes and guestUploads. With `turn`, another DJ's track is on.
Setting = namedtuple("Setting", "mode guests turn", defaults=[False])
SETTINGS = [Setting(mode, on) for mode in ("djs", "everyone", "line") for on in (False, True)]
SETTINGS.append(Setting("line", True, True))


def unless(is_allowed, *codes):
    return set() if is_allowed else set(codes or ["forbidden"])


def rule(test, *codes):
    return lambda who, setting: unless(test(who, setting), *codes)


def both(*rules):
    return lambda who, setting: set().union(*(each(who, setting) for each in rules))


def at_least(role):
    return rule(lambda who, _: who.role >= role)


anyone, dj, host, admin = map(at_least, range(4))
nobody = rule(lambda *_: False)
device = rule(lambda who, _: who.device, "forbidden", "invalid_field")
voice = rule(lambda who, _: who.measure != "mute", "muted")
voice_if_listener = rule(lambda who, _: who.measure != "mute" or who.role >= DJ, "muted")
guests_on = rule(lambda _, setting: setting.guests)
taking_turns = rule(lambda _, setting: setting.mode == "line")
host_if_taking_turns = rule(lambda who, setting: setting.mode != "line" or who.role >= HOST)
in_turn = rule(lambda who, setting: not setting.turn or who.role >= HOST)
admin_token = rule(lambda who, _: who == CALLERS["admin key"])
owner = rule(lambda who, _: who.role >= HOST and who.measure != "setRole")
manager = rule(lambda who, _: who.role == ADMIN or who.household)
host_or_household = rule(lambda who, _: who.role >= HOST or who.household)
dj_or_guest = rule(lambda who, setting: who.role >= DJ or setting.guests)


def control(who, setting):
    is_invited = setting.mode == "everyone" and who.role == LISTENER
    return (voice if is_invited else dj)(who, setting)


def with_no_quiz(rule):
    return lambda who, setting: rule(who, setting) or {"no_quiz"}


transport, arrange = both(control, in_turn), both(control, host_if_taking_turns)

# In an order in which each can succeed. A text in braces is a name from `Scene.names`.
INTENTS = [
    # These come first, as a request is met once its track plays.
    ("request", {"track": "{track}"}, both(guests_on, voice)),
    ("vote", {"request": 2}, both(guests_on, voice)),
    ("accept", {"request": 1}, dj),
    ("decline", {"request": 2}, dj),
    ("play", {}, transport),
    ("pause", {}, transport),
    ("seek", {"position": 1}, transport),
    ("scrub", {"position": 1}, both(transport, device)),
    ("next", {}, transport),
    ("previous", {}, arrange),
    ("jump", {"entry": 2}, arrange),
    ("enqueue", {"tracks": "{tracks}"}, control),
    ("enqueue", {"tracks": "{tracks}", "next": True}, control),
    ("undo", {}, control),
    ("remove", {"entry": 6}, arrange),
    ("move", {"entry": 5, "next": True}, arrange),
    ("playNow", {"tracks": "{tracks}"}, arrange),
    ("shuffle", {}, arrange),
    ("setRepeat", {"mode": "all"}, arrange),
    ("clear", {}, both(dj, arrange)),
    ("chat", {"text": "Hello"}, voice),
    ("react", {"emoji": "🔥"}, voice),
    ("voteSkip", {}, both(guests_on, voice, device)),
    ("joinLine", {}, both(taking_turns, dj, device)),
    ("leaveLine", {}, both(taking_turns, dj, device)),
    ("leaveLine", {"member": "{rival}"}, both(taking_turns, host)),
    ("rename", {"name": "Ada"}, both(voice, device)),
    ("configure", {"volume": 0.5, "remoteControl": False}, device),
    ("configure", {"member": "{guest}", "volume": 0.5}, dj),
    ("configure", {"member": "{guest}", "remoteControl": False}, nobody),
    ("signal", {"sound": "identify", "member": "{guest}"}, dj),
    ("signal", {"sound": "chirps", "reference": "{guest}", "target": "{rival}"}, dj),
    ("signal", {"sound": "tuning", "members": ["{guest}", "{rival}"]}, dj),
    ("signal", {"sound": "clicks"}, dj),
    ("signal", {"sound": "off"}, dj),
    ("playInput", {}, both(dj, in_turn)),
    ("endLive", {}, both(dj, in_turn)),
    ("claimSpeakers", {}, admin),
    ("setRole", {"member": "{guest}", "role": "dj"}, host),
    ("mute", {"member": "{guest}"}, host),
    ("removeMember", {"member": "{guest}"}, host),
    ("ban", {"member": "{guest}"}, host),
    ("unban", {"member": "{guest}"}, host),
]
# These come last, as an episode that plays would end the rival's turn.
INTENTS += [
    ("markPlayed", {"episode": "{episode}"}, arrange),
    ("playEpisode", {"episode": "{episode}"}, arrange),
    ("newerEpisode", {}, arrange),
    ("olderEpisode", {}, arrange),
]
# test_quiz.py has who may do what while a game is on.
INTENTS += [
    ("answer", {"choice": 0}, with_no_quiz(device)),
    ("joinTeam", {"team": 0}, with_no_quiz(device)),
    ("revealAnswer", {}, with_no_quiz(host)),
    ("nextQuestion", {}, with_no_quiz(host)),
    ("startQuiz", {}, host),
    ("stopQuiz", {}, host),
]
# These get a room of their own, as a sender may change only ten settings at once.
OPTIONS = [
    ("setOptions", {"levelling": False}, dj),
    ("setOptions", {"crossfade": 3}, dj),
    ("setOptions", {"volume": 0.5}, dj),
    ("setOptions", {"autoplay": True, "speed": 2, "liveDelay": 3, "lights": True}, dj),
    ("setOptions", {"name": "Mine"}, host),
    ("setOptions", {"mode": "everyone"}, host),
    ("setOptions", {"requests": True}, host),
    ("setOptions", {"skipVotes": True, "tvChat": True}, host),
    ("setOptions", {"guestUploads": True, "queueGuestUploads": False}, host),
    ("setOptions", {"locked": True}, host),
]
# The household link opens this room and the other, but not the third.
HOUSE = [
    ("sleep", {"after": 600}, transport),
    ("sleep", {"endOfTrack": True}, transport),
    ("pair", {"left": "{guest}", "right": "{rival}"}, dj),
    ("setOptions", {"maxVolume": 0.9}, host),
    ("group", {"with": "{other}"}, manager),
    ("setGroupVolume", {"volume": 0.5}, manager),
    ("group", {"with": "{third}"}, admin),
    ("group", {"with": None}, manager),
    ("moveMusic", {"to": "{other}"}, manager),
]


def inside(rule):
    """For what belongs to the room."""
    return lambda who, setting: {who.barred} if who.barred else rule(who, setting)


def outside(rule):
    """For what belongs to the server, where another room's host counts as a host."""

    def applied(who, setting):
        if who.barred in ("removed", "banned"):
            return {who.barred, "forbidden"}
        return {who.barred} if who.barred == "unauthorized" else rule(who, setting)

    return applied


def hidden(rule):
    """A track that the caller may not see may be said not to exist."""

    def applied(who, setting):
        codes = rule(who, setting)
        return codes | {"forbidden", "unknown_track"} if codes - {"unauthorized"} else codes

    return applied


member, library = inside(anyone), outside(dj_or_guest)
ROOM = "/api/rooms/{room}"
ROUTES = [
    *[(f"GET {path}", None, anyone) for path in ("/healthz", "/r/{room}", "/api/openapi.json")],
    *[(f"GET /api/{name}", None, anyone) for name in ("server", "routes", "badges")],
    ("POST /api/join", {"code": "{code}"}, anyone),
    # Only the key in its address opens a stream, whoever asks.
    ("GET /stream/{room}/{file}", None, lambda *_: {"not_found"}),
    ("GET /metrics", None, outside(admin_token)),
    ("GET /api/rooms", None, outside(admin_token)),
    ("POST /api/rooms", {}, outside(admin_token)),
    ("GET /api/speakers", None, outside(admin_token)),
    ("POST /api/speakers/{speaker}", {"room": None}, outside(admin_token)),
    # This server takes no Sendspin speakers, which only the admin is told.
    *[
        (
            f"POST /api/{path}",
            body,
            lambda who, room: outside(admin_token)(who, room) or {"not_found"},
        )
        for path, body in [
            ("speakers/{speaker}/pairing", {"token": "SP:0"}),
            ("nearby-speakers", {"name": "a", "connect": True}),
        ]
    ],
    ("GET /api/home", None, lambda who, _: {who.barred} & {"unauthorized"}),
    *[
        (f"GET /api/{name}/socket", None, lambda *_: {"upgrade_required"})
        for name in ("home", "speaker")
    ],
    ("GET /api/household", None, outside(admin_token)),
    ("POST /api/household", {"rooms": ["{room}"]}, outside(admin_token)),
    ("PATCH /api/household/{link}", {"name": "New"}, outside(admin_token)),
    ("DELETE /api/household/{link}", None, outside(admin_token)),
    (f"GET {ROOM}/alarms", None, inside(host_or_household)),
    (f"POST {ROOM}/alarms", {"time": "7:00", "enabled": False}, inside(host_or_household)),
    (f"PATCH {ROOM}/alarms/{{alarm}}", {"volume": 1}, inside(host_or_household)),
    (f"DELETE {ROOM}/alarms/{{alarm}}", None, inside(host_or_household)),
    (f"GET {ROOM}", None, member),
    # The key goes in the hello, which test_a_socket_that_is_refused_hears_and_does_nothing covers.
    *[
        (f"GET {ROOM}/{name}", None, lambda *_: {"upgrade_required"})
        for name in ("socket", "source", "voice")
    ],
    (f"GET {ROOM}/live", None, inside(dj)),
    (f"POST {ROOM}/announcements", "{song}", inside(both(dj, voice))),
    ("GET /api/stations", None, library),
    ("POST /api/stations", {"url": "{stream}"}, outside(admin)),
    ("DELETE /api/stations/{station}", None, outside(admin)),
    (f"POST {ROOM}/intents", {"type": "react", "emoji": "🔥"}, inside(voice)),
    *[(f"GET {ROOM}/{name}", None, member) for name in ("queue", "history", "requests", "chat")],
    *[(f"GET {ROOM}/{name}", None, member) for name in ("members", "links", "leaderboard")],
    (f"GET {ROOM}/bans", None, inside(host)),
    (f"POST {ROOM}/code", None, member),
    *[(f"GET /api/{name}", None, library) for name in ("tracks", "artists", "albums", "genres")],
    *[
        (f"GET /api/{name}", None, library)
        for name in ("folders", "library", "playlists", "search")
    ],
    ("GET /api/library/skipped", None, outside(dj)),
    ("POST /api/library/scan", None, outside(admin_token)),
    *[
        (f"GET /api/tracks/{track}{part}", None, hidden(rule))
        for part in ("", "/cover", "/waveform", "/lyrics")
        for track, rule in [("{track}", outside(anyone)), ("{unqueued}", library)]
    ],
    ("GET /api/tracks/{track}/clip?length=0.1", None, hidden(outside(control))),
    ("GET /api/tracks/{unqueued}/clip?length=0.1", None, hidden(both(outside(control), library))),
    ("POST /api/playlists", b"00.mp3\n", outside(dj)),
    (f"POST {ROOM}/playlists", {}, inside(dj)),
    ("GET /api/playlists/{playlist}", None, library),
    ("GET /api/playlists/{playlist}/m3u8", None, library),
    ("POST /api/favourites", {"track": "{track}"}, outside(dj)),
    ("PATCH /api/playlists/{playlist}", {"name": "New"}, outside(inside(dj))),
    ("DELETE /api/playlists/{playlist}", None, outside(inside(dj))),
    *[(f"GET /api/feeds{part}", None, library) for part in ("", "/{feed}", "/{feed}/cover")],
    ("POST /api/feeds/{feed}/refresh", None, outside(dj)),
    ("POST /api/feeds", {"url": "{address}"}, outside(admin)),
    ("GET /api/opml", None, outside(admin_token)),
    ("POST /api/opml", "{opml}", outside(admin)),
    ("DELETE /api/feeds/{feed}", None, outside(admin)),
    (f"GET {ROOM}/uploads", None, inside(both(dj_or_guest, voice_if_listener))),
    (f"POST {ROOM}/uploads", "{song}", inside(both(dj_or_guest, voice))),
    (f"DELETE {ROOM}/uploads/{{upload}}", None, inside(dj)),
    (f"POST {ROOM}/stream", None, inside(host)),
    (f"POST {ROOM}/links", {"role": "listener"}, inside(host)),
    (f"POST {ROOM}/links", {"role": "dj"}, inside(host)),
    (f"POST {ROOM}/links", {"role": "host"}, inside(owner)),
    (f"DELETE {ROOM}/membership", None, inside(device)),
    (f"DELETE {ROOM}", None, inside(admin_token)),
]


@pytest.fixture(scope="module", params=["direct", "relayed"])
def server(request, music):
    with Workspace() as workspace:
        folder = shutil.copytree(music, workspace.folder() / "music")
        picture(folder / "cover.jpg", "red", "32x32")
        roomy = ["--max-per-address", 100_000]
        kind = {"direct": Server, "relayed": partial(RelayedServer, relay_flags=roomy)}[
            request.param
        ]
        server = kind(workspace, folder, *roomy, "--snapcast-port", 0, "--allow-private-feeds")
        server.wait_for_analysis()
        first, second, third = (track["id"] for track in server.tracks())
        server.names = {
            "file": "guess.mp3",
            "track": first,
            "tracks": [first, second],
            "unqueued": third,
        }
        server.names["third"] = server.call("/api/rooms", {})["id"]
        server.names["song"] = tone(workspace.folder() / "a.wav", seconds=0.1).read_bytes()
        site = Host(workspace)
        audio, cover = (
            site.serve(f"/{name}", (folder / name).read_bytes()) for name in ("00.mp3", "cover.jpg")
        )
        show = feed(
            item("Old", audio, 1), item("New", audio, 2), extra=f'<itunes:image href="{cover}"/>'
        )
        server.names["episode"] = subscribe(server, site.serve("/kept", show))[1][-1]["id"]
        server.names["address"] = site.serve("/removed", show)
        server.names["stream"] = site.serve("/stream", server.names["song"])
        server.names["opml"] = server.request("/api/opml").body
        yield server
        assert server.process.poll() is None, server.output()


class Scene:
    """A fresh room with a queue, two requests, a guest, a rival DJ and the caller."""

    def __init__(self, server, setting, name, other=None):
        self.server, self.who, self.names = server, CALLERS[name], dict(server.names)
        self.names["other"], self.household = other, None
        room = self.room = Room(server, listing=server.call("/api/rooms", {}))
        guest, rival = Client.joined(room), Client.joined(room, key=room.dj_key)
        self.clients = [guest, rival]
        self.names |= {"room": room.id, "guest": guest.id, "rival": rival.id}
        self.set_options(mode=setting.mode, requests=True)
        queue = {"type": "enqueue", "tracks": self.names["tracks"] * 3}
        server.call(f"{room.path}/intents", queue, key=rival.token if setting.turn else ...)
        for track in self.names["tracks"]:
            room.send("request", track=track)
        options = dict.fromkeys(["requests", "skipVotes", "guestUploads"], setting.guests)
        self.set_options(**options)
        assert room.state()["turn"] == (rival.id if setting.turn else None)
        self.key = self.admit(name)

    def set_options(self, **options):
        """Without using up any of the caller's allowance."""
        key = self.room.host_key if self.who.role == ADMIN else self.server.token
        self.server.call(f"{self.room.path}/intents", {"type": "setOptions", **options}, key=key)

    def admit(self, name):
        room, who = self.room, self.who
        if not who.device and who.barred:
            if who.barred == "forbidden":
                return self.server.call("/api/rooms", {})["hostKey"]
            return "wrong" if name == "wrong key" else None
        keys = [room.listen_key, room.dj_key, room.host_key, self.server.token]
        if who.household:
            rooms = [each for each in (room.id, self.names["other"]) if each]
            self.household = self.server.call("/api/household", {"rooms": rooms})
            keys[DJ] = self.household["key"]
        if not who.device:
            return keys[who.role]
        self.client = Client.joined(room, key=keys[0 if who.measure == "setRole" else who.role])
        self.clients.append(self.client)
        if who.measure:
            room.send(who.measure, member=self.client.id, role="host")
        return self.client.token

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.server.request(self.room.path, method="DELETE")
        if self.household:
            self.server.request(f"/api/household/{self.household['id']}", method="DELETE")
        for client in self.clients:
            client.socket.shutdown()

    def filled(self, value):
        if isinstance(value, dict):
            return {name: self.filled(each) for name, each in value.items()}
        if isinstance(value, list):
            return [self.filled(each) for each in value]
        return self.names[value[1:-1]] if isinstance(value, str) and value[0] == "{" else value

    def call(self, route, body):
        method, path = route.format(**self.names).split()
        response = self.server.request(path, self.filled(body), key=self.key, method=method)
        return "ok" if response.status == 200 else json.loads(response.body)["error"]["code"]

    def over_http(self, kind, fields):
        return self.call(f"POST {ROOM}/intents", {"type": kind, **fields})

    def over_socket(self, kind, fields):
        outcome = self.client.ask(kind, **self.filled(fields))
        return "ok" if outcome == "applied" else outcome

    def snapshot(self):
        lists = [self.room.get(name) for name in ("requests", "bans", "links", "uploads", "alarms")]
        return (
            self.room.state() | {"at": 0, "timeline": 0},
            self.room.get("chat")["messages"],
            lists,
        )

    def mistakes(self, rows, attempt):
        """Tries all that should be refused, which must change nothing, and then the rest."""
        before, found = self.snapshot(), []
        for action, body, codes in rows:
            if codes and (answer := attempt(action, body)) not in codes:
                found.append(f"{action} {body}: {answer}, not {' or '.join(sorted(codes))}")
        if not found and self.snapshot() != before:
            found.append("a refusal changed the room")
        for action, body, codes in rows:
            if not codes and (answer := attempt(action, body)) != "ok":
                found.append(f"{action} {body}: {answer}, not ok")
        return found


def test_the_tables_hold_every_route_intent_and_option():
    described = {
        f"{method.upper()} {path}"
        for path, item in DESCRIPTION["paths"].items()
        for method in item.keys() - {"parameters"}
    }
    routes = {route.partition("?")[0] for route, _, _ in ROUTES}
    assert {
        route.replace("unqueued", "track").replace("{upload}", "{track}") for route in routes
    } == described
    intents = DESCRIPTION["components"]["schemas"]["Intent"]["oneOf"]
    fields = {each["properties"]["type"]["const"]: set(each["properties"]) for each in intents}
    assert {kind for kind, _, _ in INTENTS + OPTIONS + HOUSE} == set(fields)
    options = {name for kind, body, _ in OPTIONS + HOUSE if kind == "setOptions" for name in body}
    assert options == fields["setOptions"] - {"type"}


@pytest.mark.parametrize("name", CALLERS)
def test_intents(server, name):
    who, found = CALLERS[name], []
    ways = [Scene.over_http, *[Scene.over_socket] * (who.device and not who.barred)]
    for setting, table, way in itertools.product(SETTINGS, (INTENTS, OPTIONS), ways):
        rows = [(kind, fields, inside(rule)(who, setting)) for kind, fields, rule in table]
        with Scene(server, setting, name) as scene:
            mistakes = scene.mistakes(rows, partial(way, scene))
        found += [f"{setting} {way.__name__}: {each}" for each in mistakes]
    assert not found, "\n".join(found)


@pytest.mark.parametrize("name", CALLERS)
def test_intents_about_the_house(server, name):
    who, found, other = CALLERS[name], [], server.call("/api/rooms", {})["id"]
    ways = [Scene.over_http, *[Scene.over_socket] * (who.device and not who.barred)]
    for setting, way in itertools.product(SETTINGS[::3], ways):
        rows = [(kind, fields, inside(rule)(who, setting)) for kind, fields, rule in HOUSE]
        with Scene(server, setting, name, other) as scene:
            found += [f"{setting}: {each}" for each in scene.mistakes(rows, partial(way, scene))]
    assert not found, "\n".join(found)


@pytest.mark.parametrize("name", CALLERS)
def test_routes(server, name):
    found = []
    for setting in SETTINGS[:4]:
        rows = [(route, body, rule(CALLERS[name], setting)) for route, body, rule in ROUTES]
        with Scene(server, setting, name) as scene:
            path, names = scene.room.path, scene.names
            names["speaker"] = server.add_speaker()
            # With a token of its own, as each sender may fetch only so often.
            chief = Client.joined(scene.room, key=server.token)
            scene.clients.append(chief)
            names["feed"] = server.call("/api/feeds", {"url": names["address"]}, key=chief.token)[
                "id"
            ]
            station = server.call("/api/stations", {"url": names["stream"]}, key=chief.token)
            names["station"] = station["id"]
            names["alarm"] = server.call(f"{path}/alarms", {"time": "7:00", "enabled": False})["id"]
            names["link"] = server.call("/api/household", {"rooms": [names["room"]]})["id"]
            names["code"] = server.call(f"{path}/code", b"")["code"]
            names["playlist"] = server.call(f"{path}/playlists", {})["id"]
            names["upload"] = server.call(f"{path}/uploads?queue=0", names["song"])["track"]["id"]
            server.wait_for_analysis()
            found += [f"{setting}: {each}" for each in scene.mistakes(rows, scene.call)]
    assert not found, "\n".join(found)


@pytest.mark.parametrize("name", [name for name, who in CALLERS.items() if who.barred])
def test_a_socket_that_is_refused_hears_and_does_nothing(server, name):
    with Scene(server, Setting("everyone", True), name) as scene:
        before, client = scene.snapshot(), Client(scene.room, None)
        secret = {"token" if scene.who.device else "key": scene.key}
        messages = [{"type": "hello", "protocol": 1, "codecs": ["pcm"], **secret}]
        messages += [
            {"type": kind, **scene.filled(fields)} for kind, fields, _ in INTENTS + OPTIONS + HOUSE
        ]
        frames = [ABNF.create_frame(json.dumps(each), ABNF.OPCODE_TEXT) for each in messages]
        client.socket.sock.sendall(b"".join(frame.format() for frame in frames))
        assert client.receive()["error"]["code"] == scene.who.barred
        assert client.receive() == {"type": "close", "code": 1008}
        assert scene.snapshot() == before


def test_a_dj_in_line_steers_their_own_turn_and_edits_their_own_entries(server):
    with Scene(server, Setting("line", True, True), "dj token") as scene:
        rival, own = scene.clients[1:]
        assert own.ask("enqueue", tracks=scene.names["tracks"]) == "applied"
        assert [rival.ask("remove", entry=8), own.ask("remove", entry=8)] == [
            "forbidden",
            "applied",
        ]
        assert own.ask("move", entry=7, next=True) == "applied"
        for kind in ("play", "pause", "seek", "next"):
            assert [own.ask(kind, by=1), rival.ask(kind, by=1)] == ["forbidden", "applied"]
        assert [rival.ask("seek", by=1), own.ask("seek", by=1)] == ["forbidden", "applied"]


def test_a_host_moderates_only_those_below_and_sees_only_their_own_links(server):
    room = Room(server)
    keys = [room.listen_key, room.listen_key, room.host_key, room.host_key, server.token]
    promoted, peer, holder, twin, chief = (Client.joined(room, key=key) for key in keys)
    for each in (promoted, peer):
        room.send("setRole", member=each.id, role="host")
    ranks = {promoted: 0, peer: 0, holder: 1, twin: 1, chief: 2}
    for actor, target in itertools.product(ranks, ranks):
        outcome = actor.ask("mute", member=target.id, muted=False)
        assert outcome == ("applied" if ranks[actor] > ranks[target] else "forbidden")
    keys = [room.listen_key, room.dj_key, promoted.token, holder.token]
    shown = [[link["role"] for link in room.get("links", key=key)["links"]] for key in keys]
    assert shown == [ROLES[:1], ROLES[:1], ROLES[:2], ROLES[:3]]
