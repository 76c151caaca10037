import { t } from "../core/language.js";
import { noteLibraryChange } from "./library/changes.js";
import { inMessages } from "./play-choices.js";
import { askName, showChoices } from "./sheet.js";
import { showToast } from "./toast.js";
import { offerUndo } from "./undo.js";

/** @import { TuttiClient } from "../client.js" */
/** @import { Playlist } from "../wire/messages.js" */
/** @import { Music } from "./play-choices.js" */
/** @import { Choice } from "./sheet.js" */

/**
 * @typedef {object} SavedPlaylist
 * @property {string} id
 * @property {string} name
 * @property {number} count
 * @property {string} version
 * @property {number} notFoundCount
 * @property {{ line: number, entry: string, reason: string }[]} notFound
 * @property {number} [uploadsLeftOut]
 */

/**
 * Makes a call that names a playlist. If the name is in use, it asks what to do and calls again.
 * @param {TuttiClient} client
 * @param {(query: { ifExists: string }) => Promise<SavedPlaylist>} call
 * @param {(saved: SavedPlaylist) => unknown} onSaved
 * @param {string} [ifExists]
 */
export async function saveNamed(client, call, onSaved, ifExists = "refuse") {
  try {
    await onSaved(await call({ ifExists }));
    noteLibraryChange();
  } catch (error) {
    const { code, message } = /** @type {Error & { code?: string }} */ (error);
    if (code !== "name_in_use") return client.reportError(error);
    const retry = (/** @type {string} */ choice) => () => saveNamed(client, call, onSaved, choice);
    showChoices(message, [
      { label: t("Keep both"), run: retry("keepBoth") },
      { label: t("Replace it"), isDestructive: true, run: retry("replace") },
    ]);
  }
}

/**
 * Asks for a name, and makes a playlist.
 * @param {TuttiClient} client
 * @param {{ title: string, suggestion?: string }} question
 * @param {{ from: "queue" | "history" } | { tracks: string[] }} source
 * @param {(saved: SavedPlaylist) => unknown} [onSaved]
 */
export function createPlaylist(client, { title, suggestion = "" }, source, onSaved = reportSaved) {
  askName(title, suggestion, (name) => {
    const body = JSON.stringify({ ...source, name });
    const path = `${client.roomPath}/playlists`;
    saveNamed(client, (query) => client.api.call("POST", path, { query, body }), onSaved);
  });
}

/** @param {SavedPlaylist} saved */
export function reportSaved({ name, count, uploadsLeftOut }) {
  const saved =
    count > 0
      ? t("Saved “{name}” with {count} track.|Saved “{name}” with {count} tracks.", { name, count })
      : t("Saved “{name}”.", { name });
  showToast(uploadsLeftOut ? `${saved} ${t("What is not in the library is left out.")}` : saved);
}

/**
 * @param {TuttiClient} client
 * @param {string} id
 * @param {object} edit As docs/protocol.md describes it.
 * @param {{ ifExists: string }} [query]
 * @returns {Promise<SavedPlaylist>}
 */
export function editPlaylist({ api }, id, edit, query) {
  return api.call("PATCH", `api/playlists/${id}`, { query, body: JSON.stringify(edit) });
}

/**
 * Reports an edit of a playlist. Its undo is refused if someone has changed the playlist since.
 * @param {TuttiClient} client
 * @param {string} done
 * @param {{ id: string, version: string }} saved
 * @param {object[]} inverse The changes that take it back.
 */
export function offerPlaylistUndo(client, done, { id, version }, inverse) {
  async function undo() {
    let latest = version;
    for (const change of inverse)
      latest = (await editPlaylist(client, id, { ...change, version: latest })).version;
    noteLibraryChange();
    return true;
  }
  offerUndo(client, done, () =>
    undo().catch((error) => {
      client.reportError(error);
      return null;
    }),
  );
  noteLibraryChange();
}

/**
 * @param {TuttiClient} client
 * @param {Music} music
 * @returns {Choice | false}
 */
export function addToPlaylistChoice(client, music) {
  /** @param {{ id: string, name: string }} playlist */
  async function addTo({ id, name }) {
    /** @type {object[]} */
    const inverse = [];
    let version = "";
    for (const add of inMessages(await music.ids())) {
      const saved = await editPlaylist(client, id, { add });
      version = saved.version;
      inverse.unshift({ remove: add.map((_, index) => saved.count - 1 - index) });
    }
    offerPlaylistUndo(
      client,
      t("Added {music} to “{name}”.", { music: music.name, name }),
      { id, version },
      inverse,
    );
  }
  async function addToNew() {
    const [tracks = [], ...rest] = inMessages(await music.ids());
    createPlaylist(client, { title: t("New playlist") }, { tracks }, async (made) => {
      let saved = made;
      for (const add of rest) saved = await editPlaylist(client, made.id, { add });
      reportSaved(saved);
    });
  }
  async function choosePlaylist() {
    /** @type {Playlist[]} */
    const playlists = await client.api.listAll("api/playlists", "playlists");
    /** @type {Choice[]} */
    const choices = playlists
      .filter(({ mayEdit }) => mayEdit)
      .map((each) => ({
        label: each.name,
        icon: "queue",
        run: () => addTo(each).catch(client.reportError),
      }));
    showChoices(t("Add to a playlist"), [
      { label: t("New playlist"), icon: "add", run: () => addToNew().catch(client.reportError) },
      ...choices,
    ]);
  }
  const run = () => choosePlaylist().catch(client.reportError);
  return (
    client.rights.dj &&
    client.rights.canBrowse && { label: t("Add to a playlist"), icon: "playlist", run }
  );
}
