import { element, setText } from "./dom.js";

/** @import { TuttiClient } from "../client.js" */
/** @import { Moment } from "../core/timeline.js" */

const COVER_PIXELS = 512;

/** @param {TuttiClient} client */
export function nowPlaying(client) {
  const room = element("room-name", HTMLElement);
  const title = element("title", HTMLElement);
  const byline = element("byline", HTMLElement);
  const cover = element("cover", HTMLImageElement);
  let coverAddress = "";
  cover.onerror = () => {
    cover.hidden = true;
  };
  return (/** @type {Moment} */ { track }) => {
    if ((track?.cover ?? "") !== coverAddress) {
      coverAddress = track?.cover ?? "";
      cover.hidden = !coverAddress;
      if (coverAddress) cover.src = client.api.url(coverAddress, { size: COVER_PIXELS });
    }
    setText(room, client.welcome?.room.name ?? "");
    setText(title, track?.title ?? "Nothing is queued yet");
    setText(byline, [track?.artists.join(", "), track?.album].filter(Boolean).join(" · "));
    const tabTitle = track ? `${track.title} · Tutti` : "Tutti";
    if (document.title !== tabTitle) document.title = tabTitle;
  };
}
