import { describeLive, secondsBehind, seekableRange } from "../../core/live.js";
import { element, setAttribute, setText } from "../dom.js";
import { showChoices } from "../sheet.js";

/** @import { Moment } from "../../core/timeline.js" */

/** A seek this many seconds past a live item's end is sure to reach it. */
const PAST_THE_END = 60;

/**
 * The line above the slider that says what is live, with "Back to live" and "End".
 * @param {import("../../client.js").TuttiClient} client
 */
export function mountLiveBar(client) {
  const bar = element("live-bar", HTMLElement);
  const text = element("on-air", HTMLElement);
  const back = element("back-to-live", HTMLButtonElement);
  const end = element("end-live", HTMLButtonElement);
  back.onclick = () => {
    client.send({ type: "seek", position: (seekableRange(client)?.end ?? 0) + PAST_THE_END });
    client.send({ type: "play" });
  };
  end.onclick = () =>
    showChoices(
      "End the live sound?",
      [{ label: "End it", isDestructive: true, run: () => client.send({ type: "endLive" }) }],
      "The queue comes back.",
    );

  return (/** @type {Moment} */ moment) => {
    const { state } = client;
    bar.toggleAttribute("hidden", !moment.track?.live);
    if (bar.hidden || !state) return;
    const { canControl, dj, host } = client.rights;
    const isBehind = secondsBehind(moment, seekableRange(client)) > 0;
    const isOwn = !state.addedBy || state.addedBy.id === client.me?.id;
    setAttribute(bar, "data-behind", isBehind);
    setText(text, describeLive(state));
    back.toggleAttribute("hidden", !isBehind || !canControl || !state.live?.onAir);
    end.toggleAttribute("hidden", !state.live?.holdsRoom || !(host || (dj && isOwn)));
  };
}
