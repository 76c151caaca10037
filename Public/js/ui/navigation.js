import { element, showFor } from "./dom.js";
import { watch } from "./watch.js";

/**
 * Chooses the panel that a narrow screen shows, and hides the parts of the page that this member
 * may not use. The style sheet lays the panels out.
 * @param {import("../client.js").TuttiClient} client
 */
export function mountNavigation(client) {
  for (const button of element("views", HTMLElement).querySelectorAll("button"))
    button.onclick = () => showView(button.dataset.view ?? "");
  element("open-settings", HTMLButtonElement).onclick = () =>
    showView(document.body.dataset.view === "settings" ? "chat" : "settings");
  element("mini-face", HTMLButtonElement).onclick = () => showView("player");
  element("open-admin", HTMLButtonElement).onclick = () =>
    open(client.api.url(`admin#${encodeURIComponent(client.key ?? "")}`));
  showView("player");
  watch(client, ["rights", "room", "sound"], () => {
    const { rights, state } = client;
    const music = rights.canBrowse || rights.canUpload;
    showFor(document, {
      ...rights,
      music,
      listening: client.isListening,
      line: state?.options.mode === "line",
      canClear: rights.dj && rights.canArrange,
      remote: rights.dj && !client.isListening,
    });
    if (state && !music && document.body.dataset.view === "library") showView("player");
  });
}

/** @param {string} name */
export function showView(name) {
  document.body.dataset.view = name;
  element("open-settings", HTMLButtonElement).ariaPressed = String(name === "settings");
  for (const button of element("views", HTMLElement).querySelectorAll("button"))
    button.ariaCurrent = button.dataset.view === name ? "page" : null;
}
