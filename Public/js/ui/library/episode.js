import { formatDay, formatTime } from "../../core/format.js";
import { errorText, t } from "../../core/language.js";
import { coverElement } from "../cover.js";
import { button, create, element, setText } from "../dom.js";
import { showView } from "../navigation.js";
import { trackChoices } from "../play-choices.js";
import { chapterList, richText } from "../rich-text.js";
import { lengthOf } from "../row.js";
import { openSheet } from "../sheet.js";
import { noteEdit, undoInQueue } from "../undo.js";

/** @import { TuttiClient } from "../../client.js" */
/** @import { Episode, TrackDetails } from "../../wire/messages.js" */

const COVER_PIXELS = 256;

/** @param {Episode} episode */
export function describeEpisode(episode) {
  const { published, hasAudio, played, position } = episode;
  const progress =
    position >= 1 ? t("At {time}", { time: formatTime(position) }) : played && t("Played");
  const place = [episode.season && `S${episode.season}`, episode.number && `E${episode.number}`]
    .filter(Boolean)
    .join(" ");
  return [
    progress,
    place,
    formatDay(published),
    hasAudio ? episode.duration !== null && lengthOf(episode) : t("No audio"),
  ]
    .filter(Boolean)
    .join(" · ");
}

/**
 * Opens the sheet with an episode's description and buttons.
 * @param {TuttiClient} client
 * @param {Episode} episode
 * @param {() => void} onMarked
 */
export async function showEpisode(client, episode, onMarked) {
  const sheet = element("episode", HTMLDialogElement);
  const text = element("episode-text", HTMLElement);
  const problem = element("episode-problem", HTMLElement);
  const { id, title, position, played } = episode;

  /**
   * Shows a refusal in the sheet, because the sheet covers the page's own notices.
   * @param {import("../../wire/messages.js").Intent} intent
   */
  async function send(intent) {
    const { outcome, error } = await client.send(intent);
    if (outcome !== "applied")
      return setText(problem, error ? errorText(error) : t("The server cannot be reached."));
    sheet.close();
    onMarked();
    if (intent.type !== "playEpisode") return;
    noteEdit(t("Playing “{title}”.", { title }), () => undoInQueue(client));
    showView("player");
  }
  const play = (/** @type {number | undefined} */ from) =>
    send({ type: "playEpisode", episode: id, position: from });
  const labelled = (/** @type {string} */ label, /** @type {() => void} */ run) =>
    button(label, label, run);
  const playButton = labelled(
    position >= 1 ? t("Resume at {time}", { time: formatTime(position) }) : t("Play"),
    () => play(undefined),
  );
  playButton.className = "primary";
  const mark = labelled(played ? t("Mark unplayed") : t("Mark played"), () =>
    send({ type: "markPlayed", episode: id, played: !played }),
  );
  const { next, add } = trackChoices(client, episode);
  const enqueueButtons = [next, add].flatMap((choice) =>
    choice
      ? labelled(choice.label, () => {
          sheet.close();
          choice.run();
        })
      : [],
  );

  sheet.dataset.episode = id;
  element("episode-art", HTMLElement).replaceChildren(
    coverElement(client.api, episode, COVER_PIXELS),
  );
  setText(element("episode-title", HTMLElement), title);
  setText(
    element("episode-facts", HTMLElement),
    `${episode.artists[0]} · ${describeEpisode(episode)}`,
  );
  setText(problem, episode.hasAudio ? "" : t("This episode has no audio."));
  const buttons = client.rights.canArrange ? [playButton, ...enqueueButtons, mark] : enqueueButtons;
  element("episode-buttons", HTMLElement).replaceChildren(...(episode.hasAudio ? buttons : []));
  text.replaceChildren(create("p", { className: "hint" }, [t("Loading…")]));
  openSheet(sheet);
  /** @type {TrackDetails | Error} */
  const details = await client.api.call("GET", `api/tracks/${id}`).catch((error) => error);
  if (sheet.dataset.episode !== id) return;
  if (details instanceof Error)
    return text.replaceChildren(create("p", { className: "hint" }, [details.message]));
  text.replaceChildren(
    richText(details.blocks ?? [], play),
    ...chapterList(details.chapters, play),
  );
}
