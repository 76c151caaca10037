import { hasWebAudio } from "../audio/context.js";
import { outageGrace } from "../core/lead.js";
import { localTime } from "../net/local-time.js";
import { ServerCheck } from "../net/server-check.js";
import { element, setAttribute, setText } from "./dom.js";
import { watch } from "./watch.js";

/** @import { TuttiClient } from "../client.js" */

const REFRESH_MS = 250;
const IP_ADDRESS = /^([\d.]+|\[.*\])$/;

const WRONG_LINK = [
  "This link does not work",
  "It may have been cut short or replaced, or the room may be gone. Ask the host for a new one.",
];
/** @type {Record<string, string[]>} */
const REFUSAL_TEXTS = {
  removed: [
    "You were removed from this room",
    "The host removed this device. If your link still works, you can join again.",
  ],
  banned: [
    "You cannot join this room",
    "The host has banned this device. Only they can undo that.",
  ],
  room_locked: [
    "This room is locked",
    "The host is letting nobody new in. Ask them to unlock it, then try again.",
  ],
  unknown_room: [
    "This room is gone",
    "It was deleted, or its time was up. Ask the host for a link to another.",
  ],
  unsupported_protocol: [
    "This page is out of date",
    "The server has been upgraded. Try again to load the new page.",
  ],
};

/**
 * The status line, the banners, and the screens outside the room.
 * @param {TuttiClient} client
 */
export function mountStatus(client) {
  const line = element("status", HTMLElement);
  const offline = element("offline", HTMLElement);
  const stopPreview = element("stop-preview", HTMLButtonElement);
  const serverCheck = new ServerCheck(client.api);

  element("try-host-name", HTMLElement).hidden = !IP_ADDRESS.test(location.hostname);
  stopPreview.onclick = () => client.previews?.stop();
  element("rejoin", HTMLButtonElement).onclick = () => location.reload();
  element("retry", HTMLButtonElement).onclick = () => client.connection.retryNow();

  const refresh = () => {
    const { refusal } = client.connection;
    const phase = phaseOf(client);
    setAttribute(document.body, "data-phase", phase);
    if (phase === "refused") showRefusal(refusal?.code ?? "");
    const isDown = isInOutage(client);
    if (isDown) serverCheck.poll();
    else serverCheck.reset();
    const isSocketBlocked = isDown && serverCheck.isReachable;
    const problem = connectionProblem(client, isSocketBlocked);
    element("socket-help", HTMLElement).hidden = !isSocketBlocked;
    element("joining-hint", HTMLElement).hidden = isSocketBlocked;
    element("no-web-audio", HTMLElement).hidden = phase !== "inside" || hasWebAudio();
    offline.hidden = phase === "refused" || !problem;
    setText(element("offline-text", HTMLElement), problem ?? "");
    element("drive-away", HTMLElement).hidden = !!problem || client.state?.waitingFor !== "drive";
    stopPreview.hidden = !client.previews?.track || client.previews.isHeld;
    const [tone, text] = problem
      ? ["bad", refusal ? "Waiting" : "No connection"]
      : describe(client);
    setAttribute(line, "data-tone", tone);
    setText(line, text);
    setText(element("room-name", HTMLElement), client.state?.name ?? "Tutti");
  };
  setInterval(refresh, REFRESH_MS);
  watch(client, ["connection", "playback", "room", "signal", "sound", "clock"], refresh);
}

/** @param {TuttiClient} client */
function phaseOf({ connection, state }) {
  if (connection.status === "refused") return "refused";
  return state ? "inside" : "loading";
}

/** @param {string} code */
function showRefusal(code) {
  const [heading, advice] = REFUSAL_TEXTS[code] ?? WRONG_LINK;
  setText(element("refused-heading", HTMLElement), heading);
  setText(element("refused-advice", HTMLElement), advice);
  const canRetry = ["removed", "room_locked", "unsupported_protocol"].includes(code);
  element("rejoin", HTMLElement).hidden = !canRetry;
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/** @param {TuttiClient} client */
function isInOutage({ connection: { status, refusal, lostAt }, stream }) {
  return status !== "connected" && !refusal && localTime() - lostAt > outageGrace(stream.lead);
}

/**
 * @param {TuttiClient} client
 * @param {boolean} isSocketBlocked
 */
function connectionProblem(client, isSocketBlocked) {
  const { status, refusal } = client.connection;
  if (status !== "connected" && refusal) return refusal.message;
  if (!isInOutage(client)) return null;
  return isSocketBlocked
    ? "The server answers, but its live connection (a WebSocket) fails. This page keeps trying."
    : "The server cannot be reached. Check your Wi-Fi. This page keeps trying.";
}

/** @param {TuttiClient} client */
function describe(client) {
  if (!client.moment) return ["idle", "Connecting…"];
  if (client.previews?.isMutingRoom) return ["idle", "Previewing"];
  if (!client.isListening) return ["idle", "Remote only"];
  if (client.needsTap) return ["idle", "Sound is off"];
  if (client.signal) return ["idle", "Test sound"];
  if (client.state?.waitingFor) return ["idle", "Waiting…"];
  if (!client.moment.playing) return ["idle", "Paused"];
  if (client.isMuted) return ["idle", "Muted"];
  return client.isAudible ? ["good", "Playing"] : ["idle", "Loading…"];
}
