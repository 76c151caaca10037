import { placeholderArt } from "../core/artwork.js";
import { formatTime, joinFacts } from "../core/format.js";
import { t } from "../core/language.js";
import { hasEstimatedDuration } from "../core/timeline.js";
import { splitMovement, splitTitle } from "../core/titles.js";
import { coverElement } from "./cover.js";
import { create } from "./dom.js";

/** @import { TuttiClient } from "../client.js" */
/** @import { Track } from "../wire/messages.js" */

const THUMBNAIL_PIXELS = 96;

/**
 * @typedef {object} RowFace
 * @property {Node} [leading]
 * @property {string} title
 * @property {string | false} [status] Comes before all else under the title, so it is never cut off.
 * @property {Parameters<typeof joinFacts>[0]} details
 * @property {string} [trailing]
 * @property {(() => void) | false} [onclick]
 */

/**
 * @param {RowFace} face
 * @param {(Node | false | null | undefined)[]} [buttons]
 */
export function rowElement({ leading, title, status, details, trailing, onclick }, buttons = []) {
  // A movement and its work each get a line, as both tell it from its neighbours.
  const { work, name } = splitMovement(title);
  const parts = [
    leading ?? "",
    create("span", { className: "words" }, [
      titleElement(name),
      create("span", {
        textContent: joinFacts([status, work, ...details]),
        dir: "auto",
        className: "hint",
      }),
    ]),
    trailing ? create("span", { className: "hint trailing", textContent: trailing }) : "",
  ];
  const content = onclick
    ? create("button", { type: "button", className: "face", onclick }, parts)
    : create("span", { className: "face" }, parts);
  return create("li", { className: "row" }, [content, ...buttons.flatMap((each) => each || [])]);
}

/** @param {string} text */
export function headingRow(text) {
  return create("li", { className: "row heading" }, [create("h3", {}, [titleElement(text)])]);
}

/**
 * A title that is shortened in its middle, if its ending is what tells it from others.
 * @param {string} title
 */
export function titleElement(title) {
  const parts = splitTitle(title).flatMap((part) => (part ? create("span", {}, [part]) : []));
  return create("span", { className: "title", dir: "auto", title }, parts);
}

/**
 * @param {TuttiClient} client
 * @param {Parameters<typeof coverElement>[1]} subject
 */
export function thumbnail(client, subject) {
  return coverElement(client.api, subject, THUMBNAIL_PIXELS, "lazy");
}

/** @param {Track | null} track */
export function titleOf(track) {
  return track?.title ?? t("A track that is gone");
}

/** @param {Track | null} track */
export function lengthOf(track) {
  if (track?.live) return t("Live");
  if (track?.missing) return t("File is missing");
  return (hasEstimatedDuration(track) && track?.duration ? "≈" : "") + formatTime(track?.duration);
}

/** @param {string} name */
export function avatar(name) {
  const badge = create("span", {
    className: "avatar",
    ariaHidden: "true",
    textContent: [...name][0] ?? "",
  });
  badge.style.setProperty("--art-hue", String(placeholderArt(name).hue));
  return badge;
}
