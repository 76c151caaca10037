import { t } from "../core/language.js";
import { canModerate } from "../core/rights.js";
import { element, setText } from "./dom.js";
import { describeChannel, pairingChoice } from "./house/pairing.js";
import { VirtualList, withFirstPage } from "./list/virtual-list.js";
import { moderationChoices, showBans } from "./moderation.js";
import { avatar, rowElement } from "./row.js";
import { showChoices } from "./sheet.js";
import { watch } from "./watch.js";

/** @import { TuttiClient } from "../client.js" */
/** @import { Member, Role } from "../wire/messages.js" */

/** The number of members in the socket's message. */
const PAGE_ROWS = 50;
const TYPING_MS = 300;
/** @type {Record<Role, string>} */
const ROLE_NAMES = { listener: "", dj: t("DJ"), host: t("Host"), admin: t("Admin") };

/**
 * The list of members, and the field for this member's own name.
 * @param {TuttiClient} client
 * @param {(member: Member) => void} adjust Opens a device's settings.
 */
export function mountMembers(client, adjust) {
  const name = element("name", HTMLInputElement);
  const search = element("member-search", HTMLInputElement);
  const list = new VirtualList(element("members", HTMLElement), row, {
    context: () => client.me,
    keyOf: ({ id }) => id,
  });
  let typingTimer = 0;

  /** @param {Member} member */
  function row(member) {
    const isOwn = member.id === client.me?.id;
    const choices = () => [
      (isOwn || (client.rights.dj && member.remoteControl)) && {
        label: t("Volume, channel and delay"),
        run: () => adjust(member),
      },
      client.rights.dj &&
        member.remoteControl &&
        pairingChoice(member, client.members?.members ?? [], (intent) => client.send(intent)),
      ...(canModerate(client.me, member) ? moderationChoices(client, member) : []),
    ];
    const shownName = member.display ? t("TV display") : member.name;
    return rowElement({
      leading: avatar(shownName),
      title: shownName,
      details: [
        isOwn && t("You"),
        ROLE_NAMES[member.role],
        member.muted && t("Muted"),
        ...settingsOf(member),
      ],
      onclick: choices().some(Boolean) && (() => showChoices(shownName, choices())),
    });
  }

  const isListComplete = () => !search.value && (client.members?.count ?? 0) <= PAGE_ROWS;
  const section = withFirstPage(
    () =>
      isListComplete()
        ? { total: client.members?.count ?? 0, rows: client.members?.members ?? [] }
        : null,
    async (offset, limit) => {
      const answer = await client.api.call("GET", `${client.roomPath}/members`, {
        query: { offset, limit, q: search.value },
      });
      return { total: answer.total, rows: answer.members };
    },
  );
  function start() {
    list.scroller.scrollTop = 0;
    list.show([section], PAGE_ROWS, t("Nobody here has such a name."));
  }
  start();
  search.oninput = () => {
    clearTimeout(typingTimer);
    typingTimer = setTimeout(start, TYPING_MS);
  };
  name.onchange = () => {
    const newName = name.value.trim();
    if (newName) client.rename(newName);
  };
  name.onkeydown = (event) => {
    if (event.key === "Enter") name.blur();
  };
  element("show-bans", HTMLButtonElement).onclick = () => showBans(client);

  watch(client, ["members", "me"], () => {
    search.hidden = isListComplete();
    name.disabled = !client.rights.canPost;
    if (document.activeElement !== name) name.value = client.me?.name ?? "";
    // In a crowd a refresh is a fetch, so only those who moderate refresh at each change.
    if (isListComplete() || client.rights.dj || !list.rows?.count) list.refresh();
  });
  watch(client, ["tally"], () => {
    const { tally } = client.party;
    if (!tally) return;
    const count = tally.members - tally.displays;
    setText(element("members-heading", HTMLElement), t("{count} here", { count }));
  });
}

/** @param {Member} member */
function settingsOf(member) {
  const { speaker, volume, delay } = member;
  return [
    speaker && t("Speaker"),
    (speaker || volume < 1) && `${Math.round(100 * volume)} %`,
    describeChannel(member),
    (speaker || delay !== 0) && `${Math.round(1000 * delay)} ms`,
  ];
}
