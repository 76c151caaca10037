import { formatTrackCount } from "../../core/format.js";
import { t } from "../../core/language.js";
import { element, setText } from "../dom.js";

/** @import { TuttiClient } from "../../client.js" */

const POLL_MS = 1000;
/** While no scan or analysis runs, this many polls are skipped after each one. */
const IDLE_POLLS_SKIPPED = 10;

/**
 * What the library holds, and how far a scan has come.
 * @param {TuttiClient} client
 * @param {() => void} onChange Tracks have come or gone.
 */
export function mountScanStatus(client, onChange) {
  const panel = element("library", HTMLElement);
  const line = element("scan-status", HTMLElement);
  const rescan = element("rescan", HTMLButtonElement);
  let contents = "";
  let pollsToSkip = 0;

  /** @param {{ scanning: boolean, pending: number, total: number, skipped: number, filesSeen: number }} status */
  function show({ scanning, pending, total, skipped, filesSeen }) {
    const parts = [
      scanning
        ? t("Scanning, {count} file so far|Scanning, {count} files so far", { count: filesSeen })
        : "",
      formatTrackCount(total),
      pending > 0 ? t("{count} to analyse", { count: pending }) : "",
      skipped > 0 && client.rights.dj ? t("{count} skipped", { count: skipped }) : "",
    ];
    setText(line, parts.filter(Boolean).join(" · "));
    pollsToSkip = scanning || pending > 0 ? 0 : IDLE_POLLS_SKIPPED;
    const earlier = contents;
    contents = [total, skipped].join();
    if (earlier && earlier !== contents) onChange();
  }

  async function poll() {
    const isWanted =
      client.rights.canBrowse && client.connection.status === "connected" && !document.hidden;
    pollsToSkip -= 1;
    // Guests ask only once, as a room may hold many of them. DJs keep polling.
    if (isWanted && panel.clientHeight > 0 && pollsToSkip < 0 && (client.rights.dj || !contents))
      await client.api.call("GET", "api/library").then(show, () => {});
    setTimeout(poll, POLL_MS);
  }

  rescan.onclick = () =>
    client.keyApi.call("POST", "api/library/scan").then(show, client.reportError);
  poll();
}
