import { formatLength, formatTrackCount } from "../../core/format.js";
import { t } from "../../core/language.js";
import { MAX_PAGE } from "../../net/api.js";
import { create } from "../dom.js";
import { saveAs } from "../download.js";
import { gripButton, mountDragging } from "../list/drag.js";
import { goBack, openPlace } from "../navigation.js";
import {
  createPlaylist,
  editPlaylist,
  offerPlaylistUndo,
  reportSaved,
  saveNamed,
} from "../playlist-saving.js";
import { askName } from "../sheet.js";
import { deleteChoice, filePicker } from "./forms.js";
import { addHeader } from "./header.js";
import { groupItem, itemRow, musicAt } from "./items.js";
import { playOnwardsChoice, selectTracks, trackRow } from "./tracks.js";

/** @import { Playlist, Track } from "../../wire/messages.js" */
/** @import { VirtualList } from "../list/virtual-list.js" */
/** @import { SavedPlaylist } from "../playlist-saving.js" */
/** @import { Choice } from "../sheet.js" */
/** @import { ScreenBuilder } from "./panel.js" */

/**
 * Only the answer to an import says which of its entries were not found.
 * @type {SavedPlaylist | null}
 */
let lastImport = null;

/** @type {ScreenBuilder} */
export function playlistsScreen(screen) {
  const { client } = screen;
  /** @param {SavedPlaylist} saved */
  function open(saved) {
    lastImport = saved;
    reportSaved(saved);
    openPlace({ kind: "playlist", id: saved.id, title: saved.name });
  }
  const picker = filePicker((body) => {
    const name = body.name.replace(/\.[^.]+$/, "");
    const send = (/** @type {object} */ query) =>
      client.api.call("POST", "api/playlists", { query: { ...query, name }, body });
    return saveNamed(client, send, open);
  });
  const makeEmpty = () =>
    createPlaylist(client, { title: t("New playlist") }, { tracks: [] }, open);
  const { dj } = client.rights;
  addHeader(screen, {
    title: t("Playlists"),
    buttons: [
      dj && { label: t("New playlist"), icon: "add", run: makeEmpty },
      dj && { label: t("Import a file"), icon: "upload", run: () => picker.click() },
    ],
  });
  screen.add(picker);
  const render = (/** @type {Playlist} */ each) => itemRow(client, groupItem("playlist", each));
  screen.fill(
    screen.addList(render, { label: t("Playlists") }),
    { path: "api/playlists", field: "playlists" },
    t("There are no playlists yet."),
  );
}

