import { countOf } from "../../core/format.js";
import { lengthOf } from "../row.js";
import { describeEpisode } from "./episode.js";

/** @import { Api } from "../../net/api.js" */
/** @import { Episode, Track } from "../../wire/messages.js" */

/**
 * @typedef {object} Row
 * @property {string} title
 * @property {string} detail
 * @property {string | null} [cover]
 * @property {Track} [track] It can be queued.
 * @property {Episode} [episode]
 * @property {View} [opens]
 * @property {string} [deletePath]
 */

/**
 * A list that the server gives in pages.
 * @typedef {object} View
 * @property {string} title
 * @property {string} path
 * @property {Record<string, string>} [query]
 * @property {(answer: any) => Row[]} rows
 * @property {boolean} [holdsTracks]
 * @property {View} [continues] Listed after this one's last row.
 * @property {string} [playlist] Its id.
 * @property {Feed} [feed]
 * @property {string} [whenEmpty]
 */

/** @typedef {{ id: string, title: string, cover: string | null, total: number, problem: string | null, refreshing: boolean }} Feed */

/**
 * @typedef {object} Group
 * @property {string} id
 * @property {string} name
 * @property {number | null} count
 * @property {string | null} [cover]
 * @property {string | null} [artist]
 * @property {number | null} [year]
 */

/**
 * The lists that the panel starts from, by the value of their option.
 * @param {string} roomPath
 * @returns {Record<string, View>}
 */
export function startingViews(roomPath) {
  const uploads = `${roomPath}/uploads`;
  return {
    tracks: {
      ...tracks("", {}),
      whenEmpty: "The library is empty. Put music in the server's folder, or upload some.",
    },
    artists: groups("artists", ({ id, name }) => ({
      ...albums({ artist: id }),
      title: name,
      continues: tracks(name, { artist: id }),
    })),
    albums: albums({}),
    genres: groups("genres", ({ id, name }) => tracks(name, { genre: id })),
    folders: folder(""),
    playlists: groups("playlists", playlist),
    podcasts: {
      title: "",
      path: "api/feeds",
      whenEmpty: "There are no podcasts yet. The admin can add one by its address.",
      rows: (/** @type {{ feeds: Feed[] }} */ { feeds }) =>
        feeds.map((feed) => ({
          title: feed.title,
          cover: feed.cover,
          detail:
            feed.problem ?? (feed.refreshing ? "Refreshing…" : countOf(feed.total, "episode")),
          opens: channel(feed, roomPath),
        })),
    },
    uploads: {
      ...tracks("", {}),
      path: uploads,
      whenEmpty: "Nothing has been uploaded. Drop audio files on this page, or choose some.",
      rows: (answer) =>
        trackRows(answer).map((row) => ({ ...row, deletePath: `${uploads}/${row.track?.id}` })),
    },
    skipped: {
      title: "",
      path: "api/library/skipped",
      rows: (/** @type {{ skipped: { path: string, reason: string }[] }} */ { skipped }) =>
        skipped.map(({ path, reason }) => ({ title: path, detail: `Skipped: ${reason}.` })),
    },
  };
}

/**
 * @param {string} title
 * @param {Record<string, string>} query
 * @returns {View}
 */
export function tracks(title, query) {
  return { title, path: "api/tracks", query, rows: trackRows, holdsTracks: true };
}

/**
 * @param {Group} list
 * @returns {View}
 */
export function playlist({ id, name }) {
  return { ...tracks(name, {}), path: `api/playlists/${id}`, playlist: id };
}

/**
 * @param {Feed} feed
 * @param {string} roomPath
 * @returns {View}
 */
export function channel(feed, roomPath) {
  return {
    title: feed.title,
    path: `api/feeds/${feed.id}`,
    query: { room: roomPath.slice(roomPath.lastIndexOf("/") + 1) },
    feed,
    whenEmpty: "This feed lists no episodes.",
    rows: (/** @type {{ episodes: Episode[] }} */ { episodes }) =>
      episodes.map((episode) => ({
        title: episode.title,
        detail: describeEpisode(episode),
        cover: episode.cover,
        episode,
      })),
  };
}

/**
 * @param {Api} api
 * @param {View} view
 * @param {{ offset: number, limit: number }} page
 */
export function loadPage(api, view, page) {
  return api.call("GET", view.path, { query: { ...view.query, ...page } });
}

/** @param {Record<string, string>} query */
function albums(query) {
  return { ...groups("albums", ({ id, name }) => tracks(name, { album: id })), query };
}

/**
 * @param {string} path
 * @returns {View}
 */
function folder(path) {
  const query = { folder: path };
  return {
    ...groups("folders", ({ id }) => folder(id)),
    title: path,
    query,
    continues: tracks(path, query),
  };
}

/**
 * @param {string} kind
 * @param {(group: Group) => View} open
 * @returns {View}
 */
function groups(kind, open) {
  const rows = (/** @type {Record<string, Group[]>} */ answer) =>
    answer[kind].map((group) => {
      const size = group.count === null ? "In a music folder" : countOf(group.count, "track");
      const detail = [group.artist, group.year, size].filter(Boolean).join(" · ");
      return { title: group.name, detail, cover: group.cover ?? null, opens: open(group) };
    });
  return { title: "", path: `api/${kind}`, rows };
}

/**
 * @param {{ tracks: Track[] }} answer
 * @returns {Row[]}
 */
function trackRows(answer) {
  return answer.tracks.map((track) => {
    const detail = [track.artists.join(", "), track.album, lengthOf(track)]
      .filter(Boolean)
      .join(" · ");
    return { title: track.title, detail, cover: track.cover, track };
  });
}
