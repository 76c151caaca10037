// The screens that list what the library's tags and folders hold.

import { formatTrackCount } from "../../core/format.js";
import { t } from "../../core/language.js";
import { create } from "../dom.js";
import { pagesOf } from "../list/virtual-list.js";
import { openPlace } from "../navigation.js";
import { collection } from "../play-choices.js";
import { rowElement } from "../row.js";
import { showChoices } from "../sheet.js";
import { deleteChoice } from "./forms.js";
import { addHeader, sectionHeading } from "./header.js";
import { albumItem, groupItem, itemRow, itemTile, musicAt } from "./items.js";
import { PAGE_ROWS } from "./screen.js";
import { addTrackList, selectTracks, trackRow } from "./tracks.js";

/** @import { Album, Group, Track } from "../../wire/messages.js" */
/** @import { VirtualList } from "../list/virtual-list.js" */
/** @import { Place } from "../navigation.js" */
/** @import { ScreenBuilder } from "./panel.js" */
/** @import { Screen } from "./screen.js" */

const COVERS_TRIED = 20;
const ALBUM_ORDERS = [
  ["", t("Title")],
  ["artist", t("Artist")],
  ["year", t("Year")],
  ["added", t("Recently added")],
  ["played", t("Recently played")],
  ["plays", t("Most played")],
];

/**
 * A grid of albums, with a choice of orders. The order that is chosen for all albums is remembered.
 * @param {Screen} screen
 * @param {Place} place
 * @param {HTMLElement} [holder]
 */
export function addAlbumGrid(screen, { q = "", sort, favourite }, holder = screen.scroller) {
  const { client } = screen;
  const isWhole = sort === undefined && !favourite && !q;
  const options = ALBUM_ORDERS.map(([value, name]) => create("option", { value }, [name]));
  const order = create("select", { ariaLabel: t("Sort the albums") }, options);
  order.value = (isWhole ? client.store.get("albumOrder") : sort) ?? "";
  const heading = sectionHeading(t("Albums"), order);
  holder.append(heading);
  /** @param {Album} album */
  function render(album) {
    const item = albumItem(album);
    const isByYear = order.value === "year" && album.year !== null;
    return itemTile(
      client,
      isByYear ? { ...item, details: [`${album.year} · ${item.details[0]}`] } : item,
    );
  }
  const grid = screen.addList(render, { label: t("Albums"), isGrid: true, holder });
  function fill() {
    const query = { q, sort: order.value, favourite: favourite ? 1 : 0 };
    const onAnswer = (/** @type {{ total: number }} */ { total }) =>
      heading.firstElementChild?.replaceChildren(
        t("{count} album|{count} albums", { count: total }),
      );
    screen.fill(grid, { path: "api/albums", field: "albums", query, onAnswer });
  }
  order.onchange = () => {
    if (isWhole) client.store.set("albumOrder", order.value);
    grid.drawn.clear();
    grid.element.replaceChildren();
    fill();
  };
  fill();
}

/** @type {ScreenBuilder} */
export function albumsScreen(screen, place) {
  addHeader(screen, { title: place.title ?? "" });
  addAlbumGrid(screen, place);
}

/**
 * @param {"artist" | "genre"} kind
 * @returns {ScreenBuilder}
 */
export function groupsScreen(kind) {
  return (screen, { title = "", q = "" }) => {
    addHeader(screen, { title });
    const render = (/** @type {Group} */ group) => itemRow(screen.client, groupItem(kind, group));
    screen.fill(screen.addList(render, { label: title }), {
      path: `api/${kind}s`,
      field: `${kind}s`,
      query: { q },
    });
  };
}

/**
 * An artist or a genre: its albums, the newest first, and then all its tracks.
 * @type {ScreenBuilder}
 */
