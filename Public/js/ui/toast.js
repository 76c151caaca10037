import { describeAction } from "../core/actions.js";
import { t } from "../core/language.js";
import { element, setText } from "./dom.js";
import { ifChanged, watch } from "./watch.js";

/** @import { Action } from "../wire/messages.js" */

const TOAST_MS = 5000;
const ACTION_TOAST_MS = 10_000;
/** A notice is fresh for this long. */
const NOTICE_MS = 2000;
/** A screen reader is told only the last of several things that happen within this time. */
const ANNOUNCEMENT_MS = 400;

/** A toast's button may appear under a finger that is tapping a row twice. */
const SECOND_TAP = { milliseconds: 1000, pixels: 30 };

/** @type {MouseEvent | null} */
let lastClick = null;
let toastTimer = 0;
let announcementTimer = 0;

/**
 * Shows the client's notices and what other people do. Tells a screen reader of each new track.
 * @param {import("../client.js").TuttiClient} client
 */
export function mountToasts(client) {
  addEventListener("click", (event) => {
    lastClick = event;
  });
  let lastNotice = -Infinity;
  client.addEventListener("notice", (event) => {
    lastNotice = event.timeStamp;
    showToast(/** @type {CustomEvent<string>} */ (event).detail);
  });
  client.addEventListener("action", (event) => {
    const action = /** @type {CustomEvent<Action>} */ (event).detail;
    const isNews = action.by.id !== client.me?.id || action.type === "voteSkip";
    // The chat lists these too, so none needs to take away a toast's button or a fresh notice.
    const isBusy =
      !element("toast-action", HTMLElement).hidden || event.timeStamp - lastNotice < NOTICE_MS;
    if (isNews && !isBusy) showToast(describeAction(action));
  });
  const title = () => client.state?.track?.title;
  const announceTrack = () => {
    if (title() && element("toast", HTMLElement).hidden)
      announce(t("Now playing {title}.", { title: title() }));
  };
  watch(
    client,
    ["playback"],
    ifChanged(() => [title()], announceTrack),
  );
}

/**
 * @param {string} sentence
 * @param {{ label: string, run: () => unknown }} [action] Gives the toast a button.
 */
export function showToast(sentence, action) {
  const toast = element("toast", HTMLElement);
  const button = element("toast-action", HTMLButtonElement);
  function hide() {
    toast.hidden = true;
    button.hidden = true;
    setText(element("notice", HTMLElement), "");
  }
  function hideLater() {
    clearTimeout(toastTimer);
    toastTimer = setTimeout(
      () => (button.matches(":focus-visible") ? hideLater() : hide()),
      action ? ACTION_TOAST_MS : TOAST_MS,
    );
  }
  setText(element("notice", HTMLElement), sentence);
  toast.hidden = false;
  button.hidden = !action;
  setText(button, action?.label ?? "");
  button.onclick = (event) => {
    if (isSecondTap(event)) return;
    hide();
    action?.run();
  };
  hideLater();
  announce(sentence);
}

/** @param {MouseEvent} click */
function isSecondTap({ detail, timeStamp, x, y }) {
  if (!lastClick || detail === 0) return false;
  const isSoon = timeStamp - lastClick.timeStamp < SECOND_TAP.milliseconds;
  const wasOnPage = lastClick.target instanceof Element && !lastClick.target.closest("dialog");
  return isSoon && wasOnPage && Math.hypot(x - lastClick.x, y - lastClick.y) < SECOND_TAP.pixels;
}

/** @param {string} sentence For a screen reader alone. */
export function announce(sentence) {
  const announcer = element("announcer", HTMLElement);
  // The same sentence twice is read twice only if the text is empty in between.
  setText(announcer, "");
  clearTimeout(announcementTimer);
  announcementTimer = setTimeout(() => setText(announcer, sentence), ANNOUNCEMENT_MS);
}
