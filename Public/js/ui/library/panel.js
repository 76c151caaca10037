import { countOf } from "../../core/format.js";
import { element, iconButton, setText, watch } from "../dom.js";
import { LongList } from "../long-list.js";
import { addingChoices, previewChoice, rowElement, thumbnail } from "../row.js";
import { offer } from "../sheet.js";
import { showEpisode } from "./episode.js";
import { playlistTools } from "./playlists.js";
import { podcastTools } from "./podcasts.js";
import { scanStatus } from "./scan-status.js";
import { loadPage, startingViews, tracks } from "./views.js";

/** @import { TuttiClient } from "../../client.js" */
/** @import { Row, View } from "./views.js" */

const PAGE_ROWS = 100;
/** The server's largest page. As many ids fit well within its largest message. */
const BULK_ROWS = 500;
const TYPING_MS = 150;

/**
 * Searching and browsing, to queue or to request.
 * @param {TuttiClient} client
 * @returns {() => void} Shows the list afresh, for when it may have changed.
 */
export function libraryPanel(client) {
  const search = element("search", HTMLInputElement);
  const picker = element("browse", HTMLSelectElement);
  const back = element("back", HTMLButtonElement);
  const addAll = element("add-all", HTMLButtonElement);
  const list = new LongList(element("list", HTMLElement), render, () => client.rights);
  const starts = startingViews(client.roomPath);
  let trail = [starts.tracks];
  let typingTimer = 0;

  const current = () => trail[trail.length - 1];
  const { report } = client;
  const refresh = () => list.refresh();
  const showPodcastTools = podcastTools(client, {
    open: (view) => show([starts.podcasts, view]),
    refresh,
    remove,
  });
  const showTools = playlistTools(client, {
    open: (view) => {
      picker.value = "playlists";
      show([starts.playlists, view]);
    },
    remove,
  });

  /** @param {Row} row */
  function render({ title, detail, cover, track, episode, opens, deletePath }) {
    if (episode) {
      const playsNow = episode.hasAudio && client.rights.arranges;
      return rowElement(
        {
          lead: thumbnail(client, episode),
          title,
          details: [detail],
          onclick: () => showEpisode(client, episode, refresh),
        },
        [
          playsNow &&
            iconButton("play", `Play ${title}`, () =>
              client.send({ type: "playEpisode", episode: episode.id }),
            ),
        ],
      );
    }
    const lead = cover === undefined ? undefined : thumbnail(client, track ?? { title, cover });
    if (!track)
      return rowElement({
        lead,
        title,
        details: [detail],
        onclick: opens && (() => show([...trail, opens])),
      });
    const [add, ...others] = addingChoices(client, track);
    const choices = [
      add,
      ...others,
      previewChoice(client, track),
      deletePath && client.rights.dj
        ? { label: "Delete", isRisky: true, act: () => remove(deletePath, title) }
        : null,
    ];
    return rowElement(
      { lead, title, details: [detail], onclick: add && (() => offer(title, choices, detail)) },
      [add && iconButton("add", `${add.label}: ${title}`, add.act)],
    );
  }

  /**
   * @param {string} path
   * @param {string} name
   */
  function remove(path, name) {
    const act = () =>
      client.api
        .call("DELETE", path)
        .then(() => show(trail.filter((view) => view.path !== path)), report);
    offer(`Delete “${name}” for good?`, [{ label: "Delete", isRisky: true, act }]);
  }

  /** @param {View[]} views */
  function show(views) {
    trail = views;
    const view = current();
    setText(element("list-heading", HTMLElement), view.title || picker.selectedOptions[0].text);
    back.hidden = trail.length === 1;
    addAll.hidden = !client.rights.adds || !(view.continues ?? view).holdsTracks;
    showTools(view, trail[0] === starts.playlists);
    showPodcastTools(view);
    const sections = [view, ...(view.continues ? [view.continues] : [])].map(
      (part) => async (/** @type {number} */ offset, /** @type {number} */ limit) => {
        const answer = await loadPage(client.api, part, { offset, limit });
        if (view === current()) showPodcastTools(view, answer);
        return { total: answer.total, rows: part.rows(answer) };
      },
    );
    list.show(
      sections,
      PAGE_ROWS,
      view.query?.q
        ? "Nothing matches that. Try fewer words."
        : (view.whenEmpty ?? "Nothing is here yet."),
    );
  }

  async function enqueueAll() {
    const view = current().continues ?? current();
    let added = 0;
    let total = 1;
    for (let offset = 0; offset < total; offset += BULK_ROWS) {
      const answer = await loadPage(client.api, view, { offset, limit: BULK_ROWS });
      const ids = view.rows(answer).flatMap((row) => row.track?.id ?? []);
      const { outcome, error } = await client.send({ type: "enqueue", tracks: ids });
      if (outcome !== "applied")
        throw new Error(
          `Added ${countOf(added, "track")}. ${error?.message ?? "The server cannot be reached."}`,
        );
      added = added + ids.length;
      total = answer.total;
    }
    client.notify(`Added ${countOf(added, "track")} to the queue.`);
  }

  function start() {
    const view = starts[picker.value];
    const q = search.value.trim();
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
  back.onclick = () => show(trail.slice(0, -1));
  addAll.onclick = () => {
    addAll.disabled = true;
    enqueueAll()
      .catch(report)
      .finally(() => {
        addAll.disabled = false;
      });
  };
  watch(
    client,
    () => {
      const { library, uploads, dj, adds, requests } = client.rights;
      return [library, uploads, dj, adds, requests];
    },
    () => {
      const { library, uploads, dj } = client.rights;
      if (!library && !uploads) return;
      // Safari shows an option that is only hidden.
      for (const option of picker.options)
        option.hidden = option.disabled = !(option.value === "uploads"
          ? uploads
          : library && (dj || option.value !== "skipped"));
      if (picker.options[picker.selectedIndex].disabled) {
        picker.value = library ? "tracks" : "uploads";
        search.value = "";
      }
      start();
    },
  );

  // Resume points and played marks change with what plays.
  watch(
    client,
    () => [client.state?.entry, client.state?.playing],
    () => current().feed && refresh(),
  );
  scanStatus(client, refresh);
  return refresh;
}
