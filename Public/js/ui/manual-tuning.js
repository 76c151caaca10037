import { t } from "../core/language.js";
import { element, setText } from "./dom.js";
import { mountTapAlong } from "./tap-along.js";
import { watch } from "./watch.js";

/**
 * The two ways to find a delay by ear, and the flash of a device that is asked to identify itself.
 * @param {import("../client.js").TuttiClient} client
 */
export function mountManualTuning(client) {
  const clicks = element("clicks", HTMLButtonElement);
  const flash = element("flash", HTMLElement);
  const say = (/** @type {string} */ sentence) =>
    setText(element("tuning-result", HTMLElement), sentence);
  let lastFlashStart = -1;

  mountTapAlong(client, say);
  clicks.onclick = () =>
    client.send({ type: "signal", sound: client.signal?.sound === "clicks" ? "off" : "clicks" });

  const show = () => {
    const { signal } = client;
    setText(clicks, signal?.sound === "clicks" ? t("Stop the clicks") : t("Click track"));
    const isIdentifyingMe =
      signal?.sound === "identify" && signal.tones[0].member === client.me?.id;
    if (!isIdentifyingMe || lastFlashStart === signal.start) return;
    lastFlashStart = signal.start;
    const delay = 1000 * (signal.first - client.serverTime);
    flash.animate(
      { opacity: [0.8, 0] },
      { delay, duration: 1000 * signal.period, iterations: signal.count },
    );
  };
  // A signal ends by the clock, without a message.
  watch(client, ["signal", "me", "clock"], show);
}
