import { formatDate } from "../../core/format.js";
import { t } from "../../core/language.js";
import { showChoices } from "../sheet.js";

/** @import { Intent, Sleep, Track } from "../../wire/messages.js" */

const MINUTES = [15, 30, 45, 60, 90];

/** @param {Sleep | null} sleep */
export function describeSleep(sleep) {
  if (!sleep) return "";
  if (sleep.endOfTrack || sleep.date === null) return t("Sleeps after this track");
  return t("Sleeps at {time}", { time: formatDate(sleep.date) });
}

/**
 * @param {{ sleep: Sleep | null, track: Track | null }} room
 * @param {(intent: Intent) => unknown} send
 */
export function showSleepChoices({ sleep, track }, send) {
  /** @type {(label: string, fields: { after?: number | null, endOfTrack?: boolean }) => import("../sheet.js").Choice} */
  const choice = (label, fields) => ({ label, run: () => send({ type: "sleep", ...fields }) });
  showChoices(
    t("Sleep timer"),
    [
      ...MINUTES.map((minutes) => choice(t("{minutes} min", { minutes }), { after: 60 * minutes })),
      track && !track.live && choice(t("At the end of this track"), { endOfTrack: true }),
      sleep && choice(t("Turn it off"), { after: null }),
    ],
    describeSleep(sleep),
  );
}
