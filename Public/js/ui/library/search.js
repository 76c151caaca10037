import { t } from "../../core/language.js";
import { create } from "../dom.js";
import { currentRoute, openPlace } from "../navigation.js";
import { headingRow, rowElement } from "../row.js";
import { announce } from "../toast.js";
import { albumItem, groupItem, itemRow, podcastItem } from "./items.js";
import { selectTracks, trackRow } from "./tracks.js";

/** @import { Track } from "../../wire/messages.js" */
/** @import { VirtualList } from "../list/virtual-list.js" */
/** @import { Place } from "../navigation.js" */
/** @import { Item } from "./items.js" */

/** @typedef {{ heading: string } | { item: Item } | { track: Track } | { more: Place, title: string }} ResultRow */

const RESULTS_ASKED = 20;
/**
 * The kinds of result in their usual order. Those with `shown` list that many, and lead to the rest.
 * @type {{ kind: string, heading: string, shown?: number, row: (found: any) => ResultRow }[]}
 */
const KINDS = [
  {
    kind: "artists",
    heading: t("Artists"),
    shown: 3,
    row: (found) => ({ item: groupItem("artist", found) }),
  },
  { kind: "albums", heading: t("Albums"), shown: 4, row: (found) => ({ item: albumItem(found) }) },
  { kind: "tracks", heading: t("Tracks"), shown: 8, row: (track) => ({ track }) },
  {
    kind: "playlists",
    heading: t("Playlists"),
    row: (found) => ({ item: groupItem("playlist", found) }),
  },
  { kind: "podcasts", heading: t("Podcasts"), row: (found) => ({ item: podcastItem(found) }) },
  { kind: "stations", heading: t("Radio"), row: (track) => ({ track }) },
];

/**
 * The results are one list, so that the arrow keys walk through all of them.
 * @type {import("./panel.js").ScreenBuilder}
 */
export function searchScreen(screen) {
  const { client } = screen;
  const correction = create("p", { className: "hint", dir: "auto" });
  screen.add(correction);
  /** @type {VirtualList<ResultRow>} */
  const list = screen.addList(render, { label: t("Results") });
  const selection = selectTracks(client, list, (row) => ("track" in row ? row.track : undefined));
  let shownQuery = "";

  /**
   * @param {ResultRow} row
   * @param {number} index
   */
  function render(row, index) {
    if ("heading" in row) return headingRow(row.heading);
    if ("item" in row) return itemRow(client, row.item);
    if ("track" in row)
      return trackRow(client, row.track, {
        menu: () => [client.rights.canEnqueue && selection.choice(index)],
      });
    const item = rowElement({ title: row.title, details: [], onclick: () => openPlace(row.more) });
    item.classList.add("see-all");
    return item;
  }

  async function load() {
    const { q = shownQuery } = screen.element.isConnected ? currentRoute().place : {};
    const answer = await client.api.call("GET", "api/search", {
      query: { q, limit: RESULTS_ASKED },
    });
    if (q !== shownQuery) {
      selection.clear();
      screen.scroller.scrollTop = 0;
      const total = KINDS.reduce((sum, { kind }) => sum + answer[kind].total, 0);
      announce(t("{count} result.|{count} results.", { count: total }));
    }
    shownQuery = q;
    list.element.ariaLabel = t("Results for {query}", { query: q });
    const isCorrected = answer.query !== q.replace(/\s+/g, " ");
    correction.textContent = isCorrected ? t("Results for “{query}”", { query: answer.query }) : "";
    const rows = resultRows(answer);
    return { total: rows.length, rows };
  }

  list.showWhole(load, t("Nothing matches that. Try fewer words."));
}

/**
 * The kind with the best result comes first.
 * @param {any} answer
 * @returns {ResultRow[]}
 */
function resultRows(answer) {
  const isTop = (/** @type {{ kind: string }} */ { kind }) => kind === answer.top;
  const ordered = [...KINDS.filter(isTop), ...KINDS.filter((each) => !isTop(each))];
  return ordered.flatMap(({ kind, heading, shown, row }) => {
    const { total, items } = answer[kind];
    if (total === 0) return [];
    const rows = [{ heading }, ...items.slice(0, shown).map(row)];
    if (!shown || total <= shown) return rows;
    const more = {
      kind,
      q: answer.query,
      title: t("{heading} for “{query}”", { heading, query: answer.query }),
    };
    return [...rows, { more, title: t("See all {total}", { total }) }];
  });
}
