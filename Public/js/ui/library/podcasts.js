import { countOf } from "../../core/format.js";
import { coverElement } from "../cover.js";
import { element, setText } from "../dom.js";
import { saveAs } from "../download.js";
import { showChoices } from "../sheet.js";
import { podcastView } from "./views.js";

/** @import { TuttiClient } from "../../client.js" */
/** @import { Feed, View } from "./views.js" */

const COVER_PIXELS = 192;
const POLL_MS = 1500;

/**
 * The form for subscribing, and the header above a podcast's episodes.
 * @param {TuttiClient} client
 * @param {{ open: (view: View) => void, refresh: () => void, remove: (path: string, name: string) => void }} panel
 * @returns {(view: View, answer?: any) => void} Shows the tools that suit a view. Call it again
 *   with each page that loads.
 */
export function mountPodcastTools(client, panel) {
  const { api } = client;
  const form = element("subscribe", HTMLFormElement);
  const address = element("feed-address", HTMLInputElement);
  const file = element("opml-file", HTMLInputElement);
  const head = element("channel-head", HTMLElement);
  const art = element("channel-art", HTMLElement);
  const status = element("subscribe-status", HTMLElement);
  const submit = element("add-feed", HTMLButtonElement);
  const { reportError } = client;
  /** @type {View | null} */
  let shown = null;
  let maySubscribe = false;
  let pollTimer = 0;

  /**
   * @param {string} text
   * @param {boolean} [isBad]
   */
  function say(text, isBad) {
    setText(status, text);
    status.dataset.tone = isBad ? "bad" : "idle";
  }

  form.onsubmit = async (event) => {
    event.preventDefault();
    submit.disabled = true;
    say("Fetching the feed…");
    try {
      const feed = await api.call("POST", "api/feeds", {
        body: JSON.stringify({ url: address.value }),
      });
      address.value = "";
      say("");
      panel.open(podcastView(feed, client.roomPath));
    } catch (error) {
      say(/** @type {Error} */ (error).message, true);
    }
    submit.disabled = false;
  };
  element("opml", HTMLButtonElement).onclick = () =>
    showChoices("Lists of podcasts", [
      { label: "Import an OPML file", run: () => file.click() },
      client.rights.admin && {
        label: "Export as OPML",
        run: () =>
          saveAs(client.keyApi.request("GET", "api/opml"), "podcasts.opml").catch(reportError),
      },
    ]);
  file.onchange = async () => {
    for (const body of file.files ?? []) {
      await api.call("POST", "api/opml", { body }).then(
        ({ listed, added }) => say(`Added ${added} of ${countOf(listed, "podcast")}.`),
        (error) => say(error.message, true),
      );
    }
    file.value = "";
    panel.refresh();
  };
  element("refresh-feed", HTMLButtonElement).onclick = () => {
    if (!shown) return;
    api
      .call("POST", `${shown.path}/refresh`, { body: "{}" })
      .then(() => client.notify("It is up to date."), reportError)
      .finally(panel.refresh);
  };
  element("unsubscribe", HTMLButtonElement).onclick = () => {
    if (shown) panel.remove(shown.path, shown.title);
  };

  /** @param {Feed} feed */
  function showHead({ title, cover, total, problem, refreshing }) {
    if (art.dataset.signature !== `${title} ${cover}`)
      art.replaceChildren(coverElement(api, { title, cover }, COVER_PIXELS));
    art.dataset.signature = `${title} ${cover}`;
    setText(
      element("channel-facts", HTMLElement),
      countOf(total, "episode") + (refreshing ? " · Refreshing…" : ""),
    );
    setText(element("channel-problem", HTMLElement), problem ?? "");
    element("unsubscribe", HTMLElement).hidden = !maySubscribe;
  }

  return (view, answer) => {
    shown = view;
    maySubscribe = answer?.maySubscribe ?? maySubscribe;
    form.hidden = view.path !== "api/feeds" || !maySubscribe;
    head.hidden = !view.feed;
    if (view.feed) showHead(answer ?? view.feed);
    clearTimeout(pollTimer);
    if (answer?.refreshing || answer?.feeds?.some((/** @type {Feed} */ feed) => feed.refreshing))
      pollTimer = setTimeout(panel.refresh, POLL_MS);
  };
}
