import { element, setText } from "./dom.js";

/** @import { TuttiClient } from "../client.js" */
/** @import { Moment } from "../core/timeline.js" */

/** @param {TuttiClient} client */
export function nowPlaying(client) {
  const room = element("room-name", HTMLElement);
  const title = element("title", HTMLElement);
  const byline = element("byline", HTMLElement);
  return (/** @type {Moment} */ { track }) => {
    setText(room, client.welcome?.room.name ?? "");
    setText(title, track?.title ?? "Nothing is queued yet");
    setText(byline, [track?.artists.join(", "), track?.album].filter(Boolean).join(" · "));
    const tabTitle = track ? `${track.title} · Tutti` : "Tutti";
    if (document.title !== tabTitle) document.title = tabTitle;
  };
}