/** @type {ScreenBuilder} */
export function playlistScreen(screen, place) {
  const { client } = screen;
  const { id = "", title = "" } = place;
  const path = `api/playlists/${id}`;
  const showHeader = addHeader(screen, { title, cover: null });
  const misses = create("details", { className: "misses", hidden: true });
  screen.add(misses);
  /**
   * What the rows show. An edit by place names this version, and is refused for any other.
   * @type {{ version: string, mayEdit: boolean, tracks: Track[] }}
   */
  let shown = { version: "", mayEdit: false, tracks: [] };
  /** The rows do not show the last edit yet. */
  let isEditing = false;

  /** @type {VirtualList<Track>} */
  const list = screen.addList(render, { label: t("Tracks"), keyOf: (track) => track.id });
  const selection = selectTracks(
    client,
    list,
    (track) => track,
    (places) => [shown.mayEdit && removeChoice(places)],
  );

  /**
   * @param {(name: string) => string} describe Says what was done to the tracks.
   * @param {number[]} places
   * @param {object} change
   * @param {object[]} inverse
   */
  async function edit(describe, places, change, inverse) {
    if (isEditing) return;
    isEditing = true;
    const { version, tracks } = shown;
    const name =
      places.length === 1
        ? t("“{title}”", { title: tracks[places[0]].title })
        : formatTrackCount(places.length);
    const saved = await editPlaylist(client, id, { ...change, version }).catch(client.reportError);
    if (saved) offerPlaylistUndo(client, describe(name), saved, inverse);
    else screen.refresh();
  }

  /**
   * @param {number[]} places
   * @returns {Choice}
   */
  function removeChoice(places) {
    const { version, tracks } = shown;
    const inverse = { add: places.map((each) => tracks[each].id), at: places };
    // The places mean nothing once the list has changed under an open menu.
    const run = () =>
      version === shown.version &&
      edit((name) => t("Removed {name}.", { name }), places, { remove: places }, [inverse]);
    return { label: t("Remove from the playlist"), icon: "clear", isDestructive: true, run };
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  function move(from, to) {
    const places = selection.including(from).map(({ index }) => index);
    const before = to > from ? to + 1 : to;
    edit(
      (name) => t("Moved {name}.", { name }),
      places,
      { move: places, before },
      movesBack(places, before),
    );
  }

  /**
   * @param {Track} track
   * @param {number} index
   */
  function render(track, index) {
    const onwards = async () => shown.tracks.slice(index).map((each) => each.id);
    return trackRow(client, track, {
      playOnwards: playOnwardsChoice(client, track, onwards),
      button: shown.mayEdit ? gripButton(track.title) : undefined,
      menu: () => [
        shown.mayEdit &&
          index > 0 && { label: t("Move up"), icon: "up", run: () => move(index, index - 1) },
        shown.mayEdit &&
          index < list.count - 1 && {
            label: t("Move down"),
            icon: "down",
            run: () => move(index, index + 1),
          },
        client.rights.canEnqueue && selection.choice(index),
        shown.mayEdit && removeChoice([index]),
      ],
    });
  }

  /** The whole playlist is loaded, so that all its rows are of one version. */
  async function load() {
    /** @type {SavedPlaylist & Playlist & { duration: number, tracks: Track[] }} */
    const playlist = await client.api.call("GET", path, { query: { limit: MAX_PAGE } });
    const { name, cover, count, duration, version, mayEdit } = playlist;
    const tracks = count > MAX_PAGE ? await client.api.listAll(path, "tracks") : playlist.tracks;
    if (version !== shown.version) selection.clear();
    shown = { version, mayEdit, tracks };
    isEditing = false;
    const rename = () =>
      askName(t("Rename the playlist"), name, (newName) =>
        saveNamed(
          client,
          (query) => editPlaylist(client, id, { name: newName }, query),
          () => {},
        ),
      );
    const exportFile = () =>
      saveAs(client.api.request("GET", `${path}/m3u8`), `${name}.m3u8`).catch(client.reportError);
    showHeader({
      title: name,
      cover,
      facts: [formatTrackCount(count), count > 0 && formatLength(duration)],
      music: count > 0 && musicAt(client, { ...place, title: name }),
      menu: [
        mayEdit && { label: t("Rename"), icon: "edit", run: rename },
        { label: t("Export M3U8"), icon: "download", run: exportFile },
        mayEdit && deleteChoice(client, path, name, goBack),
      ],
    });
    showMisses(misses, lastImport?.id === id ? lastImport : playlist);
    return { total: tracks.length, rows: tracks };
  }

  mountDragging(list, move);
  list.showWhole(
    load,
    t("This playlist is empty. Choose “Add to a playlist” in the menu of any track or album."),
  );
}

/**
 * The moves that spread tracks out to their old places again, the outermost first.
 * @param {number[]} places In rising order.
 * @param {number} before
 */
function movesBack(places, before) {
  const start = before - places.filter((place) => place < before).length;
  const pairs = places.map((place, index) => ({ from: start + index, to: place }));
  return [
    ...pairs
      .filter(({ from, to }) => to < from)
      .map(({ from, to }) => ({ move: [from], before: to })),
    ...pairs
      .filter(({ from, to }) => to > from)
      .reverse()
      .map(({ from, to }) => ({ move: [from], before: to + 1 })),
  ];
}

/**
 * @param {HTMLElement} holder
 * @param {SavedPlaylist} playlist
 */
function showMisses(holder, { notFoundCount, notFound }) {
  holder.hidden = notFoundCount === 0;
  const items = notFound.map(({ line, entry, reason }) =>
    create("li", {}, [
      t("Line {line}", { line }),
      ", ",
      create("bdi", { textContent: entry }),
      `: ${reason}.`,
    ]),
  );
  holder.replaceChildren(
    create("summary", {}, [t("Not found: {count}", { count: notFoundCount })]),
    create("ul", { className: "hint" }, items),
  );
}
