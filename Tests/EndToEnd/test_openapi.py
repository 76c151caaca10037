"""Public/openapi.json against the server that serves it."""

import json
import re
from pathlib import Path
from urllib.parse import parse_qs, urljoin

import pytest
from jsonschema import Draft202012Validator

from rig.client import Client
from rig.feeds import Host, feed, item
from rig.music import picture, tone
from rig.quiz import play
from rig.server import Room, Server
from rig.workspace import Workspace, wait_for

ROOT = Path(__file__).parents[2]
DESCRIPTION = json.loads((ROOT / "Public/openapi.json").read_text())
OPERATIONS = {
    (method.upper(), path): operation
    for path, item in DESCRIPTION["paths"].items()
    for method, operation in item.items()
    if method != "parameters"
}
OUTSIDE_THE_TABLE = {"/healthz", "/metrics", "/r/*", "/api/openapi.json", "/api/routes"}
OUTSIDE_THE_TABLE |= {"/stream/*/*"}
# Its answer has no end, so test_stream.py covers it.
STREAM = ("GET", "/stream/{room}/{file}")
# These need a Sendspin device, so test_sendspin.py and test_discovery.py cover their success.
SENDSPIN = {("POST", "/api/speakers/{speaker}/pairing"), ("POST", "/api/nearby-speakers")}


def resolved(node):
    """With each reference replaced by what it names, and each allOf merged into one schema."""
    if isinstance(node, list):
        return [resolved(each) for each in node]
    if not isinstance(node, dict):
        return node
    whole = {}
    if "$ref" in node:
        _, _, kind, name = node["$ref"].split("/")
        whole = resolved(DESCRIPTION["components"][kind][name])
    for part in resolved(node.get("allOf", [])):
        whole = merged(whole, part)
    return whole | {key: resolved(node[key]) for key in node if key not in ("$ref", "allOf")}


def merged(first, second):
    if isinstance(first, dict):
        shared = {key: merged(first[key], second[key]) for key in first.keys() & second.keys()}
        return first | second | shared
    return first + second if isinstance(first, list) else second


def closed(node):
    """The file allows unknown fields, as later versions add them. This version must send none."""
    if isinstance(node, list):
        return [closed(each) for each in node]
    if not isinstance(node, dict):
        return node
    ban = {"additionalProperties": False} if "properties" in node else {}
    return {key: closed(value) for key, value in node.items()} | ban


INTENT = resolved(DESCRIPTION["components"]["schemas"]["Intent"])
INTENTS = {each["properties"]["type"]["const"]: each for each in INTENT["oneOf"]}


@pytest.fixture(scope="module")
def server():
    with Workspace() as workspace:
        music = workspace.folder()
        tags = {"artist": "Ada", "album": "Tones", "genre": "Drone", "date": 1999, "track": 1}
        tone(music / "tones/a.flac", seconds=20, title="A", **tags)
        picture(music / "tones/cover.jpg", "red")
        tone(music / "bare.wav", seconds=20)
        (music / "fake.mp3").write_text("Not audio")
        (music / "list.m3u").write_text("bare.wav\ngone.mp3\n")
        server = Server(
            workspace, music, "--open-rooms", "--allow-private-feeds", "--snapcast-port", 0
        )
        server.wait_for_analysis()
        yield server


class Checker:
    """Makes calls, and holds both the request and the answer to the description."""

    def __init__(self, server, **names):
        self.server, self.names, self.succeeded = server, names, set()

    def __call__(self, route, body=None, status=200, **options):
        method, address = route.split()
        path, _, query = address.partition("?")
        operation = resolved(OPERATIONS[method, path])
        assert set(parse_qs(query)) <= {each["name"] for each in operation.get("parameters", [])}
        if isinstance(body, dict) and status == 200:
            schema = operation["requestBody"]["content"]["application/json"]["schema"]
            Draft202012Validator(schema).validate(body)
        response = self.server.request(address.format(**self.names), body, method=method, **options)
        assert response.status == status, (route, response.body)
        promised = operation["responses"][str(status)]
        assert all(name in response.headers for name in promised.get("headers", {}))
        content = promised["content"][response.headers.get_content_type()]
        if status == 200:
            self.succeeded.add((method, path))
        if "schema" not in content:
            return response.body
        answer = json.loads(response.body)
        Draft202012Validator(closed(content["schema"])).validate(answer)
        return answer


