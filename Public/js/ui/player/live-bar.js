import { t } from "../../core/language.js";
import { describeLive, secondsBehind, seekableRange } from "../../core/live.js";
import { element, setAttribute, setText } from "../dom.js";
import { showChoices } from "../sheet.js";
import { watch } from "../watch.js";

/** @import { Moment } from "../../core/timeline.js" */

/** A seek this many seconds past a live item's end is sure to reach it. */
const PAST_THE_END = 60;

/**
 * The line above the slider that says what is live, with "Back to live" and "End". The same news
 * goes to the TV display, the queue and "Go live".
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
      t("End the live sound?"),
      [{ label: t("End it"), isDestructive: true, run: () => client.send({ type: "endLive" }) }],
      t("The queue comes back."),
    );

  let heldRoom = false;
  watch(client, ["playback", "room"], () => {
    const { state } = client;
    const holdsRoom = state?.live?.holdsRoom === true && !state.leader;
    const description = state?.track?.live ? describeLive(state) : "";
    if (holdsRoom && !heldRoom) client.notify(t("The room is live."));
    if (heldRoom && !holdsRoom) client.notify(t("The live sound is over, and the queue is back."));
    heldRoom = holdsRoom;
    setText(text, description);
    setText(element("tv-on-air", HTMLElement), description);
    element("tv-live", HTMLElement).hidden = !description;
    setText(element("live-now", HTMLElement), holdsRoom ? `${description}.` : "");
    setText(element("set-aside", HTMLElement), state ? describeSetAside(state) : "");
  });

  return (/** @type {Moment} */ moment) => {
    const { state } = client;
    bar.toggleAttribute("hidden", !moment.track?.live);
    if (bar.hidden || !state) return;
    const { canControl, dj, host } = client.rights;
    const isBehind = secondsBehind(moment, seekableRange(client)) > 0;
    const isOwn = state.addedBy?.kind !== "member" || state.addedBy.id === client.me?.id;
    setAttribute(bar, "data-behind", isBehind || !state.live?.onAir);
    back.toggleAttribute("hidden", !isBehind || !canControl || !state.live?.onAir);
    end.toggleAttribute("hidden", !heldRoom || !(host || (dj && isOwn)));
  };
}

/** @param {import("../../wire/messages.js").State} state */
function describeSetAside({ leader, live, upNext }) {
  const title = upNext[0]?.track?.title;
  if (leader) return t("This queue waits while the room plays along with {name}.", leader);
  if (!title || !live?.holdsRoom) return "";
  return t("After the live sound, the queue goes on with “{title}”.", { title });
}
