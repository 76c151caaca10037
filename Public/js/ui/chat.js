import { describeAction } from "../core/actions.js";
import { formatDate } from "../core/format.js";
import { t } from "../core/language.js";
import { create, element } from "./dom.js";
import { avatar } from "./row.js";
import { watch } from "./watch.js";

/** @import { TuttiClient } from "../client.js" */
/** @import { Action, ChatLine } from "../wire/messages.js" */

const MAX_ACTIONS = 30;
/** The log keeps scrolling to new lines while it is within this many pixels of its end. */
const NEAR_END = 80;

/**
 * The chat log, which also lists who paused, sought or skipped.
 * @param {TuttiClient} client
 */
export function mountChat(client) {
  const log = element("chat-log", HTMLElement);
  const scroller = /** @type {HTMLElement} */ (log.parentElement);
  const input = element("chat-text", HTMLInputElement);
  const unread = element("unread", HTMLElement);
  /** @type {Map<string, HTMLElement>} */
  const shown = new Map();
  let isFollowing = true;

  function updateScroll() {
    if (isFollowing) scroller.scrollTop = scroller.scrollHeight;
    if (scroller.clientHeight > 0) unread.hidden = true;
    element("chat-empty", HTMLElement).hidden = log.children.length > 0;
  }

  scroller.onscroll = () => {
    isFollowing = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < NEAR_END;
  };
  new ResizeObserver(updateScroll).observe(scroller);
  watch(client, ["chat"], () => {
    // Line ids start again when the server restarts, so the key includes the server's run.
    const lines = new Map(
      client.party.chat.map((line) => [`${client.welcome?.clock} ${line.id}`, line]),
    );
    for (const [key, item] of shown) {
      if (lines.has(key)) continue;
      item.remove();
      shown.delete(key);
    }
    for (const [key, line] of lines) {
      if (shown.has(key)) continue;
      const item = lineElement(line);
      log.append(item);
      shown.set(key, item);
      unread.hidden = false;
    }
    updateScroll();
  });
  client.addEventListener("action", (event) => {
    const text = describeAction(/** @type {CustomEvent<Action>} */ (event).detail);
    if (log.lastElementChild?.textContent === text) return;
    log.append(
      create("li", { className: "chat-action", ariaLive: "off", dir: "auto", textContent: text }),
    );
    [...log.querySelectorAll(".chat-action")].at(-MAX_ACTIONS - 1)?.remove();
    updateScroll();
  });
  watch(client, ["rights", "me"], () => {
    input.disabled = !client.rights.canPost;
    input.placeholder = client.me?.muted ? t("The host has muted you") : t("Say something");
  });
  element("chat-form", HTMLFormElement).onsubmit = async (event) => {
    event.preventDefault();
    const text = input.value.trim();
    if (!text) return;
    input.value = "";
    isFollowing = true;
    const { outcome } = await client.send({ type: "chat", text });
    if (outcome !== "applied") input.value ||= text;
  };
}

/** @param {ChatLine} line */
function lineElement({ from, text, date }) {
  const heading = create("span", { className: "hint" }, [
    create("bdi", {}, [from.name]),
    ` · ${formatDate(date)}`,
  ]);
  return create("li", { className: "chat-line" }, [
    avatar(from.name),
    create("span", {}, [heading, create("p", { textContent: text, dir: "auto" })]),
  ]);
}
