import { t } from "../core/language.js";
import { keepKey, showListenKey } from "../net/address-bar.js";
import { copyFrom } from "./clipboard.js";
import { element, setText } from "./dom.js";
import { qrElement } from "./qr.js";
import { openSheet, showChoices } from "./sheet.js";
import { tabs } from "./tabs.js";

/** @import { TuttiClient } from "../client.js" */
/** @import { Role } from "../wire/messages.js" */

/**
 * @typedef {{ role: Role, key: string, url: string, qr: string[] }} Link
 *
 * @typedef {object} Invitation
 * @property {Link[]} links
 * @property {string} streamUrl The room as an MP3 stream.
 * @property {string} address Where a guest enters `code`.
 * @property {string} code
 * @property {number} expiresIn Seconds until the code expires.
 */

/** The tabs are a link for each role, and the stream. These are the words for the two kinds. */
const WORDING = {
  link: {
    field: t("Link"),
    replace: t("Replace this link"),
    confirm: t("Replace the link"),
    warning: t(
      "The old one stops working, as does the stream address. Everyone who is here stays.",
    ),
    locked: t("The room is locked, so this lets nobody in."),
    copyByHand: t("Copy the selected link by hand."),
  },
  stream: {
    field: t("Stream address"),
    replace: t("Replace this address"),
    confirm: t("Replace the address"),
    warning: t("The old one stops working, and everyone who listens to it is cut off."),
    locked: t("The room is locked, so no new player can open this."),
    copyByHand: t("Copy the selected address by hand."),
  },
};

/**
 * @param {TuttiClient} client
 * @returns {Promise<Invitation>}
 */
export async function loadInvitation({ api, roomPath }) {
  const [{ base, links, streamUrl }, code] = await Promise.all([
    api.call("GET", `${roomPath}/links`, { query: { base: api.url("") } }),
    api.call("POST", `${roomPath}/code`, { body: "{}" }),
  ]);
  return { links, streamUrl, address: base.replace(/^http:\/\/|\/$/g, ""), ...code };
}

/**
 * @param {TuttiClient} client
 * @param {Role} role
 */
export async function replaceLink(client, role) {
  try {
    /** @type {{ links: Link[] }} */
    const { links } = await client.api.call("POST", `${client.roomPath}/links`, {
      body: JSON.stringify({ role }),
    });
    const key = links.find((link) => link.role === role)?.key;
    if (role === "host" && key) keepKey(key);
    if (role === "listener" && key) showListenKey(key);
    client.notify(t("The old link no longer works."));
  } catch (error) {
    client.reportError(error);
  }
}

/** @param {TuttiClient} client */
async function replaceStream(client) {
  try {
    await client.api.call("POST", `${client.roomPath}/stream`, { body: "{}" });
    client.notify(t("The old address no longer works."));
  } catch (error) {
    client.reportError(error);
  }
}

/**
 * The sheet with the room's links and its stream address.
 * @param {TuttiClient} client
 */
export function mountInvite(client) {
  const sheet = element("invite", HTMLDialogElement);
  const bar = element("invite-roles", HTMLElement);
  const field = element("invite-link", HTMLInputElement);
  const status = element("invite-status", HTMLElement);
  const qr = element("invite-qr", HTMLElement);
  const replace = element("replace-link", HTMLButtonElement);
  /** @type {Invitation | null} */
  let invitation = null;
  /** @type {Role | "stream"} */
  let selected = "listener";

  const wording = () => WORDING[selected === "stream" ? "stream" : "link"];
  const linkFor = (/** @type {string} */ tab) => invitation?.links.find(({ role }) => role === tab);
  const urlFor = (/** @type {string} */ tab) =>
    tab === "stream" ? invitation?.streamUrl : linkFor(tab)?.url;

  const selectTab = tabs(bar, (tab) => {
    const link = linkFor(tab);
    const isStream = tab === "stream";
    selected = isStream ? tab : (link?.role ?? "listener");
    field.value = urlFor(tab) ?? "";
    field.ariaLabel = wording().field;
    qr.hidden = isStream;
    qr.replaceChildren(link ? qrElement(link.qr) : "");
    element("invite-code-part", HTMLElement).hidden = link?.role !== "listener";
    element("stream-help", HTMLElement).hidden = !isStream;
    setText(replace, wording().replace);
    const isLockedOut = client.state?.options.locked && selected !== "host";
    setText(status, isLockedOut ? wording().locked : "");
  });

  /** @param {Role | "stream"} tab */
  async function open(tab) {
    openSheet(sheet);
    try {
      invitation = await loadInvitation(client);
      bar.hidden = false;
      for (const button of bar.querySelectorAll("button"))
        button.hidden = !urlFor(button.dataset.tab ?? "");
      setText(element("invite-address", HTMLElement), invitation.address);
      setText(element("invite-code", HTMLElement), invitation.code);
      const minutes = Math.max(Math.floor(invitation.expiresIn / 60), 1);
      setText(element("invite-expiry", HTMLElement), t("for {minutes} min", { minutes }));
      selectTab(tab);
    } catch (error) {
      setText(status, /** @type {Error} */ (error).message);
    }
  }

  async function replaceSelected() {
    if (selected === "stream") await replaceStream(client);
    else await replaceLink(client, selected);
    await open(selected);
  }

  element("open-invite", HTMLButtonElement).onclick = () => open("listener");
  element("copy-link", HTMLButtonElement).onclick = async () => {
    const isCopied = await copyFrom(field);
    setText(status, isCopied ? t("Copied.") : wording().copyByHand);
  };
  replace.onclick = () =>
    showChoices(
      `${wording().replace}?`,
      [{ label: wording().confirm, isDestructive: true, run: replaceSelected }],
      wording().warning,
    );
}
