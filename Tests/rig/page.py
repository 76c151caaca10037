"""What tests do with a page, in any browser."""

import json

from rig.workspace import wait_for


class Page:
    """A subclass gives `navigate`, `evaluate`, `click`, `type` and `screenshot`."""

    def open(self, url):
        self.navigate(url)
        return self.wait_for_room()

    def wait_for_room(self):
        self.wait_for("['inside', 'refused'].includes(document.body?.dataset.phase)")
        return self

    def view(self, name):
        self.click(f"#views [data-view={name}]")
        return self

    def shows(self, selector, text):
        self.wait_for(
            f"document.querySelector({selector!r})?.innerText.includes({json.dumps(text)})"
        )

    def wait_for(self, expression, seconds=30):
        def holds():
            try:
                return self.evaluate(expression)
            except AssertionError as error:
                if "navigated" not in str(error):
                    raise

        return wait_for(holds, expression, seconds)

    def text(self, selector):
        return self.evaluate(f"document.querySelector({selector!r})?.innerText")

    def is_visible(self, selector):
        return self.evaluate(f"document.querySelector({selector!r})?.checkVisibility()")

    def point(self, selector, across=0.5, down=0.5):
        """Waits for whatever is sliding into place."""
        box = self.evaluate(
            "Promise.allSettled(document.getAnimations()"
            ".filter(a => !a.effect.target.closest('#sky, #tv-sky, #flash'))"
            ".map(a => a.finished)).then(() => "
            "(e => (e.scrollIntoView({block: 'nearest'}), e.getBoundingClientRect().toJSON()))"
            f"(document.querySelector({selector!r})))"
        )
        return box["x"] + across * box["width"], box["y"] + down * box["height"]


class WebDriverPage(Page):
    """Input as WebDriver's actions. A subclass gives `perform`."""

    def click(self, selector, across=0.5):
        wait_for(lambda: self.is_visible(selector), selector)
        x, y = self.point(selector, across)
        steps = [{"type": "pointerMove", "x": round(x), "y": round(y)}]
        steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self.perform({"type": "pointer", "id": "mouse", "actions": steps})

    def type(self, selector, text):
        self.click(selector)
        steps = [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")]
        self.perform({"type": "key", "id": "keyboard", "actions": steps})