def test_the_file_is_served_and_names_the_servers_routes(server):
    assert server.call("/api/openapi.json", key=None) == DESCRIPTION
    routes = {(each["method"], each["path"]) for each in server.call("/api/routes")["routes"]}
    described = {(method, re.sub(r"{\w+}", "*", path)) for method, path in OPERATIONS}
    assert described == routes | {("GET", path) for path in OUTSIDE_THE_TABLE}


def test_the_file_is_sound():
    [root] = DESCRIPTION["servers"]
    assert urljoin("https://a.test/music/api/openapi.json", root["url"]) == "https://a.test/music/"
    assert len({each["operationId"] for each in OPERATIONS.values()}) == len(OPERATIONS)
    for path, route in resolved(DESCRIPTION["paths"]).items():
        assert [each["name"] for each in route.get("parameters", [])] == re.findall(
            r"{(\w+)}", path
        )
    for schema in DESCRIPTION["components"]["schemas"].values():
        Draft202012Validator.check_schema(schema)


def test_its_error_codes_are_those_of_the_docs():
    rows = re.findall(r"^\| \d{3}.*", (ROOT / "docs/protocol.md").read_text(), re.MULTILINE)
    documented = set(re.findall(r"`(\w+)`", "".join(rows)))
    described = set()
    for response in resolved(DESCRIPTION["components"]["responses"]).values():
        error = response["content"]["application/json"]["schema"]["properties"]["error"]
        described |= set(error["properties"]["code"]["enum"])
    assert described == documented - {"method_not_allowed"}


