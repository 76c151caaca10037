import { hasMicrophone } from "../audio/microphone.js";
import { calibrate } from "../calibration.js";
import { deviceIn, listDevices } from "./device.js";
import { element, setAttribute, setText } from "./dom.js";
import { tapAlong } from "./tap-along.js";

/** @import { TuttiClient } from "../client.js" */
/** @import { Member } from "../wire/messages.js" */

/**
 * The three ways to find a delay, and the flash of a device that is asked to identify itself.
 * @param {TuttiClient} client
 * @param {() => Member | null} chosen
 */
export function tuning(client, chosen) {
  const clicks = element("clicks", HTMLButtonElement);
  const measure = element("measure", HTMLButtonElement);
  const referenceMenu = element("reference-device", HTMLSelectElement);
  const flash = element("flash", HTMLElement);
  const say = (/** @type {string} */ sentence) =>
    setText(element("tuning-result", HTMLElement), sentence);
  let flashed = -1;

  tapAlong(client, say);
  clicks.onclick = () =>
    client.send({ type: "signal", sound: client.signal?.sound === "clicks" ? "off" : "clicks" });
  measure.disabled = !hasMicrophone();
  element("no-microphone", HTMLElement).hidden = hasMicrophone();
  client.addEventListener("change", () => offerSecurePort(client.welcome?.securePort ?? null));
  measure.onclick = async () => {
    const target = chosen();
    const reference = deviceIn(referenceMenu, client);
    if (!target || !reference || target.id === reference.id) {
      say("Choose two devices that are here: one to adjust, and one to match it to.");
      return;
    }
    measure.disabled = true;
    say("Listening for 12 seconds. Keep quiet, and hold this device midway between the two.");
    await calibrate(client, reference, target).then(
      (delay) => say(`${target.name} now has a delay of ${(1000 * delay).toFixed(1)} ms.`),
      (error) => say(`${error.message} Nothing was changed.`),
    );
    measure.disabled = false;
  };

  const show = () => {
    const { signal } = client;
    listDevices(referenceMenu, client);
    setText(clicks, signal?.sound === "clicks" ? "Stop the clicks" : "Click track");
    if (
      signal?.sound !== "identify" ||
      signal.tones[0].member !== client.me?.id ||
      flashed === signal.start
    )
      return;
    flashed = signal.start;
    const delay = 1000 * (signal.first - client.serverTime);
    flash.animate(
      { opacity: [0.8, 0] },
      { delay, duration: 1000 * signal.period, iterations: signal.count },
    );
  };
  client.addEventListener("change", show);
}

/** @param {number | null} port */
function offerSecurePort(port) {
  element("secure-hint", HTMLElement).hidden = port === null || hasMicrophone();
  if (port === null) return;
  const address = `https://${location.hostname}:${port}${location.pathname}${location.hash}`;
  setAttribute(element("secure-link", HTMLElement), "href", address);
}
