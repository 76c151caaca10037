"""A real Firefox, driven through WebDriver BiDi."""

import base64
import json

import websocket

from rig.page import WebDriverPage
from rig.workspace import wait_for

PREFERENCES = {
    "media.autoplay.default": 0,
    "media.cubeb.sandbox": False,
    # Every name is loopback, so that nothing leaves the machine.
    "network.dns.forceResolve": "127.0.0.1",
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}


def start_firefox(workspace, environment, profile, *arguments):
    lines = [
        f"user_pref({json.dumps(name)}, {json.dumps(value)});"
        for name, value in PREFERENCES.items()
    ]
    (profile / "user.js").write_text("\n".join(lines))
    command = ["firefox-esr", "--headless", "--no-remote", "--profile", profile, *arguments]
    return workspace.spawn(command, env=environment)


class Firefox(WebDriverPage):
    """With the `profile` of one that has quit, it is that browser started again."""

    def __init__(self, workspace, environment, profile=None):
        self.profile = profile or workspace.folder()
        address = self.profile / "WebDriverBiDiServer.json"
        address.unlink(missing_ok=True)
        self.process = start_firefox(
            workspace, environment, self.profile, "--remote-debugging-port=0"
        )
        port = json.loads(wait_for(address.read_text, "Firefox", 60))["ws_port"]
        self.socket = websocket.create_connection(
            f"ws://127.0.0.1:{port}/session",
            timeout=60,
            suppress_origin=True,
            http_no_proxy=["127.0.0.1"],
        )
        workspace.callback(self.socket.shutdown)
        self.count = 0
        self.command("session.new", capabilities={})
        self.context = self.command("browsingContext.create", type="tab")["context"]
        self.command(
            "browsingContext.setViewport",
            context=self.context,
            viewport={"width": 700, "height": 800},
        )

    def command(self, method, **parameters):
        self.count += 1
        self.socket.send(json.dumps({"id": self.count, "method": method, "params": parameters}))
        while (reply := json.loads(self.socket.recv())).get("id") != self.count:
            pass
        assert reply["type"] == "success", reply
        return reply["result"]

    def navigate(self, url):
        self.command("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def evaluate(self, expression):
        reply = self.command(
            "script.evaluate",
            expression=f"Promise.resolve({expression}).then(it => JSON.stringify(it ?? null))",
            target={"context": self.context},
            awaitPromise=True,
        )
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def perform(self, actions):
        self.command("input.performActions", context=self.context, actions=[actions])

    def screenshot(self, path):
        reply = self.command("browsingContext.captureScreenshot", context=self.context)
        path.write_bytes(base64.b64decode(reply["data"]))

    def quit(self):
        """Properly, so that its storage is written."""
        self.command("browser.close")
        self.process.wait(30)
