import { joinFacts } from "../core/format.js";
import { t } from "../core/language.js";
import { hasEstimatedDuration } from "../core/timeline.js";
import { noteLibraryChange } from "./library/changes.js";
import { currentRoute, openPlace } from "./navigation.js";
import { musicOf } from "./play-choices.js";
import { addToPlaylistChoice } from "./playlist-saving.js";
import { lengthOf, titleOf } from "./row.js";
import { showChoices } from "./sheet.js";
import { showToast } from "./toast.js";

/** @import { TuttiClient } from "../client.js" */
/** @import { Track } from "../wire/messages.js" */
/** @import { Choice, Choices } from "./sheet.js" */

const PREVIEW_SECONDS = 20;
const MAX_ARTIST_LINKS = 3;

/**
 * Opens a track's menu: `first`, then what any track offers, then `last`.
 * @param {TuttiClient} client
 * @param {Track | null} track
 * @param {Choices} first
 * @param {Choices} [last]
 */
export function showTrackMenu(client, track, first, last = []) {
  const common = track ? [...libraryChoices(client, track), previewChoice(client, track)] : [];
  const facts = joinFacts([track?.artists.join(", "), track?.album, lengthOf(track)]);
  showChoices(titleOf(track), [...first, ...common, ...last], facts);
}

/** @param {Track | null} track */
export function isInLibrary(track) {
  return track !== null && !track.upload && !track.podcast && !track.live;
}

/**
 * @param {TuttiClient} client
 * @param {{ track: string } | { album: string }} subject
 * @param {boolean} isFavourite
 * @returns {Choice | false}
 */
export function favouriteChoice(client, subject, isFavourite) {
  const body = JSON.stringify({ ...subject, favourite: !isFavourite });
  const run = () =>
    client.api.call("POST", "api/favourites", { body }).then(() => {
      showToast(isFavourite ? t("Removed from favourites.") : t("Added to favourites."));
      noteLibraryChange();
    }, client.reportError);
  const label = isFavourite ? t("Remove from favourites") : t("Add to favourites");
  return client.rights.dj && { label, icon: "heart", run };
}

/**
 * @param {string} name
 * @returns {Choice}
 */
export function artistChoice(name) {
  const run = () => openPlace({ kind: "artist", id: name, title: name });
  return { label: t("Go to {name}", { name }), icon: "person", run };
}

/**
 * @param {TuttiClient} client
 * @param {Track} track
 * @returns {Choices}
 */
function libraryChoices(client, track) {
  const { id, title, album, albumId, artists, podcast, favourite } = track;
  if (!client.rights.canBrowse) return [];
  if (podcast) {
    const run = () => openPlace({ kind: "podcast", id: podcast, title: artists[0] });
    return [{ label: t("Go to the podcast"), icon: "microphone", run }];
  }
  if (!isInLibrary(track)) return [];
  const { view, place } = currentRoute();
  const isOpen = view === "library" && place.id === albumId;
  const openAlbum = () => openPlace({ kind: "album", id: albumId ?? "", title: album ?? "" });
  return [
    albumId !== null && !isOpen && { label: t("Go to the album"), icon: "disc", run: openAlbum },
    ...artists.slice(0, MAX_ARTIST_LINKS).map(artistChoice),
    addToPlaylistChoice(client, musicOf(t("“{title}”", { title }), [track])),
    favouriteChoice(client, { track: id }, favourite === true),
  ];
}

/**
 * @param {TuttiClient} client
 * @param {Track} track
 * @returns {Choice | null}
 */
function previewChoice(client, track) {
  if (track.live || hasEstimatedDuration(track)) return null;
  if (!client.rights.canEnqueue || !client.previews) return null;
  const run = () => {
    client.allowSound();
    // A third of the way in is past most introductions.
    client.previews
      ?.play(track.id, (track.duration ?? 0) / 3, PREVIEW_SECONDS)
      .catch(client.reportError);
  };
  return { label: t("Preview on this device"), icon: "headphones", run };
}
