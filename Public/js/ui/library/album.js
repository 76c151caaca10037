import { formatLength, formatTrackCount } from "../../core/format.js";
import { t } from "../../core/language.js";
import { albumRows } from "../../core/titles.js";
import { create } from "../dom.js";
import { headingRow, lengthOf } from "../row.js";
import { artistChoice, favouriteChoice } from "../track-menu.js";
import { addHeader } from "./header.js";
import { musicAt } from "./items.js";
import { playOnwardsChoice, selectTracks, trackRow } from "./tracks.js";

/** @import { Album, ListedTrack } from "../../wire/messages.js" */
/** @import { VirtualList } from "../list/virtual-list.js" */
/** @typedef {ReturnType<typeof albumRows<ListedTrack>>[number]} AlbumRow */

/** @type {import("./panel.js").ScreenBuilder} */
export function albumScreen(screen, place) {
  const { client } = screen;
  const { id = "", title = "" } = place;
  const music = musicAt(client, place);
  const showHeader = addHeader(screen, { title, cover: null, music });
  /** @type {Album | undefined} */
  let album;
  /** @type {ListedTrack[]} */
  let tracks = [];

  /** @type {VirtualList<AlbumRow>} */
  const list = screen.addList(render, { label: t("Tracks") });
  const selection = selectTracks(client, list, (row) => ("track" in row ? row.track : undefined));

  /**
   * @param {AlbumRow} row
   * @param {number} index
   */
  function render(row, index) {
    if ("heading" in row) return headingRow(row.heading);
    const { track } = row;
    const artists = track.artists.join(", ");
    const number = `${track.side ?? ""}${track.number ?? ""}`;
    const onwards = async () =>
      tracks.slice(tracks.findIndex((each) => each.id === track.id)).map((each) => each.id);
    const item = trackRow(client, track, {
      face: {
        leading: create("span", { className: "hint number", textContent: number }),
        title: row.title,
        details: [artists !== album?.artist && artists],
        trailing: lengthOf(track),
      },
      playOnwards: track.id !== tracks.at(-1)?.id && playOnwardsChoice(client, track, onwards),
      menu: () => [client.rights.canEnqueue && selection.choice(index)],
    });
    item.classList.add("album-track");
    item.classList.toggle("movement", row.isMovement);
    return item;
  }

  async function load() {
    const [{ albums }, listed] = await Promise.all([
      client.api.call("GET", "api/albums", { query: { album: id } }),
      client.api.listAll("api/tracks", "tracks", { album: id }),
    ]);
    album = albums[0];
    tracks = listed;
    const rows = albumRows(tracks);
    if (!album) return { total: 0, rows };
    const { name, cover, artist, year, count, duration, favourite } = album;
    const discs = new Set(tracks.map(({ disc }) => disc ?? 1)).size;
    showHeader({
      title: name,
      cover,
      link: artist !== null && { text: artist, run: artistChoice(artist).run },
      facts: [
        year,
        tracks[0]?.genres[0],
        discs > 1 && t("{count} disc|{count} discs", { count: discs }),
        formatTrackCount(count),
        formatLength(duration),
      ],
      music,
      toggle: favouriteChoice(client, { album: id }, favourite),
      isToggled: favourite,
    });
    return { total: rows.length, rows };
  }

  list.showWhole(load, t("This album is no longer in the library."));
}
