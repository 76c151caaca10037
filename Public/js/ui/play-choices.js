import { t } from "../core/language.js";
import { loadSwitcher } from "./rooms.js";
import { showToast } from "./toast.js";
import { offerUndo, undoInQueue } from "./undo.js";

/** @import { TuttiClient } from "../client.js" */
/** @import { Intent, Track } from "../wire/messages.js" */
/** @import { Choice } from "./sheet.js" */

/** This many ids fit well within the server's largest message. */
export const IDS_PER_MESSAGE = 2000;
/** A shuffle of more tracks than fit in a message plays this many of them. */
const SAMPLE_TRACKS = 500;

/**
 * Some music that can be played.
 * @typedef {object} Music
 * @property {string} name As a toast calls it.
 * @property {() => Promise<string[]>} ids
 * @property {() => Promise<string[]>} [shuffledIds] Only for a collection.
 */

/**
 * @param {string} name
 * @param {Track[]} tracks
 * @returns {Music}
 */
export function musicOf(name, tracks) {
  return { name, ids: async () => tracks.map(({ id }) => id) };
}

/**
 * The tracks that a route lists.
 * @param {TuttiClient} client
 * @param {string} title
 * @param {string} path
 * @param {Record<string, string | number>} [query]
 * @returns {Music}
 */
export function collection({ api }, title, path, query = {}) {
  const idsOf = (/** @type {Track[]} */ tracks) => tracks.map(({ id }) => id);
  const ids = async () => idsOf(await api.listAll(path, "tracks", query));
  async function shuffledIds() {
    if (path !== "api/tracks") return shuffled(await ids());
    const sample = await api.call("GET", path, {
      query: { ...query, sort: "random", limit: SAMPLE_TRACKS },
    });
    const isPartial = SAMPLE_TRACKS < sample.total && sample.total <= IDS_PER_MESSAGE;
    return isPartial ? shuffled(await ids()) : idsOf(sample.tracks);
  }
  return { name: t("“{title}”", { title }), ids, shuffledIds };
}

/**
 * Play, Shuffle, Play next and Add, as far as this member may use them.
 * @param {TuttiClient} client
 * @param {Music} music
 */
export function playChoices(client, { name, ids, shuffledIds }) {
  const { canPlayNow, canEnqueue } = client.rights;
  /**
   * @param {Choice["label"]} label
   * @param {Choice["icon"]} icon
   * @param {Music["ids"]} load
   * @param {"now" | "next" | "last"} when
   * @param {string} done
   * @returns {Choice}
   */
  const choice = (label, icon, load, when, done) => ({
    label,
    icon,
    run: () =>
      load().then(async (tracks) => {
        if (tracks.length === 0) return showToast(t("There is nothing in it to play."));
        return await editQueue(client, queueingIntents(tracks, when), done);
      }, client.reportError),
  });
  return {
    play: canPlayNow && choice(t("Play"), "play", ids, "now", t("Playing {name}.", { name })),
    shuffle:
      canPlayNow &&
      shuffledIds &&
      choice(t("Shuffle"), "shuffle", shuffledIds, "now", t("Shuffling {name}.", { name })),
    next:
      canEnqueue &&
      choice(t("Play next"), "playNext", ids, "next", t("Playing {name} next.", { name })),
    add:
      canEnqueue && choice(t("Add to the queue"), "add", ids, "last", t("Added {name}.", { name })),
  };
}

/**
 * Plays some music here, and then makes all other rooms play along.
 * @param {TuttiClient} client
 * @param {Music} music
 * @returns {Choice | false}
 */
export function everywhereChoice(client, music) {
  const { play } = playChoices(client, music);
  async function run() {
    const [{ groupEverywhere }, isPlaying] = await Promise.all([
      loadSwitcher(),
      play ? play.run() : false,
    ]);
    if (isPlaying) await groupEverywhere(client);
  }
  return (
    play &&
    client.rights.canGroup && {
      label: t("Play everywhere"),
      icon: "speakers",
      run: () => run().catch(client.reportError),
    }
  );
}

/**
 * The same for one track. A member who cannot queue it may be able to request it.
 * @param {TuttiClient} client
 * @param {Track} track
 */
export function trackChoices(client, track) {
  const choices = playChoices(client, musicOf(t("“{title}”", { title: track.title }), [track]));
  if (choices.add || !client.rights.canRequest) return choices;
  return { ...choices, add: requestChoice(client, track) };
}

/**
 * The id of the request for a track that this member has made or voted for.
 * @param {TuttiClient} client
 * @param {string} track
 */
export function ownRequestFor({ party: { votes } }, track) {
  return votes?.requests[votes.tracks.indexOf(track)];
}

/**
 * @param {TuttiClient} client
 * @param {Track} track
 * @returns {Choice | false}
 */
export function requestChoice(client, { id, title }) {
  const request = ownRequestFor(client, id);
  const send = async (/** @type {Intent} */ intent, /** @type {string} */ done) => {
    const { outcome } = await client.send(intent);
    if (outcome === "applied") showToast(done);
  };
  if (request !== undefined) {
    const run = () => send({ type: "vote", request, for: false }, t("You took your request back."));
    return { label: t("Take the request back"), icon: "undo", run };
  }
  const run = () => send({ type: "request", track: id }, t("Requested “{title}”.", { title }));
  return id !== client.state?.track?.id && { label: t("Request"), icon: "add", run };
}

/**
 * Makes an edit, and offers to undo it. If one of the intents is refused, the others are taken back.
 * Resolves with whether the edit was made.
 * @param {TuttiClient} client
 * @param {Intent[]} intents
 * @param {string} done
 */
export async function editQueue(client, intents, done) {
  for (const [applied, intent] of intents.entries()) {
    const { outcome } = await client.send(intent);
    if (outcome === "applied") continue;
    for (let step = 0; step < applied; step++) client.send({ type: "undo" });
    return false;
  }
  offerUndo(client, done, () => undoInQueue(client, intents.length));
  return true;
}

/**
 * @template T
 * @param {T[]} all
 */
export function inMessages(all) {
  return Array.from({ length: Math.ceil(all.length / IDS_PER_MESSAGE) }, (_, index) =>
    all.slice(index * IDS_PER_MESSAGE, (index + 1) * IDS_PER_MESSAGE),
  );
}

/**
 * @param {string[]} ids
 * @param {"now" | "next" | "last"} when
 * @returns {Intent[]}
 */
function queueingIntents(ids, when) {
  const parts = inMessages(ids);
  if (when === "last") return parts.map((tracks) => ({ type: "enqueue", tracks, start: true }));
  // Each part goes in front of the one sent before it, so the first is sent last.
  const [first, ...rest] = parts;
  return [
    ...rest
      .reverse()
      .map((tracks) => /** @type {Intent} */ ({ type: "enqueue", tracks, next: true })),
    when === "now"
      ? { type: "playNow", tracks: first }
      : { type: "enqueue", tracks: first, next: true, start: true },
  ];
}

/** @param {string[]} ids */
function shuffled(ids) {
  const keyed = ids.map((id) => ({ id, key: Math.random() }));
  return keyed.sort((first, second) => first.key - second.key).map(({ id }) => id);
}
