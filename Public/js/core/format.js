import { currentLocale, t } from "./language.js";

/**
 * `m:ss` or `h:mm:ss`, and `--:--` for what is unknown.
 * @param {number | null | undefined} seconds
 */
export function formatTime(seconds) {
  if (typeof seconds !== "number" || !Number.isFinite(seconds)) return "--:--";
  const whole = Math.floor(Math.max(seconds, 0));
  const hours = Math.floor(whole / 3600);
  const minutes = Math.floor(whole / 60) % 60;
  const pad = (/** @type {number} */ count) => String(count).padStart(2, "0");
  return `${hours > 0 ? `${hours}:${pad(minutes)}` : minutes}:${pad(whole % 60)}`;
}

/** @param {number} count */
export function formatTrackCount(count) {
  return t("{count} track|{count} tracks", { count });
}

/** @param {number} seconds The length of an album or a playlist. */
export function formatLength(seconds) {
  const minutes = Math.round(seconds / 60);
  if (seconds < 60) return t("{seconds} s", { seconds: Math.round(seconds) });
  if (minutes < 60) return t("{minutes} min", { minutes });
  return t("{hours} h {minutes} min", { hours: Math.floor(minutes / 60), minutes: minutes % 60 });
}

/** @param {(string | number | null | undefined | false)[]} facts Falsy ones are left out. */
export function joinFacts(facts) {
  return facts.filter(Boolean).join(" · ");
}

/** @param {number} amount */
export function formatTenths(amount) {
  const digits = { minimumFractionDigits: 1, maximumFractionDigits: 1 };
  return amount.toLocaleString(currentLocale(), digits);
}

/** @param {number} bytes */
export function formatBytes(bytes) {
  const power = bytes >= 2 ** 30 ? 3 : bytes >= 2 ** 20 ? 2 : 1;
  const amount = (bytes / 1024 ** power).toLocaleString(currentLocale(), {
    maximumFractionDigits: 1,
    useGrouping: false,
  });
  return `${amount} ${" KMG"[power]}iB`;
}

/**
 * The time of day, with the date too unless it is within 20 hours.
 * @param {number} date Seconds since 1970.
 */
export function formatDate(date) {
  const isNear = Math.abs(date - Date.now() / 1000) < 20 * 3600;
  return new Date(1000 * date).toLocaleString(currentLocale(), {
    timeStyle: "short",
    dateStyle: isNear ? undefined : "medium",
  });
}

/**
 * Like `formatTime`, with hundredths of a second.
 * @param {number} seconds
 */
export function formatExactTime(seconds) {
  const hundredths = Math.round(100 * Math.max(seconds, 0));
  return `${formatTime(hundredths / 100)}.${String(hundredths % 100).padStart(2, "0")}`;
}

/**
 * @param {number} position
 * @param {number | null | undefined} duration
 */
export function formatRemaining(position, duration) {
  const left = formatTime(
    typeof duration === "number" ? Math.floor(duration) - Math.floor(position) : null,
  );
  return left === formatTime(null) ? left : `−${left}`;
}

/** @param {string | null | undefined} published Such as 2021-01-21T07:58:00Z. */
export function formatDay(published) {
  return published
    ? new Date(published).toLocaleDateString(currentLocale(), { dateStyle: "medium" })
    : "";
}
