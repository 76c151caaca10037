import { countOf, formatLength } from "../../core/format.js";
import { create } from "../dom.js";
import { saveAs } from "../download.js";
import { gripButton, mountDragging } from "../list/drag.js";
import { goBack, openPlace } from "../navigation.js";
import { createPlaylist, editPlaylist, reportSaved, saveNamed } from "../playlist-saving.js";
import { askName } from "../sheet.js";
import { showToast } from "../toast.js";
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
  const makeEmpty = () => createPlaylist(client, { title: "New playlist" }, { tracks: [] }, open);
  const { dj } = client.rights;
  addHeader(screen, {
    title: "Playlists",
    buttons: [
      dj && { label: "New playlist", icon: "add", run: makeEmpty },
      dj && { label: "Import a file", icon: "upload", run: () => picker.click() },
    ],
  });
  screen.add(picker);
  const render = (/** @type {Playlist} */ each) => itemRow(client, groupItem("playlist", each));
  screen.fill(
    screen.addList(render, { label: "Playlists" }),
    { path: "api/playlists", field: "playlists" },
    "There are no playlists yet.",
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
  /** The version that the rows show. An edit by place is refused for any other. */
  let version = "";
  let mayEdit = false;

  /** @type {VirtualList<Track>} */
  const list = screen.addList(render, { label: "Tracks", keyOf: (track) => track.id });
  const selection = selectTracks(
    client,
    list,
    (track) => track,
    (places) => [mayEdit && removeChoice(places)],
  );

  /**
   * @param {object} change
   * @param {string} [since]
   */
  async function edit(change, since = version) {
    const saved = await editPlaylist(client, id, { ...change, version: since }).catch(
      client.reportError,
    );
    screen.refresh();
    return saved;
  }

  /**
   * @param {number[]} places
   * @returns {Choice}
   */
  function removeChoice(places) {
    const tracks = places.map((each) => list.rows?.at(each));
    const name = places.length === 1 ? `“${tracks[0]?.title}”` : countOf(places.length, "track");
    const since = version;
    async function run() {
      const saved = await edit({ remove: places }, since);
      const add = tracks.map((track) => track?.id);
      if (saved) showToast(`Removed ${name}.`, () => edit({ add, at: places }, saved.version));
    }
    return { label: "Remove from the playlist", icon: "clear", isDestructive: true, run };
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  function move(from, to) {
    const places = selection.including(from).map(({ index }) => index);
    edit({ move: places, before: to > from ? to + 1 : to });
  }

  /**
   * @param {Track} track
   * @param {number} index
   */
  function render(track, index) {
    const onwards = async () => (await musicAt(client, place).ids()).slice(index);
    return trackRow(client, track, {
      playOnwards: playOnwardsChoice(client, track, onwards),
      button: mayEdit ? gripButton(track.title) : undefined,
      menu: () => [
        mayEdit && index > 0 && { label: "Move up", icon: "up", run: () => move(index, index - 1) },
        mayEdit &&
          index < list.count - 1 && {
            label: "Move down",
            icon: "down",
            run: () => move(index, index + 1),
          },
        client.rights.canEnqueue && selection.choice(index),
        mayEdit && removeChoice([index]),
      ],
    });
  }

  /** @param {SavedPlaylist & Playlist & { duration: number }} playlist */
  function onAnswer(playlist) {
    const { name, cover, count, duration } = playlist;
    if (playlist.version !== version) selection.clear();
    version = playlist.version;
    mayEdit = playlist.mayEdit;
    const rename = () =>
      askName("Rename the playlist", name, (newName) =>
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
      facts: [countOf(count, "track"), count > 0 && formatLength(duration)],
      music: count > 0 && musicAt(client, { ...place, title: name }),
      menu: [
        mayEdit && { label: "Rename", icon: "edit", run: rename },
        { label: "Export M3U8", icon: "download", run: exportFile },
        mayEdit && deleteChoice(client, path, name, goBack),
      ],
    });
    showMisses(misses, lastImport?.id === id ? lastImport : playlist);
  }

  mountDragging(list, move);
  screen.fill(
    list,
    { path, field: "tracks", onAnswer },
    "This playlist is empty. Choose “Add to a playlist” in the menu of any track or album.",
  );
}

/**
 * @param {HTMLElement} holder
 * @param {SavedPlaylist} playlist
 */
function showMisses(holder, { notFoundCount, notFound }) {
  holder.hidden = notFoundCount === 0;
  const items = notFound.map(({ line, entry, reason }) =>
    create("li", {}, [`Line ${line}, `, create("bdi", { textContent: entry }), `: ${reason}.`]),
  );
  holder.replaceChildren(
    create("summary", {}, [`Not found: ${notFoundCount}`]),
    create("ul", { className: "hint" }, items),
  );
}
