import { element, showFor } from "./dom.js";
import { watch } from "./watch.js";

/**
 * A screen of the library. `kind` picks it, and the rest say what it shows.
 * @typedef {{ kind: string, id?: string, title?: string, q?: string, sort?: string, favourite?: boolean }} Place
 */

/**
 * Where the user is. Each entry of the tab's history holds one, so the browser's Back returns to it.
 * @typedef {object} Route
 * @property {string} view The panel that a phone shows.
 * @property {string} side The panel that a desktop shows beside the library.
 * @property {Place} place
 * @property {number} placeId Tells one visit to a place from another.
 * @property {number} stepsBack How many entries back the library's previous place is.
 */

const SIDE_VIEWS = ["queue", "people", "chat"];
/** Browsers keep about 50 entries. */
const MAX_STEPS_BACK = 30;
/** @type {Route} */
const START = { view: "player", side: "queue", place: { kind: "home" }, placeId: 0, stepsBack: 0 };

/** @type {((route: Route) => void)[]} */
const listeners = [];
let shownRoute = START;

/**
 * Chooses the panels that are shown, and hides the parts of the page that this member may not use.
 * The style sheet lays the panels out.
 * @param {import("../client.js").TuttiClient} client
 */
export function mountNavigation(client) {
  for (const button of element("views", HTMLElement).querySelectorAll("button")) {
    const { view = "" } = button.dataset;
    button.onclick = () => {
      if (view === "library" && currentRoute().view === view) openHome();
      else showView(view);
    };
  }
  element("open-settings", HTMLButtonElement).onclick = () =>
    showView(currentRoute().view === "settings" ? currentRoute().side : "settings");
  element("mini-face", HTMLButtonElement).onclick = () => showView("player");
  addEventListener("popstate", () => {
    // With a sheet open, Back only closes that.
    const sheet = [...document.querySelectorAll("dialog")].filter(({ open }) => open).pop();
    sheet?.close();
    if (sheet) pushRoute(shownRoute);
    else apply();
  });
  const opensLibrary = !history.state?.route && new URLSearchParams(location.search).has("library");
  if (opensLibrary) replaceRoute({ view: "library" });
  else apply();
  watch(client, ["rights", "room", "sound"], () => {
    const { rights, state } = client;
    const music = rights.canBrowse || rights.canUpload;
    showFor(document, {
      ...rights,
      music,
      listening: client.isListening,
      line: state?.options.mode === "line",
      canClear: rights.dj && rights.canArrange,
      canSave: rights.dj && rights.canBrowse,
      remote: rights.dj && !client.isListening,
    });
    document.body.classList.toggle("no-library", !music);
    if (state && !music && currentRoute().view === "library") replaceRoute({ view: "player" });
  });
}

/** @returns {Route} */
export function currentRoute() {
  return history.state?.route ?? START;
}

/** @param {(route: Route) => void} listener */
export function onNavigate(listener) {
  listeners.push(listener);
}

/** @param {string} view */
export function showView(view) {
  const route = currentRoute();
  if (view === route.view) return;
  const side = SIDE_VIEWS.includes(view) ? view : route.side;
  pushRoute({ view, side, stepsBack: route.stepsBack + 1 });
}

/** @param {Place} place */
export function openPlace(place) {
  pushRoute({ view: "library", place, placeId: Math.random(), stepsBack: 1 });
}

export function openHome() {
  if (currentRoute().place.kind !== "home") openPlace(START.place);
}

/** Returns to where the library's present place was opened from. */
export function goBack() {
  const { stepsBack } = currentRoute();
  if (stepsBack > MAX_STEPS_BACK) openHome();
  else history.go(-stepsBack);
}

/** @param {Partial<Route>} change */
export function replaceRoute(change) {
  history.replaceState({ ...history.state, route: { ...currentRoute(), ...change } }, "");
  apply();
}

/** @param {Partial<Route>} change */
function pushRoute(change) {
  history.pushState({ ...history.state, route: { ...currentRoute(), ...change } }, "");
  apply();
}

function apply() {
  const route = currentRoute();
  shownRoute = route;
  document.body.dataset.view = route.view;
  document.body.dataset.side = route.side;
  element("open-settings", HTMLButtonElement).ariaPressed = String(route.view === "settings");
  for (const button of element("views", HTMLElement).querySelectorAll("button"))
    button.ariaCurrent = button.dataset.view === route.view ? "page" : null;
  for (const listener of listeners) listener(route);
}
