// People share what is in the address bar, so it shows no key but the listener's. The key that the
// page was opened with is kept in this entry of the tab's history, where it outlasts a reload.

/** Takes the key out of the address bar. Returns the room's link, with that key. */
export function takeRoomLink() {
  const link = new URL(location.href);
  link.hash = history.state?.key ?? link.hash;
  history.replaceState(
    { ...history.state, key: link.hash },
    "",
    location.pathname + location.search,
  );
  return link;
}

/**
 * Sets the key that the page will use after a reload.
 * @param {string} key
 */
export function keepKey(key) {
  history.replaceState({ ...history.state, key: `#${key}` }, "");
}

/** @param {string} listenKey */
export function showListenKey(listenKey) {
  if (location.hash !== `#${listenKey}`) history.replaceState(history.state, "", `#${listenKey}`);
}
