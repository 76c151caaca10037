import { element } from "./dom.js";

/** @import { TuttiClient } from "../client.js" */
/** @import { Moment } from "../core/timeline.js" */

/**
 * Previous, play or pause, next and repeat.
 * @param {TuttiClient} client
 */
export function transport(client) {
  const bar = element("transport", HTMLElement);
  const note = element("listener-note", HTMLElement);
  const [previous, toggle, next, repeat] = ["previous", "toggle", "next", "repeat"].map((id) =>
    element(id, HTMLButtonElement),
  );
  previous.onclick = () => client.send({ type: "previous", from: client.moment?.entry });
  next.onclick = () => client.send({ type: "next", from: client.moment?.entry });
  toggle.onclick = () => client.send({ type: client.moment?.playing ? "pause" : "play" });
  repeat.onclick = () =>
    client.send({ type: "setRepeat", mode: client.state?.repeat === "all" ? "off" : "all" });

  return (/** @type {Moment} */ { track, playing }) => {
    bar.hidden = !client.canControl;
    note.hidden = client.canControl;
    for (const button of [previous, toggle, next]) button.disabled = track === null;
    toggle.setAttribute("aria-label", playing ? "Pause" : "Play");
    repeat.setAttribute("aria-pressed", String(client.state?.repeat === "all"));
  };
}
