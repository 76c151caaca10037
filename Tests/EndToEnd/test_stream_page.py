"""The room's stream address in the invitation sheet, on a plain-http origin."""

from rig.browser import LAN_HOST, Chromium

ADDRESS = "document.querySelector('#invite-link').value"


def test_a_guest_copies_the_stream_address_and_a_host_replaces_it(workspace, server, room):
    browser = Chromium(workspace)

    def current_address():
        return room.get(f"links?base=http://{LAN_HOST}:{server.port}/")["streamUrl"]

    def open_stream_tab(key):
        browser.navigate("about:blank")
        browser.wait_for("location.href === 'about:blank'")
        browser.open(room.url(LAN_HOST, key=key)).click("#open-invite")
        browser.click("#invite-roles [data-tab=stream]")

    old = current_address()
    open_stream_tab(room.listen_key)
    assert browser.evaluate(ADDRESS) == old
    browser.shows("#invite", "not in sync with the room")
    assert not browser.is_visible("#replace-link")
    browser.click("#copy-link")
    browser.shows("#invite-status", "Copied.")

    open_stream_tab(room.host_key)
    browser.click("#replace-link")
    browser.pick("Replace the address")
    browser.wait_for(f"{ADDRESS} !== {old!r}")
    assert browser.evaluate(ADDRESS) == current_address()
    assert browser.errors() == []
