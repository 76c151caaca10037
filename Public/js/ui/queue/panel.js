import { countOf, formatDay } from "../../core/format.js";
import { isQuizRunning } from "../../core/quiz.js";
import { element, setText } from "../dom.js";
import { pagesOf, VirtualList, withFirstPage } from "../list/virtual-list.js";
import { editQueue } from "../play-choices.js";
import { createPlaylist } from "../playlist-saving.js";
import { tabs } from "../tabs.js";
import { undoLatest } from "../undo.js";
import { ifChanged, watch } from "../watch.js";
import { mountDjLine } from "./line.js";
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
      context: ({ id }) => [client.rights, party.votes?.requests.includes(id)],
      keyOf: ({ id }) => id,
    },
  );
  const history = new VirtualList(element("history", HTMLElement), playedRow.bind(null, client), {
    context: () => client.rights,
    keyOf: ({ id }) => id,
  });

  upcoming.show(
    [
      withFirstPage(
        () => ({ total: party.queue?.total ?? 0, rows: party.queue?.entries ?? [] }),
        pageLoader("queue", "entries"),
      ),
    ],
    PAGE_ROWS,
    "",
  );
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
  history.show([pageLoader("history", "entries")], PAGE_ROWS, "Nothing has been played yet.");
  const selectTab = tabs(element("queue-tabs", HTMLElement), (name) => {
    for (const page of element("queue", HTMLElement).querySelectorAll("[data-page]"))
      page.toggleAttribute("hidden", page.getAttribute("data-page") !== name);
  });
  selectTab("upcoming");

  function showUpcoming() {
    upcoming.refresh(emptyQueueText(client));
    for (const id of ["clear-queue", "shuffle-queue"])
      element(id, HTMLButtonElement).disabled = !party.queue?.total;
    setText(element("queue-count", HTMLElement), countOf(party.queue?.total ?? 0, "track"));
  }

  function showRequests() {
    requests.refresh(
      client.state?.options.requests
        ? "No requests yet. Find a track in the library."
        : "The host has not turned requests on.",
    );
    const total = party.requests?.total;
    setText(element("request-count", HTMLElement), total ? String(total) : "");
  }

  const upcomingInputs = () => [party.queue, emptyQueueText(client)];
  watch(client, ["queue", "quiz", "room", "rights"], ifChanged(upcomingInputs, showUpcoming));
  const requestInputs = () => [party.requests, party.votes, client.state?.options.requests];
  watch(client, ["requests", "votes", "room"], ifChanged(requestInputs, showRequests));
  const historyInputs = () => [client.state?.entry, client.state?.playing, client.state?.seeking];
  watch(
    client,
    ["playback"],
    ifChanged(historyInputs, () => history.refresh()),
  );
  watch(client, ["rights"], () => {
    for (const list of [upcoming, requests, history]) list.draw();
  });

  element("clear-queue", HTMLButtonElement).onclick = () =>
    editQueue(client, [{ type: "clear" }], "Cleared the queue.");
  for (const id of ["shuffle", "shuffle-queue"])
    element(id, HTMLButtonElement).onclick = () =>
      editQueue(client, [{ type: "shuffle" }], "Shuffled what is next.");
  element("undo", HTMLButtonElement).onclick = () => undoLatest(client);
  for (const from of /** @type {const} */ (["queue", "history"])) {
    element(`save-${from}`, HTMLButtonElement).onclick = () => {
      const suggestion = `${client.state?.name}, ${formatDay(new Date().toISOString())}`;
      createPlaylist(client, { title: `Save the ${from} as a playlist`, suggestion }, { from });
    };
  }
  mountDjLine(client);
}

/** @param {TuttiClient} client */
function emptyQueueText({ state, rights }) {
  if (isQuizRunning(state?.quiz)) return "The queue comes back after the quiz.";
  if (state?.options.autoplay) return "Nothing is queued. Autoplay keeps the music going.";
  if (rights.canBrowse && rights.canEnqueue)
    return "Nothing is up next. Add something from the library.";
  return rights.canUpload
    ? "Nothing is up next. Upload some music in the library."
    : "Nothing is up next. A DJ can add music.";
}
