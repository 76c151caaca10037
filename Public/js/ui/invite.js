import { copyFrom } from "./clipboard.js";
import { element, setText } from "./dom.js";
import { qrElement } from "./qr.js";
import { openSheet, showChoices } from "./sheet.js";
import { tabs } from "./tabs.js";

/** @import { TuttiClient } from "../client.js" */
/** @import { Role } from "../wire/messages.js" */

/** @typedef {{ role: Role, key: string, url: string, qr: string[] }} Link */

/**
 * The room's links, and a short code with the address to enter it at.
 * @param {TuttiClient} client
 * @returns {Promise<{ links: Link[], address: string, code: string, expiresIn: number }>}
 */
export async function loadInvitation({ api, roomPath }) {
  const [{ base, links }, code] = await Promise.all([
    api.call("GET", `${roomPath}/links`, { query: { base: api.url("") } }),
    api.call("POST", `${roomPath}/code`, { body: "{}" }),
  ]);
  return { links, address: base.replace(/^http:\/\/|\/$/g, ""), ...code };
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
    if (role === "host" && key) history.replaceState(null, "", `#${key}`);
    client.notify("The old link no longer works.");
  } catch (error) {
    client.reportError(error);
  }
}

/**
 * The sheet from which guests are invited.
 * @param {TuttiClient} client
 */
export function mountInvite(client) {
  const sheet = element("invite", HTMLDialogElement);
  const bar = element("invite-roles", HTMLElement);
  const field = element("invite-link", HTMLInputElement);
  const status = element("invite-status", HTMLElement);
  /** @type {Link[]} */
  let links = [];
  /** @type {Role} */
  let role = "listener";

  const select = tabs(bar, (name) => {
    const link = links.find((each) => each.role === name);
    role = link?.role ?? "listener";
    field.value = link?.url ?? "";
    element("invite-qr", HTMLElement).replaceChildren(link ? qrElement(link.qr) : "");
    element("invite-code-part", HTMLElement).hidden = !link || role !== "listener";
    setText(
      status,
      client.state?.options.locked && role !== "host"
        ? "The room is locked, so this lets nobody in."
        : "",
    );
  });

  async function open(/** @type {Role} */ shown) {
    openSheet(sheet);
    try {
      const invitation = await loadInvitation(client);
      links = invitation.links;
      bar.hidden = links.length < 2;
      for (const tab of bar.querySelectorAll("button"))
        tab.hidden = !links.some((link) => link.role === tab.dataset.tab);
      setText(element("invite-address", HTMLElement), invitation.address);
      setText(element("invite-code", HTMLElement), invitation.code);
      setText(
        element("invite-expiry", HTMLElement),
        `for ${Math.max(Math.floor(invitation.expiresIn / 60), 1)} min`,
      );
      select(shown);
    } catch (error) {
      setText(status, /** @type {Error} */ (error).message);
    }
  }

  element("open-invite", HTMLButtonElement).onclick = () => open("listener");
  element("copy-link", HTMLButtonElement).onclick = async () =>
    setText(status, (await copyFrom(field)) ? "Copied." : "Copy the selected link by hand.");
  element("replace-link", HTMLButtonElement).onclick = () =>
    showChoices(
      "Replace this link?",
      [
        {
          label: "Replace the link",
          isDestructive: true,
          run: () => replaceLink(client, role).then(() => open(role)),
        },
      ],
      "The old one stops working. Everyone who is here stays.",
    );
}
