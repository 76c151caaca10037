import { formatDay } from "../../core/format.js";
import { create } from "../dom.js";
import { chapterList, richText } from "../rich-text.js";
import { lengthOf } from "../row.js";

/** @import { TuttiClient } from "../../client.js" */
/** @import { Entry, TrackDetails } from "../../wire/messages.js" */

/**
 * What a card shows in place of its cover: the description, the tags and the chapters.
 * @param {TuttiClient} client
 * @param {Entry} entry
 * @param {TrackDetails | null} details
 */
export function aboutParts(client, { id, track, addedBy }, details) {
  if (!track) return [create("p", { className: "hint" }, ["There is nothing to tell yet."])];
  const tags = {
    Title: track.title,
    [track.podcast ? "Podcast" : "Artist"]: track.artists.join(", "),
    Album: track.album,
    "Album artist": details?.albumArtist,
    Disc: details?.disc,
    Side: details?.side,
    Track: details?.number,
    Year: details?.year,
    Genre: details?.genres.join(", "),
    Published: formatDay(details?.published),
    Length: lengthOf(track),
    "Added by": addedBy?.name,
  };
  const rows = Object.entries(tags).flatMap(([name, value]) =>
    value ? [create("dt", {}, [name]), create("dd", { dir: "auto" }, [String(value)])] : [],
  );
  const seek = (/** @type {number} */ position) => {
    if (!client.canControl) client.notify("Only whoever controls the music can go there.");
    else if (client.moment?.entry === id) client.send({ type: "seek", position });
  };
  const text = details
    ? (details.description ?? "")
    : "More could not be loaded. Open this tab again to retry.";
  return [
    details?.blocks
      ? richText(details.blocks, seek)
      : create("p", { className: details ? "prose" : "hint", dir: "auto" }, [text]),
    create("dl", {}, rows),
    ...chapterList(details?.chapters ?? [], seek),
  ];
}
