import { countOf } from "../../core/format.js";
import { iconButton } from "../dom.js";
import { saveAs } from "../download.js";
import { goBack, openPlace } from "../navigation.js";
import { editQueue, trackChoices } from "../play-choices.js";
import { rowElement, thumbnail } from "../row.js";
import { noteLibraryChange } from "./changes.js";
import { describeEpisode, showEpisode } from "./episode.js";
import { addressForm, deleteChoice, filePicker } from "./forms.js";
import { addHeader } from "./header.js";
import { itemRow, podcastItem } from "./items.js";

/** @import { TuttiClient } from "../../client.js" */
/** @import { Episode, Feed } from "../../wire/messages.js" */
/** @import { ScreenBuilder } from "./panel.js" */

const POLL_MS = 1500;

/** @type {ScreenBuilder} */
export function podcastsScreen(screen) {
  const { client } = screen;
  const { api, reportError } = client;
  const title = "Podcasts";
  const showHeader = addHeader(screen, { title });
  const form = addressForm(
    {
      label: "Address of a feed or a web page",
      placeholder: "Feed or web page",
      waitText: "Fetching the feed…",
    },
    async (url) => {
      const feed = await api.call("POST", "api/feeds", { body: JSON.stringify({ url }) });
      if (screen.element.isConnected) openPlace(podcastItem(feed).place);
      return "";
    },
  );
  const picker = filePicker((body) =>
    api.call("POST", "api/opml", { body }).then(({ listed, added }) => {
      client.notify(`Added ${added} of ${countOf(listed, "podcast")}.`);
      noteLibraryChange();
    }, reportError),
  );
  const exportAll = () =>
    saveAs(client.keyApi.request("GET", "api/opml"), "podcasts.opml").catch(reportError);
  screen.add(form, picker);

  /** @param {{ feeds: Feed[], maySubscribe: boolean }} answer */
  function onAnswer({ feeds, maySubscribe }) {
    form.hidden = !maySubscribe;
    showHeader({
      title,
      menu: [
        maySubscribe && { label: "Import an OPML file", icon: "upload", run: () => picker.click() },
        client.rights.admin && { label: "Export as OPML", icon: "download", run: exportAll },
      ],
    });
    if (feeds.some(({ refreshing }) => refreshing)) screen.refreshIn(POLL_MS);
  }
  const render = (/** @type {Feed} */ feed) => itemRow(client, podcastItem(feed));
  screen.fill(
    screen.addList(render, { label: title }),
    { path: "api/feeds", field: "feeds", onAnswer },
    "There are no podcasts yet. The admin can add one by its address.",
  );
}

/** @type {ScreenBuilder} */
export function podcastScreen(screen, place) {
  const { client } = screen;
  const path = `api/feeds/${place.id}`;
  const showHeader = addHeader(screen, { title: place.title ?? "", cover: null });
  const subscribing = client.api
    .call("GET", "api/feeds", { query: { limit: 0 } })
    .catch(() => null);
  // Resume points and played marks change with what plays.
  screen.followsPlayback = true;
  const refreshFeed = () =>
    client.api
      .call("POST", `${path}/refresh`, { body: "{}" })
      .then(() => client.notify("It is up to date."), client.reportError)
      .finally(noteLibraryChange);

  /** @param {Feed} feed */
  async function onAnswer({ title, cover, total, problem, refreshing }) {
    const maySubscribe = (await subscribing)?.maySubscribe;
    showHeader({
      title,
      cover,
      facts: [countOf(total, "episode"), refreshing && "Refreshing…", problem],
      buttons: [client.rights.dj && { label: "Refresh", run: refreshFeed }],
      menu: [
        maySubscribe && { ...deleteChoice(client, path, title, goBack), label: "Unsubscribe" },
      ],
    });
    if (refreshing) screen.refreshIn(POLL_MS);
  }
  const query = { room: client.welcome?.room.id ?? "", order: "listening" };
  screen.fill(
    screen.addList(episodeRow.bind(null, client), { label: "Episodes" }),
    { path, field: "episodes", query, onAnswer },
    "This feed lists no episodes.",
  );
}

/**
 * @param {TuttiClient} client
 * @param {Episode} episode
 */
function episodeRow(client, episode) {
  const { id, title, hasAudio } = episode;
  const { add } = trackChoices(client, episode);
  const play = () =>
    editQueue(client, [{ type: "playEpisode", episode: id }], `Playing “${title}”.`);
  return rowElement(
    {
      leading: thumbnail(client, episode),
      title,
      details: [describeEpisode(episode)],
      onclick: () => showEpisode(client, episode, noteLibraryChange),
    },
    [
      hasAudio && client.rights.canPlayNow && iconButton("play", `Play ${title}`, play),
      hasAudio && add && iconButton("add", `${add.label}: ${title}`, add.run),
    ],
  );
}
