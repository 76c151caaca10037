import { element } from "./dom.js";
import { watch } from "./watch.js";

/** @import { TuttiClient } from "../client.js" */

/** A reload that brought the same old page is not repeated sooner than this. */
const RETRY_MS = 60_000;
const LAST_RELOAD = "tutti-reload";

/**
 * Reloads the page after the server has been upgraded. That happens at once if the old page cannot
 * go on, or if nothing would be lost. Otherwise a banner lets the user choose when.
 * @param {TuttiClient} client
 */
export function mountUpgrade(client) {
  const version = element("page-version", HTMLMetaElement).content;
  const banner = element("upgraded", HTMLElement);
  let playsWithoutTap = false;
  let hasTried = false;

  element("reload", HTMLButtonElement).onclick = () => location.reload();
  // The user may finish typing at any time, so each probe checks again.
  watch(client, ["connection", "sound", "clock"], () => {
    const hasSound = client.isListening && !client.needsTap;
    playsWithoutTap ||= hasSound && navigator.userActivation?.hasBeenActive === false;
    const isRefused = client.connection.refusal?.code === "unsupported_protocol";
    const isOld = client.welcome !== null && client.welcome.page !== version;
    banner.hidden = !isOld;
    if (hasTried || !(isRefused || isOld)) return;
    const soundWouldChange = hasSound ? !playsWithoutTap : client.player?.isSilencedByUser;
    if (!isRefused && (soundWouldChange || isInUse())) return;
    hasTried = true;
    const mayReload = recordReload(version);
    if (mayReload) location.reload();
  });
}

/** Whether a reload would lose typed text, an open sheet, an upload or the TV display. */
function isInUse() {
  const typing = ":is([type=text], [type=search], [type=number]):focus";
  const isLinkedToTv = new URLSearchParams(location.search).has("tv");
  return (
    document.querySelector(`dialog[open], #upload-list progress, ${typing}`) !== null ||
    element("chat-text", HTMLInputElement).value !== "" ||
    (document.body.classList.contains("on-tv") && !isLinkedToTv)
  );
}

/**
 * Records a reload. Returns false if the same version was reloaded within `RETRY_MS`.
 * @param {string} version The version of the page that is being left.
 */
function recordReload(version) {
  try {
    const [left, time] = sessionStorage.getItem(LAST_RELOAD)?.split(" ") ?? [];
    if (left === version && Date.now() - Number(time) < RETRY_MS) return false;
    sessionStorage.setItem(LAST_RELOAD, `${version} ${Date.now()}`);
    return true;
  } catch {
    // Without storage to record reloads in, the page could reload for ever.
    return false;
  }
}
