import { t } from "./language.js";

/** A shorter title fits any row. */
const LONG_TITLE = 24;
/** A work's name and a numbered movement, as in "Symphony No. 5 - II. Andante". */
const MOVEMENT = /^(.+?(?::|\s[-–—]|,)\s)([IVX]+\.\s.+)$/u;
/**
 * Where the part of a title begins that tells it from its neighbours, the surest sign first: at a
 * movement, after a colon, or at a closing number such as "(Part 2)". Other endings, such as
 * "(2011 Remaster)", are the same throughout an album.
 */
const ENDINGS = [MOVEMENT, /^(.+:\s)(.+)$/u, /^(.+\s)(\S+\s(?:\d{1,3}|[IVX]+)[)\]]?)$/u];

/**
 * A title's start, which may be shortened, and its ending, which should not be. The start is empty
 * for a title that has no such ending.
 * @param {string} title
 * @returns {[start: string, ending: string]}
 */
export function splitTitle(title) {
  const match = title.length > LONG_TITLE && ENDINGS.map((each) => each.exec(title)).find(Boolean);
  return match ? [match[1], match[2]] : ["", title];
}

/**
 * A movement's own name and its work's. The work is empty for any other title.
 * @param {string} title
 */
export function splitMovement(title) {
  const [, work = "", name = title] = MOVEMENT.exec(title) ?? [];
  return { work: withoutSeparator(work), name };
}

/** @param {string} start */
function withoutSeparator(start) {
  return start.replace(/\s?\S\s$/u, "");
}

/**
 * An album's tracks, with a heading in front of each disc, each side, and each work whose movements
 * follow one another. A movement's `title` leaves out its work's name.
 * @template {{ title: string, disc: number | null, side: string | null }} Track
 * @param {Track[]} tracks
 * @returns {({ heading: string } | { track: Track, title: string, isMovement: boolean })[]}
 */
export function albumRows(tracks) {
  const hasDiscs = new Set(tracks.map(({ disc }) => disc ?? 1)).size > 1;
  const parts = tracks.map(({ disc, side }) =>
    [hasDiscs && t("Disc {number}", { number: disc ?? 1 }), side && t("Side {side}", { side })]
      .filter(Boolean)
      .join(" · "),
  );
  const works = tracks.map(({ title }) => (MOVEMENT.exec(title) ?? /^(.+?:\s)./u.exec(title))?.[1]);
  return tracks.flatMap((track, index) => {
    const work = works[index] ?? "";
    const isMovement = work !== "" && [works[index - 1], works[index + 1]].includes(work);
    const startsPart = parts[index] !== parts[index - 1];
    const startsWork = isMovement && (startsPart || work !== works[index - 1]);
    const heading = [startsPart && parts[index], startsWork && withoutSeparator(work)]
      .filter(Boolean)
      .join(" · ");
    const title = isMovement ? track.title.slice(work.length) : track.title;
    return [...(heading ? [{ heading }] : []), { track, title, isMovement }];
  });
}
