// How the library's albums, artists, playlists and other collections appear in its lists.

import { formatTrackCount, joinFacts } from "../../core/format.js";
import { t } from "../../core/language.js";
import { coverElement } from "../cover.js";
import { create, iconButton } from "../dom.js";
import { openPlace } from "../navigation.js";
import { collection, playChoices } from "../play-choices.js";
import { addToPlaylistChoice } from "../playlist-saving.js";
import { rowElement, thumbnail } from "../row.js";
import { showChoices } from "../sheet.js";

/** @import { TuttiClient } from "../../client.js" */
/** @import { Album, Feed, Group, Playlist } from "../../wire/messages.js" */
/** @import { Place } from "../navigation.js" */

const TILE_PIXELS = 320;

/**
 * @typedef {object} Item
 * @property {Place & { id: string, title: string }} place
 * @property {string | null} cover
 * @property {Parameters<typeof joinFacts>[0]} details
 */

/**
 * @param {Album} album
 * @returns {Item}
 */
export function albumItem({ id, name, cover, artist, year }) {
  return {
    place: { kind: "album", id, title: name },
    cover,
    details: [artist ?? t("Various artists"), year],
  };
}

/**
 * @param {"artist" | "genre" | "folder" | "playlist"} kind
 * @param {Group | Playlist} group
 * @returns {Item}
 */
export function groupItem(kind, { id, name, cover, count }) {
  const size = count === null ? t("In a music folder") : formatTrackCount(count);
  return { place: { kind, id, title: name }, cover, details: [size] };
}

/**
 * @param {Feed} feed
 * @returns {Item}
 */
export function podcastItem({ id, title, cover, problem, refreshing, total }) {
  const detail =
    problem ??
    (refreshing ? t("Refreshing…") : t("{count} episode|{count} episodes", { count: total }));
  return { place: { kind: "podcast", id, title }, cover, details: [detail] };
}

/**
 * The tracks of an album, an artist, a genre, a folder or a playlist.
 * @param {TuttiClient} client
 * @param {Place} place
 */
export function musicAt(client, { kind, id = "", title = "" }) {
  return kind === "playlist"
    ? collection(client, title, `api/playlists/${id}`)
    : collection(client, title, "api/tracks", { [kind]: id });
}

/**
 * @param {TuttiClient} client
 * @param {Item} item
 */
export function itemRow(client, item) {
  const { place, cover, details } = item;
  const { title } = place;
  const { play, add } = choicesOf(client, place);
  const leading = thumbnail(client, { title, cover });
  return rowElement({ leading, title, details, onclick: () => openPlace(place) }, [
    play && iconButton("play", t("Play {title}", { title }), play.run),
    add && iconButton("more", t("More for {title}", { title }), () => showItemMenu(client, item)),
  ]);
}

/**
 * A cover with its name and its first detail under it. Its menu opens with a right click or a long press.
 * @param {TuttiClient} client
 * @param {Item} item
 */
export function itemTile(client, item) {
  const { place, cover, details } = item;
  const face = create("button", { type: "button", onclick: () => openPlace(place) }, [
    coverElement(client.api, { title: place.title, cover }, TILE_PIXELS, "lazy"),
    create("span", { className: "words" }, [
      create("span", { className: "name", dir: "auto", title: place.title }, [place.title]),
      create("span", {
        className: "hint",
        dir: "auto",
        textContent: joinFacts(details.slice(0, 1)),
      }),
    ]),
  ]);
  face.oncontextmenu = (event) => {
    if (!choicesOf(client, place).add) return;
    event.preventDefault();
    showItemMenu(client, item);
  };
  return create("li", { className: "tile" }, [face]);
}

/**
 * @param {TuttiClient} client
 * @param {Place} place
 * @returns {Partial<ReturnType<typeof playChoices>>}
 */
function choicesOf(client, place) {
  const isPlayable = ["album", "artist", "genre", "folder", "playlist"].includes(place.kind);
  return isPlayable ? playChoices(client, musicAt(client, place)) : {};
}

/**
 * @param {TuttiClient} client
 * @param {Item} item
 */
function showItemMenu(client, { place, details }) {
  const save = addToPlaylistChoice(client, musicAt(client, place));
  showChoices(place.title, [...Object.values(choicesOf(client, place)), save], joinFacts(details));
}
