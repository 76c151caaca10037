import { t } from "../../core/language.js";
import { element, setAttribute, setText } from "../dom.js";
import { setIcon } from "../icons.js";

/** @import { TuttiClient } from "../../client.js" */
/** @import { Moment } from "../../core/timeline.js" */

const NEXT_REPEAT = /** @type {const} */ ({ off: "all", all: "one", one: "off" });

/**
 * Shuffle, previous, play or pause, next and repeat.
 * @param {TuttiClient} client
 */
export function mountTransport(client) {
  const bar = element("transport", HTMLElement);
  const note = element("listener-note", HTMLElement);
  const shuffle = element("shuffle", HTMLButtonElement);
  const previous = element("previous", HTMLButtonElement);
  const toggle = element("toggle", HTMLButtonElement);
  const miniToggle = element("mini-toggle", HTMLButtonElement);
  const next = element("next", HTMLButtonElement);
  const repeat = element("repeat", HTMLButtonElement);
  previous.onclick = () => client.send({ type: "previous", from: client.moment?.entry });
  next.onclick = () => client.send({ type: "next", from: client.moment?.entry });
  for (const button of [toggle, miniToggle])
    button.onclick = () => client.send({ type: client.moment?.playing ? "pause" : "play" });
  repeat.onclick = () =>
    client.send({ type: "setRepeat", mode: NEXT_REPEAT[client.state?.repeat ?? "off"] });

  /** @type {unknown[]} */
  let drawnFrom = [];
  return (/** @type {Moment} */ { track, playing }) => {
    const inputs = [client.state, client.me, track, playing];
    if (inputs.every((input, index) => input === drawnFrom[index])) return;
    drawnFrom = inputs;
    element("open-scrubber", HTMLButtonElement).disabled = !track?.duration && !track?.live;
    const { canControl, canArrange } = client.rights;
    const { repeat: mode = "off", line = [], turn = null, options } = client.state ?? {};
    const turnHolder = line.find(({ id }) => id === turn)?.name;
    bar.hidden = !canControl;
    const whoControls = turnHolder
      ? t("It is {name}'s turn.", { name: turnHolder })
      : t("The DJ controls the music.");
    setText(note, canControl || client.state?.leader ? "" : whoControls);
    next.disabled = track === null || client.state?.live?.holdsRoom === true;
    previous.disabled = next.disabled || !canArrange;
    // These two are for the room's own queue, which waits while the room is a follower.
    const isFollower = Boolean(client.state?.leader);
    shuffle.disabled = previous.disabled || isFollower;
    repeat.disabled = !canArrange || isFollower;
    for (const button of [toggle, miniToggle]) {
      button.disabled = track === null && !options?.autoplay;
      setAttribute(button, "aria-label", playing ? t("Pause") : t("Play"));
      setIcon(button, playing ? "pause" : "play");
    }
    setAttribute(
      repeat,
      "aria-label",
      { off: t("Repeat: off"), all: t("Repeat: all"), one: t("Repeat: one") }[mode],
    );
    setIcon(repeat, mode === "one" ? "repeatOne" : "repeat");
    repeat.classList.toggle("on", mode !== "off");
  };
}
