"""A real Chromium, driven through its debugging protocol."""

import base64
import json
import os
import time

import websocket

from rig.page import Page
from rig.server import group_cpu_seconds
from rig.workspace import wait_for

# Chromium maps this name to loopback. Unlike localhost it is not a secure context, which is what
# a phone gets when it opens a plain http:// address on a home network.
LAN_HOST = "lan.test"

FLAGS = [
    "--headless=new",
    "--no-sandbox",
    "--disable-gpu",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    # Otherwise a click is dropped if it comes before a new page's first frame.
    "--allow-pre-commit-input",
    "--remote-debugging-port=0",
    f"--host-resolver-rules=MAP {LAN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


class Chromium(Page):
    """By default this is Chromium's headless shell, which starts in a third of the time."""

    def __init__(self, workspace, environment=None, *flags, autoplay=True, whole=False):
        profile = workspace.folder()
        policy = "no-user-gesture-required" if autoplay else "document-user-activation-required"
        program = "chromium" if whole else "chromium-headless-shell"
        command = [program, *FLAGS, *flags, f"--autoplay-policy={policy}"]
        command += [f"--user-data-dir={profile}", "about:blank"]
        self.process = workspace.spawn(command, env=environment or os.environ)
        address = profile / "DevToolsActivePort"
        port, path = wait_for(lambda: address.read_text().split(), "Chromium", 60)
        self.socket = websocket.create_connection(
            f"ws://127.0.0.1:{port}{path}",
            timeout=60,
            suppress_origin=True,
            http_no_proxy=["127.0.0.1"],
            skip_utf8_validation=True,
        )
        workspace.callback(self.socket.shutdown)
        self.session, self.count, self.events = None, 0, []
        target = wait_for(self._first_tab, "a tab")
        self.session = self.command("Target.attachToTarget", targetId=target, flatten=True)[
            "sessionId"
        ]
        for domain in ("Page", "Runtime", "Log"):
            self.command(f"{domain}.enable")

    def command(self, method, **parameters):
        self.count += 1
        session = {"sessionId": self.session} if self.session else {}
        self.socket.send(
            json.dumps({"id": self.count, "method": method, "params": parameters} | session)
        )
        while (reply := json.loads(self.socket.recv())).get("id") != self.count:
            self.events.append(reply)
        assert "error" not in reply, reply
        return reply["result"]

    def navigate(self, url):
        self.command("Page.navigate", url=url)

    def reload(self):
        self.evaluate("globalThis.isOld = true")
        self.command("Page.reload")
        self.wait_for("!globalThis.isOld")
        return self.wait_for_room()

    def type(self, selector, text):
        self.click(selector)
        self.evaluate(f"document.querySelector({selector!r}).select()")
        self.command("Input.insertText", text=text)

    def press(self, key, modifiers=0):
        codes = {"Enter": 13, "Escape": 27, " ": 32, "Tab": 9, "ArrowLeft": 37, "ArrowUp": 38}
        codes |= {"ArrowRight": 39, "ArrowDown": 40, "End": 35, "Home": 36, "Delete": 46}
        fields = {"key": key, "windowsVirtualKeyCode": codes.get(key, 0), "modifiers": modifiers}
        text = "\r" if key == "Enter" else key if len(key) == 1 else ""
        self.command("Input.dispatchKeyEvent", type="keyDown", text=text, **fields)
        self.command("Input.dispatchKeyEvent", type="keyUp", **fields)

    def pick(self, label):
        """Presses a button of the sheet that is on top."""
        self.click(f"dialog[open]:last-of-type [aria-label={label!r}]")

    def tap(self, text, within=".screen"):
        """Presses the first button whose label or text starts so."""
        x, y = self.wait_for(f"""(() => {{
          const found = [...document.querySelectorAll("{within} button")].find(each =>
            each.checkVisibility() && (each.ariaLabel ?? each.innerText).startsWith({text!r}));
          found?.scrollIntoView({{block: "nearest"}});
          const box = found?.getBoundingClientRect();
          return box && [box.x + box.width / 2, box.y + box.height / 2];
        }})()""")
        for action in ("down", "up"):
            self.pointer(action, x, y)

    def search(self, query):
        self.type("#search", query)
        self.wait_for(f"!!document.querySelector('[aria-label=\"Results for {query}\"]')")

    def back(self):
        """The browser's own Back."""
        entries = self.command("Page.getNavigationHistory")
        previous = entries["entries"][entries["currentIndex"] - 1]
        self.command("Page.navigateToHistoryEntry", entryId=previous["id"])

    def pointer(self, action, x, y, touch=False):
        """`action` is down, move or up, or for a touch also cancel."""
        if touch:
            kind = {"down": "Start", "move": "Move", "up": "End", "cancel": "Cancel"}[action]
            points = [{"x": x, "y": y}] if action in ("down", "move") else []
            self.command("Input.dispatchTouchEvent", type=f"touch{kind}", touchPoints=points)
            # A touch's moves are delivered with the next frame.
            self.evaluate("new Promise(requestAnimationFrame)")
        else:
            kind = {"down": "Pressed", "move": "Moved", "up": "Released"}[action]
            self.command(
                "Input.dispatchMouseEvent",
                type=f"mouse{kind}",
                x=x,
                y=y,
                button="left",
                clickCount=1,
            )

    def drag(self, start, by, touch=False, steps=6):
        self.pointer("down", *start, touch)
        for step in range(1, steps + 1):
            end = (start[0] + by[0] * step / steps, start[1] + by[1] * step / steps)
            self.pointer("move", *end, touch)
        self.pointer("up", *end, touch)

    def before_each_page(self, script):
        self.command("Page.addScriptToEvaluateOnNewDocument", source=script)

    def evaluate(self, expression):
        reply = self.command(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def mouse(self, action, selector, across=0.5):
        asked = time.time()
        x, y = self.point(selector, across)
        self.command(
            "Input.dispatchMouseEvent",
            type=action,
            x=x,
            y=y,
            button="left",
            clickCount=1,
            timestamp=asked,
        )

    def click(self, selector, across=0.5):
        wait_for(lambda: self.is_visible(selector), selector)
        self.mouse("mousePressed", selector, across)
        self.mouse("mouseReleased", selector, across)

    def choose(self, selector, value):
        self.evaluate(
            f"(e => (e.value = {str(value)!r}, e.dispatchEvent(new Event('change'))))"
            f"(document.querySelector({selector!r}))"
        )

    def set_files(self, selector, paths):
        found = self.command("Runtime.evaluate", expression=f"document.querySelector({selector!r})")
        self.command(
            "DOM.setFileInputFiles",
            files=list(map(str, paths)),
            objectId=found["result"]["objectId"],
        )

    def resize(self, width, height, density=1):
        self.command(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=height,
            deviceScaleFactor=density,
            mobile=width < 600,
        )

    def speak(self, languages):
        """Sets the languages that the browser asks for, such as "de-AT,en"."""
        agent = self.evaluate("navigator.userAgent")
        self.command("Emulation.setUserAgentOverride", userAgent=agent, acceptLanguage=languages)

    def prefer(self, **features):
        """Such as `color_scheme="dark"`."""
        named = [
            {"name": f"prefers-{name.replace('_', '-')}", "value": value}
            for name, value in features.items()
        ]
        self.command("Emulation.setEmulatedMedia", features=named)

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self.command("Page.captureScreenshot")["data"]))

    def hide(self):
        """Puts another tab in front."""
        self.command("Target.createTarget", url="about:blank")
        self.wait_for("document.hidden")

    def cpu_seconds(self):
        """Of all its processes."""
        return group_cpu_seconds(self.process)

    def errors(self):
        self.evaluate("0")
        return [
            event["params"]
            for event in self.events
            if event["method"] == "Runtime.exceptionThrown"
            or (
                event["method"] == "Log.entryAdded" and event["params"]["entry"]["level"] == "error"
            )
        ]

    def _first_tab(self):
        targets = self.command("Target.getTargets")["targetInfos"]
        return next((each["targetId"] for each in targets if each["type"] == "page"), None)
