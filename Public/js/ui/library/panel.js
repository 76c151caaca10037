import { element } from "../dom.js";
import { activeElement } from "../focus.js";
import {
  currentRoute,
  goBack,
  onNavigate,
  openHome,
  openPlace,
  replaceRoute,
} from "../navigation.js";
import { ifChanged, watch } from "../watch.js";
import { albumScreen } from "./album.js";
import {
  albumsScreen,
  folderScreen,
  groupScreen,
  groupsScreen,
  skippedScreen,
  tracksScreen,
  uploadsScreen,
} from "./browse.js";
import { noteLibraryChange, onLibraryChange } from "./changes.js";
import { homeScreen } from "./home.js";
import { playlistScreen, playlistsScreen } from "./playlists.js";
import { podcastScreen, podcastsScreen } from "./podcasts.js";
import { mountScanStatus } from "./scan-status.js";
import { Screen } from "./screen.js";
import { searchScreen } from "./search.js";
import { stationsScreen } from "./stations.js";

/** @import { Place, Route } from "../navigation.js" */
/** @typedef {(screen: Screen, place: Place) => void} ScreenBuilder */

const TYPING_MS = 120;
/** Back finds this many screens just as they were left. An older one is built again. */
const SCREENS_KEPT = 20;
/** @type {Record<string, ScreenBuilder>} */
const BUILDERS = {
  home: homeScreen,
  search: searchScreen,
  albums: albumsScreen,
  album: albumScreen,
  artists: groupsScreen("artist"),
  artist: groupScreen,
  genres: groupsScreen("genre"),
  genre: groupScreen,
  tracks: tracksScreen,
  folder: folderScreen,
  playlists: playlistsScreen,
  playlist: playlistScreen,
  podcasts: podcastsScreen,
  podcast: podcastScreen,
  stations: stationsScreen,
  uploads: uploadsScreen,
  skipped: skippedScreen,
};

/**
 * The library panel: the search field, and the screen for the present place.
 * @param {import("../../client.js").TuttiClient} client
 */
export function mountLibrary(client) {
  const holder = element("library", HTMLElement);
  const search = element("search", HTMLInputElement);
  /**
   * By the id of their place. The one that was shown last is last.
   * @type {Map<number, Screen>}
   */
  const screens = new Map();
  /** @type {Screen | undefined} */
  let shown;
  let shownQuery = "";
  let typingTimer = 0;
  let isInSearchField = false;

  /**
   * @param {Route} route
   * @param {boolean} [takesFocus]
   */
  function show({ place, placeId }, takesFocus = !isInSearchField) {
    const { canBrowse, canUpload } = client.rights;
    if (!canBrowse && !canUpload) return;
    const known = screens.get(placeId);
    const query = place.kind === "search" ? (place.q ?? "") : "";
    if (known && known === shown && query === shownQuery) return;
    shownQuery = query;
    const screen = known ?? new Screen(client);
    if (!known) (canBrowse ? BUILDERS[place.kind] : uploadsScreen)(screen, place);
    screens.delete(placeId);
    screens.set(placeId, screen);
    if (screens.size > SCREENS_KEPT) screens.delete([...screens.keys()][0]);

    stopTypingTimer();
    if (search.value.trim() !== query) search.value = query;
    shown?.leave();
    shown = screen;
    for (const id of ["back", "library-home"])
      element(id, HTMLElement).hidden = place.kind === "home" || !canBrowse;
    screen.enter(holder, takesFocus);
    if (known) screen.refresh();
  }

  function stopTypingTimer() {
    clearTimeout(typingTimer);
    typingTimer = 0;
  }

  function searchNow() {
    stopTypingTimer();
    const q = search.value.trim();
    const { place } = currentRoute();
    if (place.kind !== "search") return q && openPlace({ kind: "search", q });
    if (!q) return goBack();
    if (q === place.q) return;
    replaceRoute({ place: { kind: "search", q } });
  }

  search.oninput = () => {
    clearTimeout(typingTimer);
    typingTimer = setTimeout(searchNow, TYPING_MS);
  };
  search.onfocus = () => {
    isInSearchField = true;
  };
  // A search that began later would take the user away from wherever they have gone.
  search.onblur = () => {
    if (typingTimer) searchNow();
    isInSearchField = false;
  };
  search.onkeydown = (event) => {
    if (event.isComposing || (event.key !== "ArrowDown" && event.key !== "Enter")) return;
    event.preventDefault();
    if (search.value.trim()) searchNow();
    shown?.lists.find((list) => list.element.offsetParent)?.cursor.moveTo(0);
  };
  element("back", HTMLButtonElement).onclick = goBack;
  element("library-home", HTMLButtonElement).onclick = openHome;
  onNavigate(show);
  onLibraryChange(() => shown?.refresh());

  /** The screens are built for what this member may see. */
  function rebuild() {
    screens.clear();
    show(currentRoute(), shown?.element.contains(activeElement()) === true);
  }
  const access = () => [client.rights.canBrowse, client.rights.canUpload, client.rights.dj];
  watch(client, ["rights"], ifChanged(access, rebuild));
  client.subscribe(["rights"], () => shown?.refresh());
  client.subscribe(["requests", "votes"], () => shown?.redraw());
  const whatPlays = () => [client.state?.entry, client.state?.playing];
  const followPlayback = () => (shown?.followsPlayback ? shown.refresh() : shown?.redraw());
  watch(client, ["playback"], ifChanged(whatPlays, followPlayback));
  mountScanStatus(client, noteLibraryChange);
}
