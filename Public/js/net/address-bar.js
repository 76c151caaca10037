// People share what is in the address bar, so it shows no key but the listener's. The key that the
// page was opened with is kept in the tab's history, where it outlasts a reload.

/** `visit` tells the history entries that one opening of a link has made from all others. */
const own = { key: "", visit: 0, shownHash: "" };

/** Takes the key out of the address bar. Returns the room's link, with that key. */
export function takeRoomLink() {
  const link = new URL(location.href);
  link.hash = history.state?.key ?? link.hash;
  own.key = link.hash;
  own.visit = history.state?.visit ?? Math.random();
  rewriteEntry();
  // An earlier entry may hold keys that have been replaced since.
  addEventListener("popstate", () => {
    if (history.state?.visit === own.visit) rewriteEntry();
    else if (history.state?.visit) location.reload();
  });
  // Another link to this room differs only after the "#", so the browser would not load it by itself.
  addEventListener("hashchange", () => {
    if (history.state?.visit !== own.visit) location.reload();
  });
  return link;
}

/**
 * Sets the key that the page will use after a reload.
 * @param {string} key
 */
export function keepKey(key) {
  own.key = `#${key}`;
  rewriteEntry();
}

/** @param {string} listenKey */
export function showListenKey(listenKey) {
  own.shownHash = `#${listenKey}`;
  if (location.hash !== own.shownHash) rewriteEntry();
}

function rewriteEntry() {
  const { key, visit, shownHash } = own;
  const address = location.pathname + location.search + shownHash;
  history.replaceState({ ...history.state, key, visit }, "", address);
}
