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
 * @property {Track} [track] Set for a row that can be queued.
 * @property {Episode} [episode]
 * @property {View} [opens]
 * @property {string} [deletePath]
 * @property {boolean} [isExplanation] A tap shows the detail, which may be too long for the row.
 */

/**
 * A list that the server gives in pages.
 * @typedef {object} View
 * @property {string} title
 * @property {string} path
 * @property {Record<string, string>} [query]
 * @property {(answer: any) => Row[]} rows
 * @property {boolean} [hasTracks]
 * @property {View} [followedBy] A view whose rows come after this view's last row.
 * @property {string} [playlist] The playlist's id, if the view shows one.
 * @property {Feed} [feed]
 * @property {string} [emptyText]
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
export function createRootViews(roomPath) {
  const uploads = `${roomPath}/uploads`;
  return {
    tracks: {
      ...tracksView("", {}),
      emptyText: "The library is empty. Put music in the server's folder, or upload some.",
    },
    artists: groupsView("artists", ({ id, name }) => ({
      ...albumsView({ artist: id }),
      title: name,
      followedBy: tracksView(name, { artist: id }),
    })),
    albums: albumsView({}),
    genres: groupsView("genres", ({ id, name }) => tracksView(name, { genre: id })),
    folders: folderView(""),
    playlists: groupsView("playlists", playlistView),
    podcasts: {
      title: "",
      path: "api/feeds",
      emptyText: "There are no podcasts yet. The admin can add one by its address.",
      rows: (/** @type {{ feeds: Feed[] }} */ { feeds }) =>
        feeds.map((feed) => ({
          title: feed.title,
          cover: feed.cover,
          detail:
            feed.problem ?? (feed.refreshing ? "Refreshing…" : countOf(feed.total, "episode")),
          opens: podcastView(feed, roomPath),
        })),
    },
    stations: {
      title: "",
      path: "api/stations",
      emptyText: "There are no stations yet. The admin adds them by their addresses.",
      rows: (/** @type {{ stations: Track[], mayAdd: boolean }} */ { stations, mayAdd }) =>
        trackRows({ tracks: stations }).map((row) => ({
          ...row,
          deletePath: mayAdd ? `api/stations/${row.track?.id}` : undefined,
        })),
    },
    uploads: {
      ...tracksView("", {}),
      path: uploads,
      emptyText: "Nothing has been uploaded. Drop audio files on this page, or choose some.",
      rows: (answer) =>
        trackRows(answer).map((row) => ({ ...row, deletePath: `${uploads}/${row.track?.id}` })),
    },
    skipped: {
      title: "",
      path: "api/library/skipped",
      rows: (/** @type {{ skipped: { path: string, reason: string }[] }} */ { skipped }) =>
        skipped.map(({ path, reason }) => ({
          title: path,
          detail: `Skipped: ${reason}.`,
          isExplanation: true,
        })),
    },
  };
}

/**
 * @param {string} title
 * @param {Record<string, string>} query
 * @returns {View}
 */
export function tracksView(title, query) {
  return { title, path: "api/tracks", query, rows: trackRows, hasTracks: true };
}

/**
 * @param {Group} list
 * @returns {View}
 */
export function playlistView({ id, name }) {
  return { ...tracksView(name, {}), path: `api/playlists/${id}`, playlist: id };
}

/**
 * @param {Feed} feed
 * @param {string} roomPath
 * @returns {View}
 */
export function podcastView(feed, roomPath) {
  return {
    title: feed.title,
    path: `api/feeds/${feed.id}`,
    query: { room: roomPath.slice(roomPath.lastIndexOf("/") + 1), order: "listening" },
    feed,
    emptyText: "This feed lists no episodes.",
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
function albumsView(query) {
  return { ...groupsView("albums", ({ id, name }) => tracksView(name, { album: id })), query };
}

/**
 * @param {string} path
 * @returns {View}
 */
function folderView(path) {
  const query = { folder: path };
  return {
    ...groupsView("folders", ({ id }) => folderView(id)),
    title: path,
    query,
    followedBy: tracksView(path, query),
  };
}

/**
 * @param {string} kind
 * @param {(group: Group) => View} open
 * @returns {View}
 */
function groupsView(kind, open) {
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
