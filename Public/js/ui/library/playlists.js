import { countOf } from "../../core/format.js";
import { create, element, setText } from "../dom.js";
import { saveAs } from "../download.js";
import { loadPage, playlist } from "./views.js";

/** @import { TuttiClient } from "../../client.js" */
/** @import { View } from "./views.js" */

/**
 * @typedef {object} Outcome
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
export function playlistTools(client, panel) {
  const { api } = client;
  const file = element("playlist-file", HTMLInputElement);
  const name = element("playlist-name", HTMLInputElement);
  const making = element("make-playlist", HTMLFormElement);
  const using = element("use-playlist", HTMLElement);
  const misses = element("misses", HTMLDetailsElement);
  /** @type {View | null} */
  let shown = null;
  /** @type {Outcome | null} */
  let imported = null;
  const { report } = client;

  /** @param {Outcome} outcome */
  function made(outcome) {
    imported = outcome;
    name.value = "";
    const leftOut = outcome.uploadsLeftOut ? " Uploads and episodes are left out." : "";
    client.notify(`Saved “${outcome.name}” with ${countOf(outcome.count, "track")}.${leftOut}`);
    panel.open(playlist(outcome));
  }

  /** @param {Outcome} outcome */
  function showMisses({ id, notFoundCount, notFound }) {
    if (id !== shown?.playlist) return;
    misses.hidden = notFoundCount === 0;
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
      await api.call("POST", "api/playlists", { query, body }).then(made, report);
    }
    file.value = "";
  };
  making.onsubmit = (event) => {
    event.preventDefault();
    const body = JSON.stringify({ name: name.value });
    api.call("POST", `${client.roomPath}/playlists`, { body }).then(made, report);
  };
  element("export-playlist", HTMLButtonElement).onclick = () =>
    shown && saveAs(api.request("GET", `${shown.path}/m3u8`), `${shown.title}.m3u8`).catch(report);
  element("delete-playlist", HTMLButtonElement).onclick = () =>
    shown && panel.remove(shown.path, shown.title);

  return (view, isAmongPlaylists) => {
    shown = view;
    making.hidden = !client.rights.dj || !isAmongPlaylists || Boolean(view.playlist);
    using.hidden = !view.playlist;
    misses.hidden = true;
    if (imported && imported.id === view.playlist) showMisses(imported);
    else if (view.playlist) loadPage(api, view, { offset: 0, limit: 0 }).then(showMisses, () => {});
  };
}
