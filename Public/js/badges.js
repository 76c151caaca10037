import { byCode, t } from "./core/language.js";
import { Api } from "./net/api.js";
import { DeviceStore } from "./net/device-store.js";
import { create, element, setText } from "./ui/dom.js";
import { loadLanguage } from "./ui/language.js";

/** @typedef {import("./wire/messages.js").Badge & { count: number }} CountedBadge */

const server = new URL(".", location.href);
await loadLanguage(new DeviceStore(server));
const api = new Api(server, () => new DeviceStore(server).get("token"));
const summary = element("summary", HTMLElement);

/** @param {CountedBadge} badge */
function badgeElement({ id, name, picture, count }) {
  return create("li", {}, [
    count > 0
      ? create("img", { src: api.url(picture), alt: "" })
      : create("span", { className: "vacant", ariaHidden: "true" }, ["?"]),
    create("span", {}, [byCode("badge", id, name)]),
    create("span", { className: "hint" }, [
      count > 0 ? t("{count} time|{count} times", { count }) : t("Not yet"),
    ]),
  ]);
}

async function show() {
  /** @type {{ badges: CountedBadge[] }} */
  const { badges } = await api.call("GET", "api/badges");
  for (const tier of ["gold", "silver", "bronze"])
    element(tier, HTMLElement).replaceChildren(
      ...badges.filter((badge) => badge.tier === tier).map(badgeElement),
    );
  const earned = badges.filter(({ count }) => count > 0).length;
  setText(
    summary,
    t("{earned} of {total} earned on this device", { earned, total: badges.length }),
  );
}

const refresh = () => show().catch((error) => setText(summary, error.message));
// This page is often left open beside a room, where new badges are earned.
document.addEventListener("visibilitychange", () => {
  if (!document.hidden) refresh();
});
refresh();
