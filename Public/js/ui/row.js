import { placeholderArt } from "../core/artwork.js";
import { formatTime } from "../core/format.js";
import { hasEstimatedDuration } from "../core/timeline.js";
import { coverElement } from "./cover.js";
import { create } from "./dom.js";

/** @import { TuttiClient } from "../client.js" */
/** @import { Track } from "../wire/messages.js" */

const THUMBNAIL_PIXELS = 96;
const PREVIEW_SECONDS = 20;

/**
 * @param {{ leading?: Node, title: string, details: (string | number | null | undefined | false)[], onclick?: (() => void) | false }} row
 * @param {(Node | false | null)[]} [buttons]
 */
export function rowElement({ leading, title, details, onclick }, buttons = []) {
  const parts = [
    leading ?? "",
    create("span", { className: "words" }, [
      create("span", { textContent: title, dir: "auto" }),
      create("span", {
        textContent: details.filter(Boolean).join(" · "),
        dir: "auto",
        className: "hint",
      }),
    ]),
  ];
  const content = onclick
    ? create("button", { type: "button", className: "face", onclick }, parts)
    : create("span", { className: "face" }, parts);
  return create("li", { className: "row" }, [content, ...buttons.flatMap((each) => each || [])]);
}

/**
 * @param {TuttiClient} client
 * @param {Parameters<typeof coverElement>[1]} subject
 */
export function thumbnail(client, subject) {
  return coverElement(client.api, subject, THUMBNAIL_PIXELS);
}

/** @param {Track | null} track */
export function titleOf(track) {
  return track?.title ?? "A track that is gone";
}

/** @param {Track | null} track */
export function lengthOf(track) {
  if (track?.live) return "Live";
  if (track?.missing) return "File is missing";
  return (hasEstimatedDuration(track) && track?.duration ? "≈" : "") + formatTime(track?.duration);
}

/**
 * @param {TuttiClient} client
 * @param {Track | null} track
 * @returns {import("./sheet.js").Choice | null}
 */
export function previewChoice(client, track) {
  if (!track || track.live || hasEstimatedDuration(track)) return null;
  if (!client.rights.canEnqueue || !client.previews) return null;
  const run = () => {
    client.allowSound();
    // A third of the way in is past most introductions.
    client.previews
      ?.play(track.id, (track.duration ?? 0) / 3, PREVIEW_SECONDS)
      .catch(client.reportError);
  };
  return { label: "Preview on this device", run };
}

/**
 * The ways in which this member can get a track played, the most usual first.
 * @param {TuttiClient} client
 * @param {Track} track
 */
export function enqueueChoices(client, { id }) {
  const choice = (
    /** @type {string} */ label,
    /** @type {import("../wire/messages.js").Intent} */ intent,
    /** @type {string} */ done,
  ) => ({
    label,
    run: async () => {
      const { outcome } = await client.send(intent);
      if (outcome === "applied") client.notify(done);
    },
  });
  const { canEnqueue, canRequest } = client.rights;
  if (!canEnqueue)
    return canRequest ? [choice("Request", { type: "request", track: id }, "Requested.")] : [];
  return [
    choice("Add to the queue", { type: "enqueue", tracks: [id] }, "Added to the queue."),
    choice("Play next", { type: "enqueue", tracks: [id], next: true }, "It plays next."),
  ];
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
