"""Microphone calibration, driven through the page as a DJ would."""

from rig.workspace import wait_for

ALLOW_MICROPHONE = "--use-fake-ui-for-media-stream"


def calibrate(browser, target):
    """Matches member `target` to the browser's own device, and returns what the page then says."""
    browser.view("settings")
    browser.choose("#chosen-device", target)
    browser.click("#measure")
    return wait_for(
        lambda: "Listening" not in (text := browser.text("#tuning-result")) and text, "a result", 40
    )


def other_member(browser):
    return browser.wait_for("tutti.members?.members.find(member => member.id !== tutti.me.id)")
