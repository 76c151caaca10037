import { formatDay } from "../../core/format.js";
import { authorName, t } from "../../core/language.js";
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
  if (!track) return [create("p", { className: "hint" }, [t("There is nothing to tell yet.")])];
  const tags = [
    [t("Title"), track.title],
    [track.podcast ? t("Podcast") : t("Artist"), track.artists.join(", ")],
    [t("Album"), track.album],
    [t("Album artist"), details?.albumArtist],
    [t("Disc"), details?.disc],
    [t("Side"), details?.side],
    [t("Track"), details?.number],
    [t("Year"), details?.year],
    [t("Genre"), details?.genres.join(", ")],
    [t("Published"), formatDay(details?.published)],
    [t("Length"), lengthOf(track)],
    [t("Added by"), addedBy && authorName(addedBy)],
  ];
  const rows = tags.flatMap(([name, value]) =>
    value ? [create("dt", {}, [String(name)]), create("dd", { dir: "auto" }, [String(value)])] : [],
  );
  const seek = (/** @type {number} */ position) => {
    if (!client.canControl) client.notify(t("Only whoever controls the music can go there."));
    else if (client.moment?.entry === id) client.send({ type: "seek", position });
  };
  const text = details
    ? (details.description ?? "")
    : t("More could not be loaded. Open this tab again to retry.");
  return [
    details?.blocks
      ? richText(details.blocks, seek)
      : create("p", { className: details ? "prose" : "hint", dir: "auto" }, [text]),
    create("dl", {}, rows),
    ...chapterList(details?.chapters ?? [], seek),
  ];
}
