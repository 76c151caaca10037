import { t } from "../core/language.js";
import { replaceLink } from "./invite.js";
import { showChoices } from "./sheet.js";

/** @import { TuttiClient } from "../client.js" */
/** @import { Intent, Member, Role } from "../wire/messages.js" */

const BANS_SHOWN = 100;
/** @type {[Role, string][]} */
const ROLES = [
  ["host", t("Make a host")],
  ["dj", t("Make a DJ")],
  ["listener", t("Make a listener")],
];
/** @type {Record<string, string>} */
const REPLACE_QUESTIONS = {
  host: t("Replace the host link?"),
  dj: t("Replace the DJ link?"),
  listener: t("Replace the listener link?"),
};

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
    showChoices(
      REPLACE_QUESTIONS[link],
      [{ label: t("Replace the link"), run: () => replaceLink(client, link) }],
      t(
        "{name} still has it, and could use it from another browser. The stream address is replaced too. Everyone who is here stays.",
        { name },
      ),
    );
  }
  const ban = {
    label: t("Ban"),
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
      label: muted ? t("Unmute") : t("Mute"),
      run: () => send({ type: "mute", member: id, muted: !muted }, false),
    },
    {
      label: t("Remove from the room"),
      isDestructive: true,
      run: () => send({ type: "removeMember", member: id }, link !== "listener"),
    },
    {
      ...ban,
      run: () =>
        showChoices(
          t("Ban {name}?", { name }),
          [ban],
          t("No link lets this device back. Their chat, votes and queued tracks go too."),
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
      label: t("Unban {name}", { name }),
      run: () => client.send({ type: "unban", member: id }),
    }));
    let explanation = "";
    if (total === 0) explanation = t("Nobody is banned.");
    else if (total > members.length)
      explanation = t("The first {count} of {total}.", { count: members.length, total });
    showChoices(t("Banned devices"), choices, explanation);
  } catch (error) {
    client.reportError(error);
  }
}
