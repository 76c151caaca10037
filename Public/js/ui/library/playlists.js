import { countOf } from "../../core/format.js";
import { create, element, setText } from "../dom.js";
import { saveAs } from "../download.js";
import { loadPage, playlistView } from "./views.js";

/** @import { TuttiClient } from "../../client.js" */
/** @import { View } from "./views.js" */

/**
 * @typedef {object} SavedPlaylist
 * @property {string} id
 * @property {string} name
 * @property {number} count
 * @property {number} notFoundCount
 * @property {{ line: number, entry: string, reason: string }[]} notFound
 * @property {number} [uploadsLeftOut]
 */

/**
 * Importing, saving, exporting and deleting playlists.
 * @param {TuttiClient} client
 * @param {{ open: (view: View) => void, remove: (path: string, name: string) => void }} panel
 * @returns {(view: View, isAmongPlaylists: boolean) => void} Shows the tools that suit a view.
 */
export function mountPlaylistTools(client, panel) {
  const { api } = client;
  const file = element("playlist-file", HTMLInputElement);
  const name = element("playlist-name", HTMLInputElement);
  const createForm = element("make-playlist", HTMLFormElement);
  const actions = element("use-playlist", HTMLElement);
  const notFoundPanel = element("misses", HTMLDetailsElement);
  /** @type {View | null} */
  let shown = null;
  /** @type {SavedPlaylist | null} */
  let lastSaved = null;
  const { reportError } = client;

  /** @param {SavedPlaylist} saved */
  function onSaved(saved) {
    lastSaved = saved;
    name.value = "";
    const leftOut = saved.uploadsLeftOut ? " Uploads and episodes are left out." : "";
    client.notify(`Saved “${saved.name}” with ${countOf(saved.count, "track")}.${leftOut}`);
    panel.open(playlistView(saved));
  }

  /** @param {SavedPlaylist} saved */
  function showNotFound({ id, notFoundCount, notFound }) {
    if (id !== shown?.playlist) return;
    notFoundPanel.hidden = notFoundCount === 0;
    setText(element("miss-count", HTMLElement), `Not found: ${notFoundCount}`);
    const items = notFound.map(({ line, entry, reason }) =>
      create("li", {}, [`Line ${line}, `, create("bdi", { textContent: entry }), `: ${reason}.`]),
    );
    element("miss-list", HTMLElement).replaceChildren(...items);
  }

  element("import-playlist", HTMLButtonElement).onclick = () => file.click();
  file.onchange = async () => {
    for (const body of file.files ?? []) {
      const query = { name: name.value || body.name.replace(/\.[^.]+$/, "") };
      await api.call("POST", "api/playlists", { query, body }).then(onSaved, reportError);
    }
    file.value = "";
  };
  createForm.onsubmit = (event) => {
    event.preventDefault();
    const body = JSON.stringify({ name: name.value });
    api.call("POST", `${client.roomPath}/playlists`, { body }).then(onSaved, reportError);
  };
  element("export-playlist", HTMLButtonElement).onclick = () => {
    if (!shown) return;
    saveAs(api.request("GET", `${shown.path}/m3u8`), `${shown.title}.m3u8`).catch(reportError);
  };
  element("delete-playlist", HTMLButtonElement).onclick = () => {
    if (shown) panel.remove(shown.path, shown.title);
  };

  return (view, isAmongPlaylists) => {
    shown = view;
    createForm.hidden = !client.rights.dj || !isAmongPlaylists || Boolean(view.playlist);
    actions.hidden = !view.playlist;
    notFoundPanel.hidden = true;
    if (lastSaved && lastSaved.id === view.playlist) showNotFound(lastSaved);
    else if (view.playlist)
      loadPage(api, view, { offset: 0, limit: 0 }).then(showNotFound, () => {});
  };
}
