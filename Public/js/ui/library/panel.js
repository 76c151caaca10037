import { countOf } from "../../core/format.js";
import { element, setText } from "../dom.js";
import { playlistTools } from "./playlists.js";
import { rowElement } from "./row.js";
import { scanStatus } from "./scan-status.js";
import { loadPage, startingViews, tracks } from "./views.js";

/** @import { TuttiClient } from "../../client.js" */
/** @import { View } from "./views.js" */

const PAGE_ROWS = 50;
/** The server's largest page. As many ids fit well within its largest message. */
const BULK_ROWS = 500;
const TYPING_MS = 150;

/**
 * A DJ's way to search, browse and queue.
 * @param {TuttiClient} client
 * @returns {() => void} Shows the list afresh, for when it may have changed.
 */
export function libraryPanel(client) {
  const panel = element("library", HTMLDetailsElement);
  const search = element("search", HTMLInputElement);
  const picker = element("browse", HTMLSelectElement);
  const heading = element("list-heading", HTMLElement);
  const list = element("list", HTMLElement);
  const message = element("list-message", HTMLElement);
  const [back, more, addAll] = ["back", "more", "add-all"].map((id) =>
    element(id, HTMLButtonElement),
  );
  const starts = startingViews(client.roomPath);
  let trail = [starts.tracks];
  /** Where the next page starts. An answer for another is out of date. */
  let cursor = { view: starts.tracks, offset: 0 };
  let typingTimer = 0;

  const current = () => trail[trail.length - 1];
  const report = (/** @type {Error} */ error) => client.notify(error.message);
  const actions = {
    open: (/** @type {View} */ view) => show([...trail, view]),
    enqueue: (/** @type {string[]} */ ids, /** @type {boolean} */ next) =>
      client.send({ type: "enqueue", tracks: ids, next }).then(({ outcome }) => {
        if (outcome === "applied") client.notify(next ? "It plays next." : "Added to the queue.");
      }),
    remove: (/** @type {string} */ path, /** @type {string} */ name) => {
      if (!confirm(`Delete “${name}” for good?`)) return;
      const remaining = trail.filter((view) => view.path !== path);
      client.api.call("DELETE", path).then(() => show(remaining), report);
    },
  };
  const showTools = playlistTools(client, {
    open: (view) => {
      picker.value = "playlists";
      show([starts.playlists, view]);
    },
    remove: actions.remove,
  });

  /** @param {View[]} views */
  function show(views) {
    trail = views;
    if (!panel.open) return;
    cursor = { view: current(), offset: 0 };
    setText(heading, current().title || picker.selectedOptions[0].text);
    back.hidden = trail.length === 1;
    addAll.hidden = more.hidden = true;
    showTools(current(), trail[0] === starts.playlists);
    loadMore(true);
  }

  /** @param {boolean} replaces */
  async function loadMore(replaces) {
    const asked = cursor;
    const { view, offset } = asked;
    const answer = await loadPage(client.api, view, { offset, limit: PAGE_ROWS }).catch(
      (error) => error,
    );
    if (asked !== cursor) return;
    if (replaces) list.replaceChildren();
    if (answer instanceof Error) return setText(message, answer.message);
    list.append(...view.rows(answer).map((row) => rowElement(row, client.api, actions)));
    if (view.holdsTracks && answer.total > 0) addAll.hidden = false;
    cursor = { view, offset: offset + PAGE_ROWS };
    more.hidden = cursor.offset >= answer.total;
    if (more.hidden && view.continues) {
      cursor = { view: view.continues, offset: 0 };
      return loadMore(false);
    }
    const nothing = view.query?.q ? "Nothing matches that." : "Nothing is here yet.";
    setText(message, list.children.length > 0 ? "" : nothing);
  }

  async function enqueueAll() {
    const view = current().continues ?? current();
    let [added, total] = [0, 1];
    for (let offset = 0; offset < total; offset += BULK_ROWS) {
      const answer = await loadPage(client.api, view, { offset, limit: BULK_ROWS });
      const ids = view.rows(answer).flatMap((row) => row.track?.id ?? []);
      const { outcome, error } = await client.send({ type: "enqueue", tracks: ids });
      if (outcome !== "applied")
        throw new Error(
          `Added ${countOf(added, "track")}. ${error?.message ?? "The server cannot be reached."}`,
        );
      [added, total] = [added + ids.length, answer.total];
    }
    client.notify(`Added ${countOf(added, "track")} to the queue.`);
  }

  function start() {
    const [view, q] = [starts[picker.value], search.value.trim()];
    const searchesNames = ["artists", "albums", "genres"].includes(picker.value);
    if (q && !searchesNames) picker.value = "tracks";
    show([!q ? view : searchesNames ? { ...view, query: { q } } : tracks("", { q })]);
  }

  search.oninput = () => {
    clearTimeout(typingTimer);
    typingTimer = setTimeout(start, TYPING_MS);
  };
  picker.onchange = () => {
    search.value = "";
    start();
  };
  panel.ontoggle = () => show(trail);
  back.onclick = () => show(trail.slice(0, -1));
  more.onclick = () => loadMore(false);
  addAll.onclick = () => {
    addAll.disabled = true;
    enqueueAll()
      .catch(report)
      .finally(() => {
        addAll.disabled = false;
      });
  };
  client.addEventListener("change", () => {
    panel.hidden = !client.canControl;
  });
  // Someone who has read on down the list would lose their place.
  const refresh = () => list.children.length <= PAGE_ROWS && !current().playlist && show(trail);
  scanStatus(client, refresh);
  return refresh;
}
