import { element, setText } from "../dom.js";

/** @import { View } from "./views.js" */

/** The server does not announce new stations, so an open list is loaded again this often. */
const POLL_MS = 5000;

/**
 * The form for adding a radio station.
 * @param {import("../../client.js").TuttiClient} client
 * @param {() => void} refresh
 * @returns {(view: View, answer?: { mayAdd?: boolean }) => void} Shows the form if it suits a view.
 */
export function mountStationTools(client, refresh) {
  const form = element("add-station", HTMLFormElement);
  const address = element("station-address", HTMLInputElement);
  const submit = element("submit-station", HTMLButtonElement);
  const status = element("station-status", HTMLElement);
  let pollTimer = 0;

  /**
   * @param {string} text
   * @param {"idle" | "bad"} tone
   */
  function say(text, tone) {
    setText(status, text);
    status.dataset.tone = tone;
  }

  form.onsubmit = async (event) => {
    event.preventDefault();
    submit.disabled = true;
    say("Trying the station…", "idle");
    try {
      const body = JSON.stringify({ url: address.value });
      const { title } = await client.api.call("POST", "api/stations", { body });
      address.value = "";
      say(`Added ${title}.`, "idle");
      refresh();
    } catch (error) {
      say(/** @type {Error} */ (error).message, "bad");
    }
    submit.disabled = false;
  };
  return (view, answer) => {
    const isShown = view.path === "api/stations";
    form.hidden = !isShown || !answer?.mayAdd;
    clearTimeout(pollTimer);
    if (isShown) pollTimer = setTimeout(refresh, POLL_MS);
  };
}
