import { formatTime } from "../../core/format.js";
import { create } from "../dom.js";

/** @import { TuttiClient } from "../../client.js" */
/** @import { Entry, TrackFacts } from "../../wire/messages.js" */

/**
 * A card's second tab: the description, the tags and the chapters.
 * @param {TuttiClient} client
 * @param {Entry} entry
 * @param {TrackFacts | null} facts
 */
export function aboutParts(client, { id, track, addedBy }, facts) {
  if (!track) return [create("p", { className: "hint" }, ["There is nothing to tell yet."])];
  const tags = {
    Title: track.title,
    Artist: track.artists.join(", "),
    Album: track.album,
    "Album artist": facts?.albumArtist,
    Disc: facts?.disc,
    Track: facts?.number,
    Year: facts?.year,
    Genre: facts?.genres.join(", "),
    Length: formatTime(track.duration),
    "Added by": addedBy?.name,
  };
  const rows = Object.entries(tags).flatMap(([name, value]) =>
    value ? [create("dt", {}, [name]), create("dd", { dir: "auto" }, [String(value)])] : [],
  );
  const chapters = (facts?.chapters ?? []).map(({ title, start }, index) => {
    const onclick = () => {
      if (!client.canControl) client.notify("Only whoever controls the music can go to a chapter.");
      else if (client.moment?.entry === id) client.send({ type: "seek", position: start });
    };
    return create("li", {}, [
      create("button", { type: "button", className: "face", onclick }, [
        create("span", { className: "hint" }, [formatTime(start)]),
        create("span", { className: "words" }, [
          create("span", { dir: "auto" }, [title || `Chapter ${index + 1}`]),
        ]),
      ]),
    ]);
  });
  return [
    create("p", { className: facts ? "description" : "hint", dir: "auto" }, [
      facts ? (facts.description ?? "") : "More could not be loaded. Open this tab again to retry.",
    ]),
    create("dl", {}, rows),
    ...(chapters.length ? [create("h2", {}, ["Chapters"]), create("ol", {}, chapters)] : []),
  ];
}
