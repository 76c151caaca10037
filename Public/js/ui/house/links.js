import { t } from "../../core/language.js";
import { copyFrom } from "../clipboard.js";
import { button, create, setText } from "../dom.js";
import { qrElement } from "../qr.js";
import { showPanel } from "../sheet.js";

const LINK_NAMES = { listener: t("Listener link"), dj: t("DJ link"), host: t("Host link") };

/**
 * A link to read out or copy.
 * @param {string} name
 * @param {string} url
 */
export function linkField(name, url) {
  const input = create("input", { type: "text", readOnly: true, value: url, ariaLabel: name });
  const copy = button(t("Copy"), t("Copy: {name}", { name }), async () => {
    const isCopied = await copyFrom(input);
    if (isCopied) setText(copy, t("Copied"));
  });
  return create("div", { className: "field" }, [input, copy]);
}

/** @param {string[]} rows */
export function qrFigure(rows) {
  const properties = { className: "qr-figure", role: "img", ariaLabel: t("QR code of the link") };
  return create("div", properties, [qrElement(rows)]);
}

/**
 * The sheet with the room's links that this browser may see.
 * @param {import("../../net/house.js").House} house
 * @param {import("../../wire/messages.js").HomeRoom} room
 */
export function showRoomLinks(house, room) {
  const api = house.apiFor(room);
  const list = create("div", { className: "rows" });
  const { attempt } = showPanel(room.name, [list]);
  async function load() {
    /** @type {{ links: { role: keyof typeof LINK_NAMES, url: string, qr: string[] }[] }} */
    const { links } = await api.call("GET", `api/rooms/${room.id}/links`, {
      query: { base: api.url("") },
    });
    const fields = links.flatMap(({ role, url }) => [
      create("h3", {}, [LINK_NAMES[role]]),
      linkField(LINK_NAMES[role], url),
    ]);
    list.replaceChildren(qrFigure(links[0].qr), ...fields);
  }
  attempt(load());
}
