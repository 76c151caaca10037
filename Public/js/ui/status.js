import { localTime } from "../net/local-time.js";
import { element, setText } from "./dom.js";

/** @import { TuttiClient } from "../client.js" */

/** Shorter troubles pass unmentioned: nobody hears them. In seconds. */
const OUTAGE_GRACE = 3.5;
const START_GRACE = 0.5;
const NOTICE_MS = 6000;
const REFRESH_MS = 250;

/**
 * The status line, passing notices, the tap that allows sound, and the screen for a bad link.
 * @param {TuttiClient} client
 */
export function status(client) {
  const line = element("status", HTMLElement);
  const notice = element("notice", HTMLElement);
  const tap = element("tap", HTMLButtonElement);
  const player = element("player", HTMLElement);
  const refused = element("refused", HTMLElement);
  const opened = localTime();
  let noticeTimer = 0;

  tap.onclick = () => client.allowSound();
  client.addEventListener("notice", (event) => {
    setText(notice, /** @type {CustomEvent<string>} */ (event).detail);
    clearTimeout(noticeTimer);
    noticeTimer = setTimeout(() => setText(notice, ""), NOTICE_MS);
  });

  const refresh = () => {
    const isRefused = client.connection.status === "refused";
    refused.hidden = !isRefused;
    player.hidden = isRefused || client.state === null;
    tap.hidden = player.hidden || !client.needsTap || localTime() - opened < START_GRACE;
    line.hidden = isRefused;
    const [tone, text] = describe(client);
    line.dataset.tone = tone;
    setText(line, text);
  };
  client.addEventListener("change", refresh);
  setInterval(refresh, REFRESH_MS);
}

/**
 * @param {TuttiClient} client
 * @returns {["good" | "idle" | "bad", string]}
 */
function describe(client) {
  const { status, refusal, lostAt } = client.connection;
  if (status !== "connected") {
    if (refusal) return ["bad", refusal.message];
    if (localTime() - lostAt > OUTAGE_GRACE) return ["bad", "No connection. Trying again…"];
  }
  if (!client.moment) return ["idle", "Connecting…"];
  if (client.needsTap) return ["idle", "Sound is off"];
  if (client.signal) return ["idle", "Test sound"];
  if (!client.moment.playing) return ["idle", "Paused"];
  if (client.isMuted) return ["idle", "Muted"];
  return client.isAudible ? ["good", "Playing"] : ["idle", "Loading…"];
}