def test_every_operation_answers_as_described(server, workspace):
    room, tracks = Room(server), [track["id"] for track in server.tracks()]
    check = Checker(server, room=room.id, track=tracks[1], speaker=server.add_speaker())
    here = "/api/rooms/{room}"
    check(f"GET {here}")
    dj, pest = Client.joined(room, key=room.dj_key), Client.joined(room)
    for intent in [
        {"type": "setOptions", "mode": "line", "requests": True, "skipVotes": True, "id": "a"},
        {"type": "ban", "member": pest.id, "id": 7},
        {"type": "request", "track": tracks[1]},
        {"type": "play"},
    ]:
        check(f"POST {here}/intents", intent)
    assert [dj.ask("chat", text="Hello"), dj.ask("enqueue", tracks=tracks)] == ["applied"] * 2
    wait_for(lambda: room.get("history")["total"], "the history")
    check(f"POST {here}/intents", {"type": "signal", "sound": "clicks"})
    state = check(f"GET {here}?offset=1&limit=2")
    assert all(state[name] for name in ("signal", "action", "line", "members", "upNext"))
    check("POST /api/speakers/{speaker}", {"room": room.id})
    check("POST /api/speakers/{speaker}", {"room": None})
    check("POST /api/rooms", {"name": "Open"}, key=None)
    check("POST /api/join", check(f"POST {here}/code"), key=None)
    check(f"POST {here}/links?base=https://a.test/music", {"role": "dj"})
    check(f"POST {here}/stream")
    check.names["link"] = check("POST /api/household", {"name": "Sam", "rooms": [room.id]})["id"]
    check("PATCH /api/household/{link}", {"name": "Samuel"})
    music = {"kind": "album", "id": server.call("/api/albums")["albums"][0]["id"]}
    check.names["alarm"] = check(f"POST {here}/alarms", {"time": "7:00", "music": music})["id"]
    check(f"PATCH {here}/alarms/{{alarm}}", {"days": [], "duration": None, "timeZone": "UTC"})
    check(f"POST {here}/intents", {"type": "sleep", "after": 600})
    Room(server, []).send("group", **{"with": room.id})
    assert all(check(f"GET {here}")[name] for name in ("sleep", "fade", "followers"))
    check("POST /api/speakers/{speaker}", {"name": "Shelf"})
    check("POST /api/speakers/{speaker}/pairing", {"token": "SP:0"}, 404)
    check("POST /api/nearby-speakers", {"name": "a", "connect": True}, 404)
    check(f"POST {here}/playlists", {"name": "Saved"})
    imported = check("POST /api/playlists?name=Imported", b"bare.wav\ngone.mp3\n")
    assert imported["notFound"]
    check.names["playlist"] = imported["id"]
    edit = {"add": tracks, "version": imported["version"]}
    check("PATCH /api/playlists/{playlist}", edit)
    check("PATCH /api/playlists/{playlist}", edit, 409)
    check("POST /api/favourites", {"track": tracks[0]})
    check("GET /api/tracks?favourite=1&sort=added")
    song = tone(workspace.folder() / "song.wav").read_bytes()
    upload = check(f"POST {here}/uploads?name=song.wav&queue=0", song)["track"]

    check(f"POST {here}/intents", {"type": "startQuiz", "choices": 2, "folder": ""})
    play(dj, lambda _: 0)
    assert check(f"GET {here}")["quiz"]["solution"]
    assert check(f"GET {here}/leaderboard", key=dj.token)["players"]
    check(f"POST {here}/intents", {"type": "stopQuiz"})

    host = Host(workspace)
    cover = host.serve("/cover", picture(workspace.folder() / "a.png", "red").read_bytes())
    notes = f'<p>At 0:01, see <a href="{host.origin}">this</a></p><ul><li>One</li></ul>'
    listed = item("First", host.serve("/first", song), description=notes)
    address = host.serve("/feed", feed(listed, extra=f'<itunes:image href="{cover}"/>'))
    check.names["feed"] = check("POST /api/feeds", {"url": address})["id"]
    check("POST /api/feeds", {"url": f"{address}/gone"}, 502)
    check("POST /api/feeds/{feed}/refresh")
    check("POST /api/opml", check("GET /api/opml"))

    check.names["station"] = check("POST /api/stations", {"url": f"{host.origin}/first"})["id"]
    check(f"POST {here}/announcements", song)
    assert check(f"GET {here}")["voice"]
    check(f"POST {here}/intents", {"type": "enqueue", "tracks": [check.names["station"]] * 2})
    check(f"POST {here}/intents", {"type": "jump", "entry": room.state()["queue"][-2]["id"]})
    assert check(f"GET {here}")["live"]

    found = check("GET /api/search?q=&limit=1")
    assert all(each["items"] for each in found.values() if isinstance(each, dict))

    # An empty list would fit any schema.
    for path, name in [
        *[(f"/api/{name}", name) for name in ("routes", "rooms", "speakers", "playlists")],
        ("/api/badges", "badges"),
        ("/api/home", "speakers"),
        ("/api/household", "links"),
        (f"{here}/alarms", "alarms"),
        *[(f"/api/{name}", name) for name in ("tracks", "artists", "albums", "genres", "folders")],
        *[(f"{here}/{name}", name) for name in ("requests", "members", "links")],
        (f"{here}/queue", "entries"),
        (f"{here}/history", "entries"),
        (f"{here}/chat?after=0&before=9&limit=5", "messages"),
        (f"{here}/bans", "members"),
        (f"{here}/uploads", "tracks"),
        ("/api/server", "openRooms"),
        ("/api/feeds", "feeds"),
        ("/api/stations", "stations"),
        (f"{here}/live", "mount"),
        ("/api/library/skipped", "skipped"),
        ("/api/playlists/{playlist}", "tracks"),
        ("/api/tracks/{track}", "cover"),
        ("/api/tracks/{track}/waveform?from=1&to=2&points=9", "peaks"),
    ]:
        assert check(f"GET {path}")[name], path
    for path in [
        "/healthz",
        "/metrics",
        "/r/{room}",
        "/api/openapi.json",
        "/api/library",
        "/api/feeds/{feed}/cover?size=16",
        "/api/playlists/{playlist}/m3u8",
        "/api/tracks/{track}/cover?size=16",
        "/api/tracks/{track}/lyrics",
        "/api/tracks/{track}/clip?from=1&length=0.1",
    ]:
        assert check(f"GET {path}"), path
    assert str(dj.socket.status) in OPERATIONS["GET", f"{here}/socket"]["responses"]
    check("POST /api/library/scan")
    check("DELETE /api/playlists/{playlist}")
    [episode] = check("GET /api/feeds/{feed}?room={room}")["episodes"]
    check.names["track"] = episode["id"]
    assert len(check("GET /api/tracks/{track}")["blocks"]) == 2
    check("DELETE /api/feeds/{feed}")
    check("DELETE /api/stations/{station}")
    check.names["track"] = upload["id"]
    check(f"DELETE {here}/uploads/{{track}}")
    check(f"DELETE {here}/alarms/{{alarm}}")
    check(f"DELETE {here}/membership", key=dj.token)
    check("DELETE /api/household/{link}")
    check(f"DELETE {here}")
    sockets = {("GET", f"{here}/{name}") for name in ("socket", "source", "voice")}
    sockets |= {("GET", f"/api/{name}/socket") for name in ("home", "speaker")}
    assert check.succeeded == set(OPERATIONS) - sockets - {STREAM} - SENDSPIN


