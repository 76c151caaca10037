import { joinFacts } from "../../core/format.js";
import { t } from "../../core/language.js";
import { coverElement } from "../cover.js";
import { button, create, iconButton } from "../dom.js";
import { keepingFocus } from "../focus.js";
import { setIcon } from "../icons.js";
import { everywhereChoice, playChoices } from "../play-choices.js";
import { addToPlaylistChoice } from "../playlist-saving.js";
import { betweenPresses } from "../press.js";
import { showChoices } from "../sheet.js";

/** @import { Music } from "../play-choices.js" */
/** @import { Choice, Choices } from "../sheet.js" */

const COVER_PIXELS = 640;

/**
 * @typedef {object} HeaderContents
 * @property {string} title
 * @property {string | null} [cover] Left out for a header with no picture.
 * @property {{ text: string, run: () => unknown } | false} [link] A line under the title, such as the artist.
 * @property {Parameters<typeof joinFacts>[0]} [facts]
 * @property {Music | false} [music] What Play and the buttons beside it play.
 * @property {Choices} [buttons] More buttons, with their labels.
 * @property {Choice | false} [toggle]
 * @property {boolean} [isToggled]
 * @property {Choices} [menu]
 */

/**
 * Adds the top of a screen: its cover, its name, and what can be done with all of it.
 * @param {import("./screen.js").Screen} screen
 * @param {HeaderContents} first What is known before anything has loaded.
 * @returns {(contents: HeaderContents) => void} Shows newer contents.
 */
export function addHeader(screen, first) {
  const { client } = screen;
  const header = create("div", { className: "screen-header" });
  let latest = first;
  let shown = "";

  /** @param {HeaderContents} contents */
  function show(contents) {
    latest = contents;
    const signature = JSON.stringify([contents, client.rights]);
    if (signature === shown) return;
    shown = signature;
    const { title, cover, link, facts = [] } = contents;
    const text = create("div", {}, [
      create("h2", { textContent: title, dir: "auto" }),
      link
        ? create("button", { type: "button", className: "link", dir: "auto", onclick: link.run }, [
            link.text,
          ])
        : "",
      create("p", { className: "hint", textContent: joinFacts(facts), dir: "auto" }),
      create("div", { className: "actions" }, buttonsFor(contents)),
    ]);
    const art =
      cover === undefined ? [] : [coverElement(client.api, { title, cover }, COVER_PIXELS)];
    betweenPresses(header, () => keepingFocus(header, () => header.replaceChildren(...art, text)));
    header.classList.toggle("pictured", cover !== undefined);
  }

  /** @param {HeaderContents} contents */
  function buttonsFor({ title, music, buttons = [], toggle, isToggled, menu = [] }) {
    const { play, shuffle, next, add } = (music && playChoices(client, music)) || {};
    const more = [
      music && everywhereChoice(client, music),
      music && addToPlaylistChoice(client, music),
      ...menu,
    ];
    const mark =
      toggle && Object.assign(iconFor(toggle), { className: isToggled ? "round on" : "round" });
    return [
      play && Object.assign(labelledButton(play), { className: "primary" }),
      ...[shuffle, ...buttons].map((choice) => choice && labelledButton(choice)),
      ...[next, add].map((choice) => choice && iconFor(choice)),
      mark,
      more.some(Boolean) && iconButton("more", t("More"), () => showChoices(title, more)),
    ].flatMap((each) => each || []);
  }

  show(first);
  screen.add(header);
  // The buttons depend on this member's rights, and a change of those refreshes the screen.
  screen.onLoad(async () => show(latest));
  return show;
}

/** @param {Choice} choice */
function labelledButton({ label, icon, run }) {
  const created = button("", label, run);
  created.append(create("span", {}, [label]));
  if (icon) setIcon(created, icon);
  return created;
}

/** @param {Choice} choice */
function iconFor({ label, icon = "more", run }) {
  return iconButton(icon, label, run);
}

/**
 * A heading within a screen, with a control beside it.
 * @param {string} text
 * @param {Node} [control]
 */
export function sectionHeading(text, control) {
  return create("div", { className: "bar section" }, [create("h3", {}, [text]), control ?? ""]);
}
