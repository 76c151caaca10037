// The server does not announce changes to the library, so the page tells its own lists of those that it
// makes or notices.

const changes = new EventTarget();

export function noteLibraryChange() {
  changes.dispatchEvent(new Event("change"));
}

/** @param {() => void} listener */
export function onLibraryChange(listener) {
  changes.addEventListener("change", listener);
}
