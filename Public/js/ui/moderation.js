import { replaceLink } from "./invite.js";
import { showChoices } from "./sheet.js";

/** @import { TuttiClient } from "../client.js" */
/** @import { Intent, Member, Role } from "../wire/messages.js" */

const BANS_SHOWN = 100;
/** @type {[Role, string][]} */
const ROLES = [
  ["host", "Make a host"],
  ["dj", "Make a DJ"],
  ["listener", "Make a listener"],
];

/**
 * @param {TuttiClient} client
 * @param {Member} member
 */
export function moderationChoices(client, { id, name, role, muted, link }) {
  /**
   * Sends an intent, and may then offer to replace the member's link. With that link, the member
   * could come back from another browser.
   * @param {Intent} intent
   * @param {boolean} offersNewLink
   */
  async function send(intent, offersNewLink) {
    const { outcome } = await client.send(intent);
    if (outcome !== "applied" || !offersNewLink || !link) return;
    const kind = link === "dj" ? "DJ" : link;
    showChoices(
      `Replace the ${kind} link?`,
      [{ label: "Replace the link", run: () => replaceLink(client, link) }],
      `${name} still has it, and could use it from another browser. The stream address is replaced too. Everyone who is here stays.`,
    );
  }
  const ban = {
    label: "Ban",
    isDestructive: true,
    run: () => send({ type: "ban", member: id }, true),
  };
  return [
    ...ROLES.filter(([other]) => other !== role).map(([other, label]) => ({
      label,
      run: () =>
        send(
          { type: "setRole", member: id, role: other },
          link !== "listener" && other !== "host" && other !== link,
        ),
    })),
    {
      label: muted ? "Unmute" : "Mute",
      run: () => send({ type: "mute", member: id, muted: !muted }, false),
    },
    {
      label: "Remove from the room",
      isDestructive: true,
      run: () => send({ type: "removeMember", member: id }, link !== "listener"),
    },
    {
      ...ban,
      run: () =>
        showChoices(
          `Ban ${name}?`,
          [ban],
          "No link lets this device back. Their chat, votes and queued tracks go too.",
        ),
    },
  ];
}

/** @param {TuttiClient} client */
export async function showBans(client) {
  try {
    /** @type {{ total: number, members: Member[] }} */
    const { total, members } = await client.api.call("GET", `${client.roomPath}/bans`, {
      query: { limit: BANS_SHOWN },
    });
    const choices = members.map(({ id, name }) => ({
      label: `Unban ${name}`,
      run: () => client.send({ type: "unban", member: id }),
    }));
    let explanation = "";
    if (total === 0) explanation = "Nobody is banned.";
    else if (total > members.length) explanation = `The first ${members.length} of ${total}.`;
    showChoices("Banned devices", choices, explanation);
  } catch (error) {
    client.reportError(error);
  }
}
