import { countOf } from "../../core/format.js";
import { element, iconButton, setText } from "../dom.js";
import { enqueueChoices, previewChoice, rowElement, thumbnail } from "../row.js";
import { showChoices } from "../sheet.js";
import { VirtualList } from "../virtual-list.js";
import { ifChanged, watch } from "../watch.js";
import { showEpisode } from "./episode.js";
import { mountPlaylistTools } from "./playlists.js";
import { mountPodcastTools } from "./podcasts.js";
import { mountScanStatus } from "./scan-status.js";
import { mountStationTools } from "./stations.js";
import { createRootViews, loadPage, tracksView } from "./views.js";

/** @import { TuttiClient } from "../../client.js" */
/** @import { Row, View } from "./views.js" */

const PAGE_ROWS = 100;
/** The server's largest page. That many track ids fit well within its largest message. */
const BULK_ROWS = 500;
const TYPING_MS = 150;

/**
 * The library panel, where members search and browse for tracks to queue or to request.
 * @param {TuttiClient} client
 * @returns {() => void} Shows the list afresh, for when it may have changed.
 */
export function mountLibrary(client) {
  const search = element("search", HTMLInputElement);
  const picker = element("browse", HTMLSelectElement);
  const back = element("back", HTMLButtonElement);
  const addAll = element("add-all", HTMLButtonElement);
  const list = new VirtualList(element("list", HTMLElement), render, () => client.rights);
  const rootViews = createRootViews(client.roomPath);
  let breadcrumbs = [rootViews.tracks];
  let typingTimer = 0;

  const current = () => breadcrumbs[breadcrumbs.length - 1];
  const { reportError } = client;
  const refresh = () => list.refresh();
  const showPodcastTools = mountPodcastTools(client, {
    open: (view) => show([rootViews.podcasts, view]),
    refresh,
    remove,
  });
  const showStationTools = mountStationTools(client, refresh);
  const showTools = mountPlaylistTools(client, {
    open: (view) => {
      picker.value = "playlists";
      show([rootViews.playlists, view]);
    },
    remove,
  });

  /** @param {Row} row */
  function render({ title, detail, cover, track, episode, opens, deletePath, isExplanation }) {
    if (episode) {
      const playsNow = episode.hasAudio && client.rights.canArrange;
      return rowElement(
        {
          leading: thumbnail(client, episode),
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
    const leading = cover === undefined ? undefined : thumbnail(client, track ?? { title, cover });
    if (!track)
      return rowElement({
        leading,
        title,
        details: [detail],
        onclick: opens
          ? () => show([...breadcrumbs, opens])
          : isExplanation && (() => showChoices(title, [], detail)),
      });
    const [add, ...others] = enqueueChoices(client, track);
    const choices = [
      add,
      ...others,
      previewChoice(client, track),
      deletePath && client.rights.dj
        ? { label: "Delete", isDestructive: true, run: () => remove(deletePath, title) }
        : null,
    ];
    return rowElement(
      {
        leading,
        title,
        details: [detail],
        onclick: add && (() => showChoices(title, choices, detail)),
      },
      [add && iconButton("add", `${add.label}: ${title}`, add.run)],
    );
  }

  /**
   * @param {string} path
   * @param {string} name
   */
  function remove(path, name) {
    const run = () =>
      client.api
        .call("DELETE", path)
        .then(() => show(breadcrumbs.filter((view) => view.path !== path)), reportError);
    showChoices(`Delete “${name}” for good?`, [{ label: "Delete", isDestructive: true, run }]);
  }

  /** @param {View[]} views */
  function show(views) {
    breadcrumbs = views;
    const view = current();
    setText(element("list-heading", HTMLElement), view.title || picker.selectedOptions[0].text);
    back.hidden = breadcrumbs.length === 1;
    addAll.hidden = !client.rights.canEnqueue || !(view.followedBy ?? view).hasTracks;
    showTools(view, breadcrumbs[0] === rootViews.playlists);
    showPodcastTools(view);
    showStationTools(view);
    const sections = [view, ...(view.followedBy ? [view.followedBy] : [])].map(
      (part) => async (/** @type {number} */ offset, /** @type {number} */ limit) => {
        const answer = await loadPage(client.api, part, { offset, limit });
        if (view === current()) {
          showPodcastTools(view, answer);
          showStationTools(view, answer);
        }
        return { total: answer.total, rows: part.rows(answer) };
      },
    );
    list.show(
      sections,
      PAGE_ROWS,
      view.query?.q
        ? "Nothing matches that. Try fewer words."
        : (view.emptyText ?? "Nothing is here yet."),
    );
  }

  async function enqueueAll() {
    const view = current().followedBy ?? current();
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
    const view = rootViews[picker.value];
    const q = search.value.trim();
    const searchesNames = ["artists", "albums", "genres"].includes(picker.value);
    if (q && !searchesNames) picker.value = "tracks";
    if (!q) show([view]);
    else if (searchesNames) show([{ ...view, query: { q } }]);
    else show([tracksView("", { q })]);
  }

  /** Offers only the lists that this member may see. */
  function applyRights() {
    const { canBrowse, canUpload, dj } = client.rights;
    if (!canBrowse && !canUpload) return;
    for (const option of picker.options) {
      const isAllowed =
        option.value === "uploads" ? canUpload : canBrowse && (dj || option.value !== "skipped");
      option.hidden = !isAllowed;
      // Safari shows an option that is only hidden.
      option.disabled = !isAllowed;
    }
    if (picker.options[picker.selectedIndex].disabled) {
      picker.value = canBrowse ? "tracks" : "uploads";
      search.value = "";
    }
    start();
  }

  function refreshEpisodes() {
    if (current().feed) refresh();
  }

  search.oninput = () => {
    clearTimeout(typingTimer);
    typingTimer = setTimeout(start, TYPING_MS);
  };
  picker.onchange = () => {
    search.value = "";
    start();
  };
  back.onclick = () => show(breadcrumbs.slice(0, -1));
  addAll.onclick = () => {
    addAll.disabled = true;
    enqueueAll()
      .catch(reportError)
      .finally(() => {
        addAll.disabled = false;
      });
  };
  const libraryRights = () => {
    const { canBrowse, canUpload, dj, canEnqueue, canRequest } = client.rights;
    return [canBrowse, canUpload, dj, canEnqueue, canRequest];
  };
  watch(client, ["rights"], ifChanged(libraryRights, applyRights));
  // Resume points and played marks change with what plays.
  const whatPlays = () => [client.state?.entry, client.state?.playing];
  watch(client, ["playback"], ifChanged(whatPlays, refreshEpisodes));
  mountScanStatus(client, refresh);
  return refresh;
}