def test_refusals_are_as_described(server):
    room = Room(server, [])
    check = Checker(server, room=room.id, track="none", playlist="none", feed="none", speaker=0)
    check.names |= dict.fromkeys(["station", "link", "alarm"], "none")
    for (method, path), operation in OPERATIONS.items():
        if "security" not in operation:
            check(f"{method} {path}", b"{}" if method == "POST" else None, 401, key=None)
    here = "/api/rooms/{room}"
    check("GET /api/rooms", None, 403, key=room.host_key)
    check("GET /api/tracks?limit=501", None, 400)
    check("GET /api/playlists/{playlist}", None, 404)
    check(f"GET {here}/socket", None, 426)
    check(f"POST {here}/intents", {"type": "play"}, 409)
    check(f"POST {here}/intents", b"", 411, headers={"Content-Length": "-1"})
    check(f"POST {here}/intents", b" " * 70_000, 413)
    check(f"POST {here}/uploads", b"Not audio", 415)
    for _ in range(10):
        check("POST /api/join", {"code": "0"}, 404)
    assert check("POST /api/join", {"code": "0"}, 429)["error"]["retryAfter"]


def test_the_intent_types_are_those_in_the_source():
    source = "".join(path.read_text() for path in ROOT.glob("Sources/Wire/*IntentFields.swift"))
    assert set(INTENTS) == set(re.findall(r'case "(\w+)"', source))


def trials(schema):
    """Values at and beyond the edges of a field's schema."""
    values = [None, True, False, "x", " \n", 1, 0.5, [], [1], *schema.get("enum", [])]
    if "maximum" in schema:
        low, high = schema["minimum"], schema["maximum"]
        values += [low - 1, low, high, high + 1]
    if "maxLength" in schema:
        values += ["x" * schema["maxLength"], "x" * (schema["maxLength"] + 1)]
    return values


ONE_OF_SEVERAL = {
    "seek": {"by": 1},
    "move": {"entries": [1], "after": 1},
    "remove": {"entry": 1},
    "playNow": {"entries": [1]},
    "sleep": {"after": 1},
}


@pytest.mark.parametrize("kind", INTENTS)
def test_the_server_and_the_schema_agree_on_what_is_well_formed(server, kind):
    validator, room = Draft202012Validator(INTENT), Room(server, [])
    fields = INTENTS[kind]["properties"] | INTENT["properties"]
    usual = {"type": kind} | ONE_OF_SEVERAL.get(kind, {})
    for name in INTENTS[kind]["required"][1:]:
        usual[name] = next(
            filter(Draft202012Validator(fields[name]).is_valid, trials(fields[name]))
        )
    if "episode" in usual:
        usual["episode"] = "ep-none"
    if kind == "signal":
        usual |= {"member": 1, "reference": 1, "target": 2}
    if kind == "pair":
        # A schema cannot say that the two must differ.
        usual |= {"left": 2, "right": 3}
    assert validator.is_valid(usual)
    intents = [{"type": kind}, usual]
    for name in fields.keys() - {"type"}:
        values = trials(fields[name]) if name != "id" or kind == "play" else []
        intents += [usual | {name: value} for value in values]
    token = Client.joined(room).token
    for intent in intents:
        answer = json.loads(server.request(f"{room.path}/intents", intent, key=token).body)
        code = answer.get("error", {}).get("code")
        assert code != "unknown_type"
        assert (code != "invalid_field") == validator.is_valid(intent), (intent, answer)
