import { element } from "./dom.js";
import { watch } from "./watch.js";

/** @import { TuttiClient } from "../client.js" */

/** A reload that brought the same old page is not repeated sooner than this. */
const RETRY_MS = 60_000;
const LAST_RELOAD = "tutti-reload";

/**
 * Brings in the new page after the server's upgrade: at once if the old one cannot go on or nothing
 * would be lost, and otherwise when the user says so.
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
    if (claimReload(version)) location.reload();
  });
}

/** Something is typed, open or on its way. */
function isInUse() {
  const typing = ":is([type=text], [type=search], [type=number]):focus";
  const isLinkedToTv = new URLSearchParams(location.search).has("tv");
  return (
    document.querySelector(`dialog[open], #upload-list progress, ${typing}`) !== null ||
    element("chat-text", HTMLInputElement).value !== "" ||
    (document.body.classList.contains("on-tv") && !isLinkedToTv)
  );
}

/** @param {string} version The page that is being left. */
function claimReload(version) {
  try {
    const [left, time] = sessionStorage.getItem(LAST_RELOAD)?.split(" ") ?? [];
    if (left === version && Date.now() - Number(time) < RETRY_MS) return false;
    sessionStorage.setItem(LAST_RELOAD, `${version} ${Date.now()}`);
    return true;
  } catch {
    // With nowhere to keep count, it could reload for ever.
    return false;
  }
}
