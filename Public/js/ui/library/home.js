import { formatTrackCount } from "../../core/format.js";
import { t } from "../../core/language.js";
import { create } from "../dom.js";
import { keepingFocus } from "../focus.js";
import { openPlace } from "../navigation.js";
import { betweenPresses } from "../press.js";
import { addAlbumGrid } from "./browse.js";
import { sectionHeading } from "./header.js";
import { albumItem, itemTile } from "./items.js";
import { addTrackList } from "./tracks.js";

/** @import { Place } from "../navigation.js" */
/** @import { Item } from "./items.js" */
/** @import { Screen } from "./screen.js" */

const SHELF_LENGTH = 12;
/** @type {(Place & { title: string })[]} */
const SHELVES = [
  { kind: "albums", title: t("Recently added"), sort: "added" },
  { kind: "albums", title: t("Recently played"), sort: "played" },
  { kind: "albums", title: t("Most played"), sort: "plays" },
  { kind: "albums", title: t("Favourites"), favourite: true },
];

/** @type {import("./panel.js").ScreenBuilder} */
export function homeScreen(screen) {
  const { canUpload, dj } = screen.client.rights;
  const sections = [
    ["albums", t("Albums")],
    ["artists", t("Artists")],
    ["playlists", t("Playlists")],
    ["tracks", t("Tracks")],
    ["podcasts", t("Podcasts")],
    ["stations", t("Radio")],
    ["genres", t("Genres")],
    ["folder", t("Folders")],
    ...(canUpload ? [["uploads", t("Uploads")]] : []),
  ].map(([kind, title]) => {
    const onclick = () => openPlace({ kind, title });
    return create("button", { type: "button", className: "plain", name: kind, onclick }, [title]);
  });
  const bar = create("nav", { className: "sections", ariaLabel: t("Browse") }, sections);
  bar.dataset.oneStop = "";
  screen.add(bar);
  // A crowd of guests would all load their shelves at the same moment.
  screen.followsPlayback = dj;
  const shelves = SHELVES.map((place) => addShelf(screen, place));

  // Music without tags has no albums, so its tracks are shown.
  const albums = create("div", { hidden: true });
  const tracks = create("div", { hidden: true }, [sectionHeading(t("Tracks"))]);
  screen.add(albums, tracks);
  addAlbumGrid(screen, { kind: "albums" }, albums);
  // All parts appear together, so that none moves under a finger.
  screen.onLoad(async () => {
    const [{ total }, ...contents] = await Promise.all([
      screen.client.api.call("GET", "api/albums", { query: { limit: 0 } }),
      ...SHELVES.map((place) => loadShelf(screen.client.api, place)),
    ]);
    betweenPresses(screen.scroller, () => {
      for (const [index, show] of shelves.entries()) show(contents[index]);
      albums.hidden = total === 0;
      tracks.hidden = total > 0;
      screen.redraw();
    });
  });
  screen.fill(
    addTrackList(screen, { holder: tracks }),
    { path: "api/tracks", field: "tracks" },
    t("The library is empty. Put music in the server's folder, or upload some."),
  );
}

/**
 * A row of covers that scrolls sideways. It is hidden while it has none.
 * @param {Screen} screen
 * @param {Place & { title: string }} place
 * @returns {(items: Item[]) => void} Fills it.
 */
function addShelf(screen, place) {
  const { client, scroller } = screen;
  const { title } = place;
  const seeAll = create(
    "button",
    { type: "button", className: "quiet", ariaLabel: t("See all: {title}", { title }) },
    [t("See all")],
  );
  seeAll.onclick = () => openPlace(place);
  const tiles = create("ul", { className: "shelf", ariaLabel: title });
  tiles.dataset.oneStop = "";
  const shelf = create("div", { hidden: true }, [sectionHeading(title, seeAll), tiles]);
  screen.add(shelf);
  let shown = "";

  return (items) => {
    if (JSON.stringify(items) === shown) return;
    shown = JSON.stringify(items);
    const topBefore = scroller.scrollTop;
    const heightBefore = shelf.offsetHeight;
    keepingFocus(tiles, () =>
      tiles.replaceChildren(...items.map((item) => itemTile(client, item))),
    );
    shelf.hidden = items.length === 0;
    // A shelf that appears above what is in view must not push that away.
    if (topBefore > 0 && shelf.getBoundingClientRect().top <= scroller.getBoundingClientRect().top)
      scroller.scrollTop = topBefore + shelf.offsetHeight - heightBefore;
  };
}

/**
 * @param {import("../../net/api.js").Api} api
 * @param {Place} place
 * @returns {Promise<Item[]>}
 */
async function loadShelf(api, { sort = "", favourite }) {
  const query = { sort, favourite: favourite ? 1 : 0, limit: SHELF_LENGTH };
  const items = (await api.call("GET", "api/albums", { query })).albums.map(albumItem);
  if (!favourite) return items;
  // One more item stands for all the favourite tracks.
  const { total, tracks } = await api.call("GET", "api/tracks", {
    query: { favourite: 1, limit: 1 },
  });
  if (total === 0) return items;
  const place = { kind: "tracks", id: "", title: t("Favourite tracks"), favourite };
  return [{ place, cover: tracks[0].cover, details: [formatTrackCount(total)] }, ...items];
}
