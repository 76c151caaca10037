"""Tuning a room, driven through the page as a DJ would."""

from rig.workspace import wait_for

ALLOW_MICROPHONE = "--use-fake-ui-for-media-stream"


def tune(browser):
    """Returns what the page then says, and leaves its sheet open."""
    browser.view("settings")
    browser.click("#tune")
    return wait_for(
        lambda: "Listening" not in (text := browser.text("#tune-status")) and text, "a result", 80
    )


def delays(room):
    """By name."""
    return {member["name"]: member["delay"] for member in room.state()["members"]}
