import { currentLocale, t } from "./language.js";

/** The days' names on the wire. */
export const DAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];

/**
 * @param {string} day
 * @param {"narrow" | "short" | "long"} weekday
 */
export function dayName(day, weekday) {
  // The first day of 2024 was a Monday.
  return new Date(2024, 0, 1 + DAYS.indexOf(day)).toLocaleDateString(currentLocale(), { weekday });
}

/** @param {string[]} days In the order of `DAYS`. */
export function describeDays(days) {
  if (days.length === 0) return t("Once");
  if (days.length === DAYS.length) return t("Every day");
  const names = days.map((day) => dayName(day, "short"));
  const isRun = DAYS.indexOf(days[days.length - 1]) - DAYS.indexOf(days[0]) === days.length - 1;
  return isRun && days.length > 2 ? `${names[0]}–${names.at(-1)}` : names.join(", ");
}

/** @param {string} time Such as "07:30". */
export function describeTime(time) {
  const options = /** @type {const} */ ({ timeStyle: "short", timeZone: "UTC" });
  return new Date(`2024-01-01T${time}Z`).toLocaleTimeString(currentLocale(), options);
}

export function ownTimeZone() {
  return Intl.DateTimeFormat().resolvedOptions().timeZone;
}
