"""A podcast host on loopback, which can be as bad as real ones."""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from xml.sax.saxutils import escape


@dataclass
class Resource:
    body: bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    bytes_per_second: float = float("inf")
    takes_ranges: bool = True
    # The first connections are dropped at these offsets, one each.
    drops_at: list = field(default_factory=list)
    # Nothing beyond this offset is sent until it is raised.
    held_at: float = float("inf")


class Host(ThreadingHTTPServer):
    """Serves `resources` by path, and keeps each request's path and headers in `requests`."""

    def __init__(self, workspace):
        super().__init__(("127.0.0.1", 0), Handler)
        self.resources, self.requests, self.is_open = {}, [], True
        self.origin = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        workspace.callback(self.stop)

    def stop(self):
        self.is_open = False
        self.shutdown()
        self.server_close()

    def serve(self, path, body=b"", **options):
        self.resources[path] = Resource(body.encode() if isinstance(body, str) else body, **options)
        return self.origin + path

    def redirect(self, path, to, status=302):
        return self.serve(path, status=status, headers={"Location": to})

    def asked(self, path):
        return [headers for each, headers in self.requests if each == path]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        resource = self.server.resources.get(self.path) or Resource(status=404)
        status, start, size = resource.status, 0, len(resource.body)
        if self.headers["If-None-Match"] == resource.headers.get("ETag", "none"):
            status, size = 304, 0
        elif status == 200 and resource.takes_ranges and (wanted := self.headers["Range"]):
            status, start = 206, int(wanted.removeprefix("bytes=").partition("-")[0])
        self.send_response(status)
        ranged = {"Content-Range": f"bytes {start}-{size - 1}/{size}"} if status == 206 else {}
        for name, value in (resource.headers | ranged | {"Content-Length": size - start}).items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(OSError):
            self.send_body(
                resource, start, min(size, resource.drops_at.pop(0) if resource.drops_at else size)
            )

    def send_body(self, resource, start, end):
        while start < end and self.server.is_open:
            count = int(max(min(end, resource.held_at, start + 65_536) - start, 0))
            self.wfile.write(resource.body[start : start + count])
            start += count
            time.sleep(count / resource.bytes_per_second if count else 0.02)

    def log_message(self, *_):
        pass


def item(title, audio=None, day=1, duration=None, description="", extra=""):
    enclosure = f'<enclosure url="{escape(audio)}" type="audio/mpeg" length="0"/>' if audio else ""
    length = f"<itunes:duration>{duration}</itunes:duration>" if duration else ""
    return (
        f"<item><title>{escape(title)}</title><guid>{escape(title)}</guid>{enclosure}{length}"
        f"<pubDate>{day:02} Jan 2021 07:58:00 GMT</pubDate>"
        f"<description>{escape(description)}</description>{extra}</item>"
    )


def feed(*items, title="Field Notes", extra=""):
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<rss version="2.0"'
        ' xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd"'
        ' xmlns:atom="http://www.w3.org/2005/Atom" xmlns:psc="http://podlove.org/simple-chapters"'
        ' xmlns:podcast="https://podcastindex.org/namespace/1.0">'
        f"<channel><title>{escape(title)}</title>{extra}{''.join(items)}</channel></rss>"
    )


def subscribe(server, address):
    """Returns the feed's route and its episodes."""
    path = f"/api/feeds/{server.call('/api/feeds', {'url': address})['id']}"
    return path, server.call(path)["episodes"]
