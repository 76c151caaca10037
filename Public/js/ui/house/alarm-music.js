import { t } from "../../core/language.js";
import { Throttle } from "../../net/throttle.js";
import { create } from "../dom.js";

/** @import { AlarmMusic } from "../../wire/messages.js" */

const TYPING_MS = 200;
const ITEMS_PER_KIND = 100;
/** Each kind's route, and its field in that route's answer. */
const KINDS = /** @type {const} */ ([
  { kind: "playlist", heading: t("Playlists"), route: "playlists" },
  { kind: "station", heading: t("Radio"), route: "stations" },
  { kind: "podcast", heading: t("Podcasts"), route: "feeds" },
  { kind: "album", heading: t("Albums"), route: "albums" },
]);

/**
 * A menu of what an alarm can play, and a field that searches a library too large for it.
 * @param {import("../../net/api.js").Api} api
 * @param {AlarmMusic} first
 */
export function alarmMusicMenu(api, first) {
  const menu = create("select", {});
  const label = t("Search the library");
  const search = create("input", { type: "search", placeholder: label, ariaLabel: label });
  /** @type {(kind: string, id: string | null, name: string) => HTMLOptionElement} */
  const option = (kind, id, name) => new Option(name, JSON.stringify({ kind, id }));
  const random = option("library", null, t("Random music"));
  menu.append(random);
  if (first.id) menu.append(option(first.kind, first.id, first.name ?? ""));
  menu.selectedIndex = menu.length - 1;

  /** @param {string} q */
  async function find(q) {
    const query = { limit: ITEMS_PER_KIND };
    if (!q) {
      const lists = KINDS.map(
        async ({ route }) => (await api.call("GET", `api/${route}`, { query }))[route],
      );
      return Promise.all(lists);
    }
    const found = await api.call("GET", "api/search", { query: { ...query, q } });
    return KINDS.map(({ kind }) => found[`${kind}s`].items);
  }

  /** @param {string} q */
  async function load(q) {
    /** @type {{ id: string, name?: string, title?: string, artist?: string }[][]} */
    const lists = await find(q).catch(() => []);
    const groups = lists.flatMap((items, index) => {
      const { kind, heading } = KINDS[index];
      const options = items.map(({ id, name, title, artist }) =>
        option(kind, id, [name ?? title, artist].filter(Boolean).join(" — ")),
      );
      return options.length > 0 ? create("optgroup", { label: heading }, options) : [];
    });
    const [chosen] = menu.selectedOptions;
    menu.replaceChildren(...new Set([random, chosen]), ...groups);
    const bestMatch = q ? groups[0]?.querySelector("option") : null;
    (bestMatch ?? chosen).selected = true;
  }

  const searches = new Throttle(TYPING_MS, load);
  search.oninput = () => searches.push(search.value.trim());
  // Enter would save the alarm before the search has chosen its music.
  search.onkeydown = (event) => event.key !== "Enter";
  searches.push("");
  return { menu, search, chosen: () => /** @type {AlarmMusic} */ (JSON.parse(menu.value)) };
}
