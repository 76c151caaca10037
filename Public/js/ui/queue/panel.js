import { countOf } from "../../core/format.js";
import { isQuizRunning } from "../../core/quiz.js";
import { element, setText } from "../dom.js";
import { showChoices } from "../sheet.js";
import { tabs } from "../tabs.js";
import { VirtualList, withFirstPage } from "../virtual-list.js";
import { ifChanged, watch } from "../watch.js";
import { mountDjLine } from "./line.js";
import { entryRow, playedRow, requestRow } from "./rows.js";

/** @import { TuttiClient } from "../../client.js" */

/** The number of rows in the socket's messages. */
const PAGE_ROWS = 20;

/**
 * What is next, what is requested, and what has been played.
 * @param {TuttiClient} client
 */
export function mountQueue(client) {
  const { party } = client;
  const pageLoader =
    (/** @type {string} */ route, /** @type {string} */ field) =>
    async (/** @type {number} */ offset, /** @type {number} */ limit) => {
      const answer = await client.api.call("GET", `${client.roomPath}/${route}`, {
        query: { offset, limit },
      });
      return { total: answer.total, rows: answer[field] };
    };
  const rights = () => client.rights;
  /** @type {VirtualList<import("../../wire/messages.js").Entry>} */
  const upcoming = new VirtualList(
    element("upcoming", HTMLElement),
    (entry, index) => entryRow(client, entry, index, upcoming),
    rights,
  );
  const requests = new VirtualList(
    element("requests", HTMLElement),
    requestRow.bind(null, client),
    ({ id }) => [rights(), party.votes?.requests.includes(id)],
  );
  const history = new VirtualList(
    element("history", HTMLElement),
    playedRow.bind(null, client),
    rights,
  );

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
    showChoices(
      "Clear the queue?",
      [{ label: "Clear", isDestructive: true, run: () => client.send({ type: "clear" }) }],
      "What is playing plays on.",
    );
  element("shuffle-queue", HTMLButtonElement).onclick = () => client.send({ type: "shuffle" });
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
