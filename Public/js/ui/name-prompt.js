import { element } from "./dom.js";
import { watch } from "./watch.js";

/**
 * Asks a guest for their name, once, while the music already plays.
 * @param {import("../client.js").TuttiClient} client
 */
export function mountNamePrompt(client) {
  const form = element("name-prompt", HTMLFormElement);
  const input = element("prompted-name", HTMLInputElement);
  const { store } = client;
  function show() {
    const isGuest = client.me?.role === "listener" && client.rights.canPost;
    form.hidden = !isGuest || store.get("name") !== null || store.get("nameAsked") !== null;
  }
  form.onsubmit = (event) => {
    event.preventDefault();
    if (input.value.trim()) client.rename(input.value.trim());
    show();
  };
  element("skip-name", HTMLButtonElement).onclick = () => {
    store.set("nameAsked", "true");
    show();
  };
  watch(client, ["me", "rights"], show);
}
