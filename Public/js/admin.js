import { formatDate } from "./core/format.js";
import { t } from "./core/language.js";
import { Api } from "./net/api.js";
import { DeviceStore } from "./net/device-store.js";
import { parseRoomLink } from "./net/room-link.js";
import { copyFrom } from "./ui/clipboard.js";
import { button, create, element, iconButton, setText } from "./ui/dom.js";
import { loadLanguage } from "./ui/language.js";
import { betweenPresses } from "./ui/press.js";
import { rowElement } from "./ui/row.js";
import { openSheet, showChoices } from "./ui/sheet.js";

/**
 * @typedef {object} Room
 * @property {string} id
 * @property {string} name
 * @property {boolean} first
 * @property {boolean} locked
 * @property {boolean} playing
 * @property {number | null} expires
 * @property {number} memberCount
 * @property {{ title: string } | null} track
 *
 * @typedef {import("./wire/messages.js").Member & { room: string | null }} Speaker
 */

const server = new URL(".", location.href);
await loadLanguage(new DeviceStore(server));

const REFRESH_MS = 3000;
const LINK_NAMES = { listener: t("Listener link"), dj: t("DJ link"), host: t("Host link") };

// The token is kept in memory only, and taken out of the address bar.
let token = parseRoomLink(location.href).key;
history.replaceState(null, "", location.pathname);
const api = new Api(server, () => token);
const problem = element("problem", HTMLElement);
let shownSignature = "";

const reportError = (/** @type {Error} */ error) => setText(problem, error.message);

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 */
function sendChange(method, path, body) {
  setText(problem, "");
  return api
    .call(method, path, { body: body && JSON.stringify(body) })
    .then(refresh)
    .catch(reportError);
}

async function refresh() {
  /** @type {Room[]} */
  const rooms = await api.listAll("api/rooms", "rooms");
  /** @type {{ speakers: Speaker[] }} */
  const { speakers } = await api.call("GET", "api/speakers");
  element("sign-in", HTMLElement).hidden = true;
  element("console", HTMLElement).hidden = false;
  const signature = JSON.stringify([rooms, speakers]);
  if (signature === shownSignature || document.activeElement instanceof HTMLSelectElement) return;
  shownSignature = signature;
  const list = element("rooms", HTMLElement);
  betweenPresses(list, () => list.replaceChildren(...rooms.map(roomRow)));
  element("speakers", HTMLElement).replaceChildren(
    ...speakers.map((speaker) => speakerRow(speaker, rooms)),
  );
  element("no-speakers", HTMLElement).hidden = speakers.length > 0;
}

/** @param {Room} room */
function roomRow({ id, name, first, locked, playing, expires, memberCount, track }) {
  const remove = {
    label: t("Delete"),
    isDestructive: true,
    run: () => sendChange("DELETE", `api/rooms/${id}`),
  };
  const details = [
    t("{count} member|{count} members", { count: memberCount }),
    playing ? track?.title : t("Paused"),
    locked && t("Locked"),
    expires && t("Open until {date}", { date: formatDate(expires) }),
  ];
  const href = api.url(`r/${id}#${encodeURIComponent(token ?? "")}`);
  return rowElement({ title: name, details }, [
    create("a", {
      className: "plain",
      href,
      target: "_blank",
      textContent: t("Open"),
      ariaLabel: t("Open {name}", { name }),
    }),
    iconButton("invite", t("Links to {name}", { name }), () =>
      showLinks(id, name).catch(reportError),
    ),
    !first &&
      iconButton("clear", t("Delete {name}", { name }), () =>
        showChoices(
          t("Delete “{name}”?", { name }),
          [remove],
          t("Everyone in it is sent out, and its uploads are deleted."),
        ),
      ),
  ]);
}

/**
 * @param {string} id
 * @param {string} name
 */
async function showLinks(id, name) {
  /** @type {{ links: { role: keyof typeof LINK_NAMES, url: string }[] }} */
  const { links } = await api.call("GET", `api/rooms/${id}/links`, {
    query: { base: api.url("") },
  });
  setText(element("links-heading", HTMLElement), name);
  const fields = links.map(({ role, url }) => {
    const input = create("input", {
      type: "text",
      readOnly: true,
      value: url,
      ariaLabel: LINK_NAMES[role],
    });
    const copy = button(t("Copy"), t("Copy: {name}", { name: LINK_NAMES[role] }), async () => {
      const isCopied = await copyFrom(input);
      if (isCopied) setText(copy, t("Copied"));
    });
    return create("div", { className: "field" }, [
      create("span", {}, [LINK_NAMES[role]]),
      input,
      copy,
    ]);
  });
  element("link-list", HTMLElement).replaceChildren(...fields);
  openSheet(element("links", HTMLDialogElement));
}

/**
 * @param {Speaker} speaker
 * @param {Room[]} rooms
 */
function speakerRow({ id, name, room }, rooms) {
  const options = [
    new Option(t("No room"), ""),
    ...rooms.map((each) => new Option(each.name, each.id)),
  ];
  const menu = create("select", { ariaLabel: t("Room of {name}", { name }) }, options);
  menu.value = room ?? "";
  menu.onchange = () => sendChange("POST", `api/speakers/${id}`, { room: menu.value || null });
  return rowElement({ title: name, details: [] }, [menu]);
}

element("sign-in", HTMLFormElement).onsubmit = (event) => {
  event.preventDefault();
  token = element("token", HTMLInputElement).value.trim();
  setText(problem, "");
  refresh().catch(reportError);
};
element("create", HTMLFormElement).onsubmit = async (event) => {
  event.preventDefault();
  const name = element("new-name", HTMLInputElement);
  await sendChange("POST", "api/rooms", { name: name.value });
  if (!problem.textContent) name.value = "";
};
if (token) refresh().catch(reportError);
let hasPollFailed = false;
setInterval(async () => {
  if (!shownSignature || document.hidden) return;
  try {
    await refresh();
    // Only a failed poll's message is cleared. The error from a user's action stays.
    if (hasPollFailed) setText(problem, "");
    hasPollFailed = false;
  } catch (error) {
    hasPollFailed = true;
    reportError(/** @type {Error} */ (error));
  }
}, REFRESH_MS);
