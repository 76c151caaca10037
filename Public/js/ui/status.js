import { hasWebAudio } from "../audio/context.js";
import { errorText, t } from "../core/language.js";
import { outageGrace } from "../core/lead.js";
import { localTime } from "../net/local-time.js";
import { ServerCheck } from "../net/server-check.js";
import { element, setAttribute, setText } from "./dom.js";
import { watch } from "./watch.js";

/** @import { TuttiClient } from "../client.js" */

/** The status can change with no event, as when the buffer runs dry. It is checked this often. */
const REFRESH_MS = { unsettled: 250, settled: 1000 };
const IP_ADDRESS = /^([\d.]+|\[.*\])$/;

const WRONG_LINK = [
  t("This link does not work"),
  t("It may have been cut short or replaced, or the room may be gone. Ask the host for a new one."),
];
/** @type {Record<string, string[]>} */
const REFUSAL_TEXTS = {
  removed: [
    t("You were removed from this room"),
    t("The host removed this device. If your link still works, you can join again."),
  ],
  banned: [
    t("You cannot join this room"),
    t("The host has banned this device. Only they can undo that."),
  ],
  room_locked: [
    t("This room is locked"),
    t("The host is letting nobody new in. Ask them to unlock it, then try again."),
  ],
  unknown_room: [
    t("This room is gone"),
    t("It was deleted, or its time was up. Ask the host for a link to another."),
  ],
  unsupported_protocol: [
    t("This page is out of date"),
    t("The server has been upgraded. Try again to load the new page."),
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

  let timer = 0;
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
      ? ["bad", refusal ? t("Waiting") : t("No connection")]
      : describe(client);
    setAttribute(line, "data-tone", tone);
    setText(line, text);
    setText(element("room-name", HTMLElement), client.state?.name ?? "Tutti");
    clearTimeout(timer);
    const awaitsSound = tone !== "good" && client.isListening && client.moment?.playing;
    const isSettled = !awaitsSound && client.connection.status === "connected";
    timer = setTimeout(refresh, isSettled ? REFRESH_MS.settled : REFRESH_MS.unsettled);
  };
  watch(client, ["connection", "playback", "room", "signal", "sound", "me", "clock"], refresh);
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
  if (status !== "connected" && refusal) return errorText(refusal);
  if (!isInOutage(client)) return null;
  return isSocketBlocked
    ? t("The server answers, but its live connection (a WebSocket) fails. This page keeps trying.")
    : t("The server cannot be reached. Check your Wi-Fi. This page keeps trying.");
}

/** @param {TuttiClient} client */
function describe(client) {
  if (!client.moment) return ["idle", t("Connecting…")];
  if (client.previews?.isMutingRoom) return ["idle", t("Previewing")];
  if (!client.isListening) return ["idle", t("Remote only")];
  if (client.needsTap) return ["idle", t("Sound is off")];
  if (client.signal) return ["idle", t("Test sound")];
  if (client.state?.waitingFor) return ["idle", t("Waiting…")];
  if (!client.moment.playing) return ["idle", t("Paused")];
  if (client.isMuted) return ["idle", t("Muted")];
  return client.isAudible ? ["good", t("Playing")] : ["idle", t("Loading…")];
}
