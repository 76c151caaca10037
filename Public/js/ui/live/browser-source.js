import { Broadcast, canCapture, captureInput, captureTab } from "../../audio/broadcast.js";
import { t } from "../../core/language.js";
import { element, setText } from "../dom.js";
import { describeCaptureError, NEEDS_HTTPS } from "./capture-errors.js";

const METER_MS = 80;

/**
 * The part of "Go live" that sends a tab's sound or an audio input.
 * @param {import("../../client.js").TuttiClient} client
 * @returns {() => void} Call this when the sheet opens.
 */
export function mountBrowserSource(client) {
  const choices = element("capture-choices", HTMLElement);
  const controls = element("capture-controls", HTMLElement);
  const inputs = element("capture-input", HTMLSelectElement);
  const shareTab = element("share-tab", HTMLButtonElement);
  const meter = element("capture-level", HTMLMeterElement);
  const monitor = element("capture-monitor", HTMLInputElement);
  const problem = element("capture-problem", HTMLElement);
  /** @type {Broadcast | null} */
  let broadcast = null;
  let meterTimer = 0;

  function show() {
    choices.hidden = broadcast !== null || !canCapture();
    controls.hidden = broadcast === null;
    element("open-live", HTMLElement).classList.toggle("on-air", broadcast !== null);
    client.player?.output.setRoomMuted(broadcast !== null && !monitor.checked, "microphone");
  }

  /**
   * @param {() => Promise<MediaStream>} capture
   * @param {boolean} isMonitored A microphone would pick the room up and send it round again.
   */
  async function start(capture, isMonitored) {
    setText(problem, "");
    choices.inert = true;
    try {
      broadcast = new Broadcast(client, await capture(), ended);
      monitor.checked = isMonitored;
      element("echo-hint", HTMLElement).hidden = isMonitored;
      meterTimer = setInterval(showLevel, METER_MS);
    } catch (error) {
      setText(problem, describeCaptureError(error));
    }
    choices.inert = false;
    show();
  }

  function showLevel() {
    if (meter.offsetParent)
      meter.value = Math.max(20 * Math.log10(broadcast?.level ?? 0), meter.min);
  }

  /** @param {string | null} sentence */
  function ended(sentence) {
    broadcast = null;
    clearInterval(meterTimer);
    setText(problem, sentence ?? "");
    if (sentence) client.notify(sentence);
    show();
    listInputs();
  }

  /** Browsers name the inputs only once one has been allowed. */
  async function listInputs() {
    const devices = canCapture() ? await navigator.mediaDevices.enumerateDevices() : [];
    const named = devices.filter(({ kind, label }) => kind === "audioinput" && label);
    const chosen = inputs.value;
    inputs.replaceChildren(
      new Option(t("Default input"), ""),
      ...named.map(
        ({ label, deviceId }) => new Option(label, deviceId, false, deviceId === chosen),
      ),
    );
  }

  shareTab.hidden = !navigator.mediaDevices?.getDisplayMedia;
  shareTab.onclick = () => start(captureTab, true);
  element("use-input", HTMLButtonElement).onclick = () =>
    start(() => captureInput(inputs.value), false);
  element("stop-capture", HTMLButtonElement).onclick = () => broadcast?.stop();
  monitor.onchange = show;
  addEventListener("beforeunload", (event) => {
    if (broadcast) event.preventDefault();
  });
  show();
  return () => {
    setText(problem, canCapture() ? "" : NEEDS_HTTPS);
    listInputs();
  };
}
