"""WebKitGTK under Xvfb, driven through WebDriver. It is Safari's engine, with another output."""

import base64
import http.client
import json
import subprocess
from pathlib import Path

from rig.page import WebDriverPage
from rig.server import free_port
from rig.workspace import wait_for

# This is loopback, but WebKit does not take it for that, so a page there is not a secure context.
INSECURE_HOST = "[::ffff:7f00:1]"


class WebKit(WebDriverPage):
    def __init__(self, workspace, environment):
        screen = ["Xvfb", "-displayfd", 1, "-screen", 0, "900x900x24", "-nolisten", "tcp"]
        display = int(workspace.spawn(screen, stdout=subprocess.PIPE).stdout.readline())
        settings = {
            "DISPLAY": f":{display}",
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
            "NO_AT_BRIDGE": "1",
            "GIO_USE_PROXY_RESOLVER": "dummy",
        }
        self.port, self.session = free_port(), ""
        driver = ["WebKitWebDriver", "--host=127.0.0.1", f"--port={self.port}"]
        workspace.spawn(driver, env=environment | settings)
        wait_for(lambda: self.command("GET", "/status"), "WebKit's driver")
        browser = next(Path("/usr/lib").glob("*/webkit2gtk-4.1/MiniBrowser"))
        options = {"binary": str(browser), "args": ["--automation", "--geometry=700x850"]}
        wanted = {"alwaysMatch": {"webkitgtk:browserOptions": options}}
        created = self.command("POST", "/session", capabilities=wanted)
        self.session = f"/session/{created['sessionId']}"

    def command(self, method, path, **body):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        try:
            connection.request(method, self.session + path, json.dumps(body) if body else None)
            response = connection.getresponse()
            reply = json.loads(response.read())
        finally:
            connection.close()
        assert response.status == 200, reply
        return reply["value"]

    def navigate(self, url):
        self.command("POST", "/url", url=url)

    def evaluate(self, expression):
        return self.command("POST", "/execute/sync", script=f"return {expression}", args=[])

    def perform(self, actions):
        self.command("POST", "/actions", actions=[actions])

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self.command("GET", "/screenshot")))
