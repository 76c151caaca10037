import { coverElement } from "../cover.js";
import { element, setText } from "../dom.js";

/** @import { TuttiClient } from "../../client.js" */
/** @import { Moment } from "../../core/timeline.js" */

const COVER_PIXELS = 768;

/** @param {TuttiClient} client */
export function nowPlaying(client) {
  let shown = "";
  return (/** @type {Moment} */ { track }) => {
    if (JSON.stringify(track) === shown) return;
    shown = JSON.stringify(track);
    for (const prefix of ["", "mini-"]) {
      element(`${prefix}art`, HTMLElement).replaceChildren(
        coverElement(client.api, track, COVER_PIXELS),
      );
      setText(element(`${prefix}title`, HTMLElement), track?.title ?? "Nothing is queued yet");
      setText(
        element(`${prefix}byline`, HTMLElement),
        [track?.artists.join(", "), track?.album].filter(Boolean).join(" · "),
      );
    }
    document.title = track ? `${track.title} · Tutti` : "Tutti";
  };
}
