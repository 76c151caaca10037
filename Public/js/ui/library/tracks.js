import { formatTrackCount } from "../../core/format.js";
import { t } from "../../core/language.js";
import { iconButton } from "../dom.js";
import { Selection } from "../list/selection.js";
import { musicOf, ownRequestFor, playChoices, trackChoices } from "../play-choices.js";
import { addToPlaylistChoice } from "../playlist-saving.js";
import { lengthOf, rowElement, thumbnail } from "../row.js";
import { isInLibrary, showTrackMenu } from "../track-menu.js";

/** @import { TuttiClient } from "../../client.js" */
/** @import { Track } from "../../wire/messages.js" */
/** @import { VirtualList } from "../list/virtual-list.js" */
/** @import { RowFace } from "../row.js" */
/** @import { Choice, Choices } from "../sheet.js" */

/**
 * A track in one of the library's lists. A DJ's tap plays it. Anyone else's opens its menu, so that a
 * guest does not cut a song short by mistake.
 * @param {TuttiClient} client
 * @param {Track} track
 * @param {object} [options]
 * @param {Partial<RowFace>} [options.face] What to show in place of the usual.
 * @param {Choice | false} [options.playOnwards] Plays the list from this track on.
 * @param {() => Choices} [options.menu] More for the end of its menu.
 * @param {HTMLElement} [options.button] Takes the place of the button that adds it.
 */
export function trackRow(client, track, { face, playOnwards, menu = () => [], button } = {}) {
  const { play, next, add } = trackChoices(client, track);
  const openMenu = () => showTrackMenu(client, track, [play, playOnwards, next, add], menu());
  const tapped = client.rights.dj && (playOnwards || play);
  const { title } = track;
  const row = rowElement(
    {
      leading: face?.leading ?? thumbnail(client, track),
      title,
      details: [track.artists.join(", "), track.album, lengthOf(track)],
      onclick: tapped ? tapped.run : openMenu,
      ...face,
      status: isRequested(client, track.id) && t("Requested"),
    },
    [
      !button && add && iconButton(add.icon ?? "add", `${add.label}: ${title}`, add.run),
      tapped && iconButton("more", t("More for {title}", { title }), openMenu),
      button,
    ],
  );
  if (track.id === client.state?.track?.id) row.ariaCurrent = "true";
  return row;
}

/**
 * The socket brings the leading requests, and all of this member's own.
 * @param {TuttiClient} client
 * @param {string} id
 */
export function isRequested(client, id) {
  const leading = client.party.requests?.requests ?? [];
  return ownRequestFor(client, id) !== undefined || leading.some(({ track }) => track?.id === id);
}

/**
 * "Play from here", for a track that others follow in an album or a playlist.
 * @param {TuttiClient} client
 * @param {Track} track
 * @param {() => Promise<string[]>} ids Of that track and those after it.
 * @returns {Choice | false}
 */
export function playOnwardsChoice(client, track, ids) {
  const { play } = playChoices(client, { name: `from “${track.title}”`, ids });
  return play && { ...play, label: t("Play from here"), icon: "queue" };
}

/**
 * Lets several tracks of a list be chosen.
 * @template Row
 * @param {TuttiClient} client
 * @param {VirtualList<Row>} list
 * @param {(row: Row) => Track | undefined} trackOf
 * @param {(indexes: number[]) => Choices} [moreChoices]
 * @returns {Selection<Row>}
 */
export function selectTracks(client, list, trackOf, moreChoices = () => []) {
  const keyOf = (/** @type {Row} */ row, /** @type {number} */ index) =>
    trackOf(row) && client.rights.canEnqueue ? index : null;
  return new Selection(list, keyOf, (chosen) => {
    const tracks = chosen.flatMap(({ row }) => trackOf(row) ?? []);
    const music = musicOf(formatTrackCount(tracks.length), tracks);
    return [
      ...Object.values(playChoices(client, music)),
      tracks.every(isInLibrary) && addToPlaylistChoice(client, music),
      ...moreChoices(chosen.map(({ index }) => index)),
    ];
  });
}

/**
 * Adds a plain list of tracks to a screen.
 * @param {import("./screen.js").Screen} screen
 * @param {{ holder?: HTMLElement, menu?: (track: Track) => Choices }} [options]
 */
export function addTrackList(screen, { holder, menu = () => [] } = {}) {
  const { client } = screen;
  /** @type {VirtualList<Track>} */
  const list = screen.addList(
    (track, index) =>
      trackRow(client, track, {
        menu: () => [client.rights.canEnqueue && selection.choice(index), ...menu(track)],
      }),
    { label: t("Tracks"), holder },
  );
  const selection = selectTracks(client, list, (track) => track);
  return list;
}