export function groupScreen(screen, place) {
  const { client } = screen;
  const { kind, id = "", title = "" } = place;
  const music = musicAt(client, place);
  const picture = kind === "artist" ? { cover: null } : {};
  const showHeader = addHeader(screen, { title, music, ...picture });
  const query = { [kind]: id };
  const albums = create("div", { hidden: true }, [sectionHeading(t("Albums"))]);
  screen.add(albums, sectionHeading(t("Tracks")));
  const render = (/** @type {Album} */ album) => {
    const item = albumItem(album);
    return itemTile(client, album.artist === title ? { ...item, details: [album.year] } : item);
  };
  const grid = screen.addList(render, { label: t("Albums"), isGrid: true, holder: albums });
  screen.fill(grid, { path: "api/albums", field: "albums", query: { ...query, sort: "year" } });
  grid.element.addEventListener("draw", () => tracks.draw());
  const tracks = addTrackList(screen);
  screen.fill(tracks, { path: "api/tracks", field: "tracks", query });
  screen.onLoad(async () => {
    const [ofAlbums, ofTracks] = await Promise.all(
      ["albums", "tracks"].map((list) =>
        client.api.call("GET", `api/${list}`, {
          query: { ...query, sort: "year", limit: COVERS_TRIED },
        }),
      ),
    );
    albums.hidden = ofAlbums.total === 0;
    // The artist's own album shows them better than a compilation does.
    const own = ofAlbums.albums.find(
      (/** @type {Album} */ album) => album.artist === title && album.cover,
    );
    const cover = (own ?? ofTracks.tracks[0])?.cover ?? null;
    const facts = [
      ofAlbums.total > 0 && t("{count} album|{count} albums", { count: ofAlbums.total }),
      formatTrackCount(ofTracks.total),
    ];
    showHeader({ title, music, facts, ...(kind === "artist" ? { cover } : {}) });
  });
}

/** @type {ScreenBuilder} */
export function tracksScreen(screen, { title = "", q = "", favourite }) {
  const query = { q, favourite: favourite ? 1 : 0 };
  const music = collection(screen.client, title, "api/tracks", query);
  const showHeader = addHeader(screen, { title, music });
  const onAnswer = (/** @type {{ total: number }} */ { total }) =>
    showHeader({ title, music, facts: [formatTrackCount(total)] });
  screen.fill(addTrackList(screen), { path: "api/tracks", field: "tracks", query, onAnswer });
}

/**
 * A folder's folders, and then every track below it.
 * @type {ScreenBuilder}
 */
export function folderScreen(screen, place) {
  const { client } = screen;
  const { id = "", title = "" } = place;
  const music = musicAt(client, place);
  const openSkipped = () => openPlace({ kind: "skipped" });
  const buttons = [
    id === "" && client.rights.dj && { label: t("Skipped files"), run: openSkipped },
  ];
  addHeader(screen, { title, music, buttons, facts: [id !== title && id] });
  /** @type {VirtualList<Group | Track>} */
  const list = screen.addList(
    (row, index) =>
      "title" in row
        ? trackRow(client, row, {
            menu: () => [client.rights.canEnqueue && selection.choice(index)],
          })
        : itemRow(client, groupItem("folder", row)),
    { label: title },
  );
  const selection = selectTracks(client, list, (row) => ("title" in row ? row : undefined));
  const sections = ["folders", "tracks"].map((field) =>
    pagesOf(client.api, { path: `api/${field}`, field, query: { folder: id } }),
  );
  list.show(sections, PAGE_ROWS, t("Nothing is here yet."));
}

/** @type {ScreenBuilder} */
export function uploadsScreen(screen) {
  const { client } = screen;
  const path = `${client.roomPath}/uploads`;
  addHeader(screen, { title: t("Uploads") });
  const menu = (/** @type {Track} */ { id, title }) => [
    client.rights.dj && deleteChoice(client, `${path}/${id}`, title),
  ];
  screen.fill(
    addTrackList(screen, { menu }),
    { path, field: "tracks" },
    t("Nothing has been uploaded. Drop audio files on this page, or choose some."),
  );
}

/** @type {ScreenBuilder} */
export function skippedScreen(screen) {
  addHeader(screen, { title: t("Skipped files") });
  const render = (/** @type {{ path: string, reason: string }} */ { path, reason }) => {
    const detail = t("Skipped: {reason}.", { reason });
    // The reason may be too long for the row.
    return rowElement({
      title: path,
      details: [detail],
      onclick: () => showChoices(path, [], detail),
    });
  };
  const list = screen.addList(render, { label: t("Skipped files") });
  screen.fill(list, { path: "api/library/skipped", field: "skipped" }, t("No file was skipped."));
}
