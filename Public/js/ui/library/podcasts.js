import { t } from "../../core/language.js";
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
  const title = t("Podcasts");
  const showHeader = addHeader(screen, { title });
  const form = addressForm(
    {
      label: t("Address of a feed or a web page"),
      placeholder: t("Feed or web page"),
      waitText: t("Fetching the feed…"),
    },
    async (url) => {
      const feed = await api.call("POST", "api/feeds", { body: JSON.stringify({ url }) });
      if (screen.element.isConnected) openPlace(podcastItem(feed).place);
      return "";
    },
  );
  const picker = filePicker((body) =>
    api.call("POST", "api/opml", { body }).then(({ listed, added }) => {
      client.notify(
        t("Added {added} of {count} podcast.|Added {added} of {count} podcasts.", {
          added,
          count: listed,
        }),
      );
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
        maySubscribe && {
          label: t("Import an OPML file"),
          icon: "upload",
          run: () => picker.click(),
        },
        client.rights.admin && { label: t("Export as OPML"), icon: "download", run: exportAll },
      ],
    });
    if (feeds.some(({ refreshing }) => refreshing)) screen.refreshIn(POLL_MS);
  }
  const render = (/** @type {Feed} */ feed) => itemRow(client, podcastItem(feed));
  screen.fill(
    screen.addList(render, { label: title }),
    { path: "api/feeds", field: "feeds", onAnswer },
    t("There are no podcasts yet. The admin can add one by its address."),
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
      .then(() => client.notify(t("It is up to date.")), client.reportError)
      .finally(noteLibraryChange);

  /** @param {Feed} feed */
  async function onAnswer({ title, cover, total, problem, refreshing }) {
    const maySubscribe = (await subscribing)?.maySubscribe;
    showHeader({
      title,
      cover,
      facts: [
        t("{count} episode|{count} episodes", { count: total }),
        refreshing && t("Refreshing…"),
        problem,
      ],
      buttons: [client.rights.dj && { label: t("Refresh"), run: refreshFeed }],
      menu: [
        maySubscribe && { ...deleteChoice(client, path, title, goBack), label: t("Unsubscribe") },
      ],
    });
    if (refreshing) screen.refreshIn(POLL_MS);
  }
  const query = { room: client.welcome?.room.id ?? "", order: "listening" };
  screen.fill(
    screen.addList(episodeRow.bind(null, client), { label: t("Episodes") }),
    { path, field: "episodes", query, onAnswer },
    t("This feed lists no episodes."),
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
    editQueue(client, [{ type: "playEpisode", episode: id }], t("Playing “{title}”.", { title }));
  return rowElement(
    {
      leading: thumbnail(client, episode),
      title,
      details: [describeEpisode(episode)],
      onclick: () => showEpisode(client, episode, noteLibraryChange),
    },
    [
      hasAudio &&
        client.rights.canPlayNow &&
        iconButton("play", t("Play {title}", { title }), play),
      hasAudio && add && iconButton(add.icon ?? "add", `${add.label}: ${title}`, add.run),
    ],
  );
}
