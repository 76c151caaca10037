import { t } from "../core/language.js";
import { clamp } from "../core/statistics.js";
import { TAP_PERIOD, TAPS_NEEDED, tapLag } from "../core/tap-along.js";
import { element, setText } from "./dom.js";

const CLICK = { member: null, from: 1500, to: 3500, length: 0.006 };
const MAX_CLICKS = 75;

/**
 * Finds this device's delay roughly, from taps on the beat that it plays.
 * @param {import("../client.js").TuttiClient} client
 * @param {(sentence: string) => void} say
 */
export function mountTapAlong(client, say) {
  const dialog = element("tap-along", HTMLDialogElement);
  const pad = element("tap-pad", HTMLButtonElement);
  /** @type {number[]} */
  let taps = [];
  let first = 0;

  element("start-tap-along", HTMLButtonElement).onclick = () => {
    const start = client.serverTime;
    taps = [];
    first = start + 1.5;
    client.allowSound();
    client.player?.playOwnSignal({
      sound: "clicks",
      start,
      first,
      period: TAP_PERIOD,
      count: MAX_CLICKS,
      tones: [CLICK],
      turns: [],
    });
    setText(pad, t("Tap here"));
    dialog.showModal();
  };
  dialog.onclose = () => client.player?.playOwnSignal(null);
  pad.onpointerdown = tap;
  pad.onkeydown = (event) => {
    if ([" ", "Enter"].includes(event.key) && !event.repeat) tap(event);
  };

  /** @param {Event} event */
  function tap(event) {
    event.preventDefault();
    taps.push(client.connection.clock.serverTime(event.timeStamp / 1000) - first);
    setText(pad, t("{count} to go", { count: TAPS_NEEDED - taps.length }));
    if (taps.length < TAPS_NEEDED) return;
    dialog.close();
    const lag = tapLag(taps);
    if (lag === null) {
      say(t("The taps were too uneven, so nothing was changed. Try again with your eyes shut."));
      return;
    }
    const delay = Math.round(1000 * clamp((client.me?.delay ?? 0) + lag, -1, 1));
    client.send({ type: "configure", delay: delay / 1000 });
    say(t("The delay is now {delay} ms. Fine-tune it with the click track.", { delay }));
  }
}
