import { element, setText } from "./dom.js";

/** @import { TuttiClient } from "../client.js" */
/** @import { Member, Members, Role } from "../wire/messages.js" */

/** @type {Record<Role, string>} */
const ROLE_NAMES = { listener: "", dj: "DJ", host: "Host", admin: "Admin" };

/**
 * Who is here, and this member's own name.
 * @param {TuttiClient} client
 */
export function members(client) {
  const heading = element("members-heading", HTMLElement);
  const list = element("members", HTMLUListElement);
  const name = element("name", HTMLInputElement);
  /** @type {Members | null} */
  let shown = null;

  name.addEventListener("change", () => {
    if (name.value.trim()) client.rename(name.value.trim());
  });
  name.addEventListener("keydown", (event) => {
    if (event.key === "Enter") name.blur();
  });

  client.addEventListener("change", () => {
    if (client.members === shown || !client.members) return;
    shown = client.members;
    const self = client.me;
    const rows = shown.members.map((member) => {
      return row(member.name, [
        ROLE_NAMES[member.role],
        member.id === self?.id ? "You" : "",
        ...settingsOf(member),
      ]);
    });
    if (shown.count > rows.length) rows.push(row(`and ${shown.count - rows.length} more`, []));
    list.replaceChildren(...rows);
    setText(heading, `${shown.count} here`);
    name.placeholder = self?.name ?? "";
  });
}

/**
 * @param {string} name
 * @param {string[]} badges
 */
function row(name, badges) {
  const item = document.createElement("li");
  item.append(Object.assign(document.createElement("bdi"), { textContent: name }));
  for (const textContent of badges.filter(Boolean)) {
    item.append(Object.assign(document.createElement("span"), { className: "badge", textContent }));
  }
  return item;
}

/** @param {Member} member */
function settingsOf({ speaker, volume, channel, delay }) {
  return [
    speaker ? `Speaker, ${Math.round(100 * (volume ?? 1))} %` : "",
    channel === "stereo" ? "" : channel,
    speaker || delay !== 0 ? `${Math.round(1000 * delay)} ms` : "",
  ];
}
