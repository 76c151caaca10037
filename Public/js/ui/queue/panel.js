import { formatDay, formatTrackCount } from "../../core/format.js";
import { t } from "../../core/language.js";
import { isQuizRunning } from "../../core/quiz.js";
import { knownRows, upNextRanges } from "../../core/up-next.js";
import { element, setText } from "../dom.js";
import { pagesOf, VirtualList, withFirstPage } from "../list/virtual-list.js";
import { editQueue } from "../play-choices.js";
import { createPlaylist } from "../playlist-saving.js";
import { tabs } from "../tabs.js";
import { undoLatest } from "../undo.js";
import { ifChanged, watch } from "../watch.js";
import { mountDjLine } from "./line.js";
import { mountRequestAlerts } from "./request-alerts.js";
import { playedRow, requestRow } from "./rows.js";
import { createUpcomingList } from "./upcoming.js";

/** @import { TuttiClient } from "../../client.js" */

/** The number of rows in the socket's messages. */
const PAGE_ROWS = 20;

/**
 * What is next, what is requested, and what has been played.
 * @param {TuttiClient} client
 */
export function mountQueue(client) {
  const { party } = client;
  const pageLoader = (/** @type {string} */ route, /** @type {string} */ field) =>
    pagesOf(client.api, { path: `${client.roomPath}/${route}`, field });
  const upcoming = createUpcomingList(client);
  const requests = new VirtualList(
    element("requests", HTMLElement),
    requestRow.bind(null, client),
    {
      context: ({ id }) => [
        client.rights,
        party.votes?.requests.includes(id),
        client.state?.options.autoplay,
      ],
      keyOf: ({ id }) => id,
    },
  );
  const history = new VirtualList(element("history", HTMLElement), playedRow.bind(null, client), {
    context: () => client.rights,
    keyOf: ({ id }) => id,
  });

  /** @type {import("../../core/paged-rows.js").Section<any>} */
  async function loadUpNext(offset, limit) {
    const { total, parts } = upNextRanges(party, offset, limit);
    const loaded = parts.map(async (part) => {
      const [from, to] = part.range;
      const known = knownRows(party, part);
      const route = part.list === "entries" ? "queue" : "requests";
      return known.length === to - from
        ? known
        : (await pageLoader(route, part.list)(from, to - from)).rows;
    });
    return { total, rows: (await Promise.all(loaded)).flat() };
  }
  upcoming.show([loadUpNext], PAGE_ROWS, "");
  requests.show(
    [
      withFirstPage(
        () => ({ total: party.requests?.total ?? 0, rows: party.requests?.requests ?? [] }),
        pageLoader("requests", "requests"),
      ),
    ],
    PAGE_ROWS,
    "",
  );
  history.show([pageLoader("history", "entries")], PAGE_ROWS, t("Nothing has been played yet."));
  const selectTab = tabs(element("queue-tabs", HTMLElement), (name) => {
    for (const page of element("queue", HTMLElement).querySelectorAll("[data-page]"))
      page.toggleAttribute("hidden", page.getAttribute("data-page") !== name);
  });
  selectTab("upcoming");

  function showUpcoming() {
    upcoming.refresh(emptyQueueText(client));
    for (const id of ["clear-queue", "shuffle-queue"])
      element(id, HTMLButtonElement).disabled = !party.queue?.total;
    const count = (party.queue?.total ?? 0) + (party.requests?.total ?? 0);
    setText(element("queue-count", HTMLElement), formatTrackCount(count));
  }

  function showRequests() {
    requests.refresh(
      client.state?.options.requests
        ? t("No requests yet. Find a track in the library.")
        : t("The host has not turned requests on."),
    );
    const total = party.requests?.total;
    setText(element("request-count", HTMLElement), total ? String(total) : "");
  }

  const upcomingInputs = () => [party.queue, party.requests, party.votes, emptyQueueText(client)];
  watch(
    client,
    ["queue", "requests", "votes", "quiz", "room", "rights"],
    ifChanged(upcomingInputs, showUpcoming),
  );
  const requestInputs = () => [party.requests, party.votes, client.state?.options.requests];
  watch(client, ["requests", "votes", "room"], ifChanged(requestInputs, showRequests));
  const historyInputs = () => [client.state?.entry, client.state?.playing, client.state?.seeking];
  watch(
    client,
    ["playback"],
    ifChanged(historyInputs, () => history.refresh()),
  );
  watch(client, ["rights"], () => {
    // A guest has the requests in the one list of what is next.
    if (!client.rights.dj && !element("requests", HTMLElement).closest("[hidden]"))
      selectTab("upcoming");
    for (const list of [upcoming, requests, history]) list.draw();
  });

  element("clear-queue", HTMLButtonElement).onclick = () =>
    editQueue(client, [{ type: "clear" }], t("Cleared the queue."));
  for (const id of ["shuffle", "shuffle-queue"])
    element(id, HTMLButtonElement).onclick = () =>
      editQueue(client, [{ type: "shuffle" }], t("Shuffled what is next."));
  element("undo", HTMLButtonElement).onclick = () => undoLatest(client);
  for (const from of /** @type {const} */ (["queue", "history"])) {
    element(`save-${from}`, HTMLButtonElement).onclick = () => {
      const suggestion = `${client.state?.name}, ${formatDay(new Date().toISOString())}`;
      const title =
        from === "queue" ? t("Save the queue as a playlist") : t("Save the history as a playlist");
      createPlaylist(client, { title, suggestion }, { from });
    };
  }
  mountDjLine(client);
  mountRequestAlerts(client);
}

/** @param {TuttiClient} client */
function emptyQueueText({ state, rights }) {
  if (isQuizRunning(state?.quiz)) return t("The queue comes back after the quiz.");
  if (state?.options.autoplay) return t("Nothing is queued. Autoplay keeps the music going.");
  if (rights.canBrowse && rights.canEnqueue)
    return t("Nothing is up next. Add something from the library.");
  return rights.canUpload
    ? t("Nothing is up next. Upload some music in the library.")
    : t("Nothing is up next. A DJ can add music.");
}
