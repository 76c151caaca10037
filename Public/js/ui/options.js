import { element } from "./dom.js";

/** @import { TuttiClient } from "../client.js" */

/**
 * The room's switches.
 * @param {TuttiClient} client
 */
export function options(client) {
  const card = element("options", HTMLElement);
  const levelling = element("levelling", HTMLInputElement);
  const guestUploads = element("guest-uploads", HTMLInputElement);
  let unanswered = 0;

  function show() {
    card.hidden = !client.canControl;
    guestUploads.disabled = client.me?.role === "dj";
    if (unanswered > 0 || !client.state) return;
    levelling.checked = client.state.options.levelling;
    guestUploads.checked = client.state.options.guestUploads;
  }

  /** @param {{ levelling?: boolean, guestUploads?: boolean }} change */
  async function set(change) {
    unanswered += 1;
    await client.send({ type: "setOptions", ...change });
    unanswered -= 1;
    show();
  }

  levelling.onchange = () => set({ levelling: levelling.checked });
  guestUploads.onchange = () => set({ guestUploads: guestUploads.checked });
  client.addEventListener("change", show);
}
