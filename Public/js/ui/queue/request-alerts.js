import { authorName, t } from "../../core/language.js";
import { element, setText } from "../dom.js";
import { titleOf } from "../row.js";
import { showToast } from "../toast.js";
import { watch } from "../watch.js";
import { acceptRequest } from "./rows.js";

/**
 * Tells DJs of requests: a count on the queue's button, and a toast that accepts a new one.
 * @param {import("../../client.js").TuttiClient} client
 */
export function mountRequestAlerts(client) {
  const badge = element("request-badge", HTMLElement);
  /** Null until the first list has come, whose requests are not new. */
  let newestSeen = /** @type {number | null} */ (null);
  watch(client, ["requests", "rights"], () => {
    const { requests } = client.party;
    const { dj } = client.rights;
    setText(badge, dj && requests?.total ? String(requests.total) : "");
    if (!requests) return;
    const { newest } = requests;
    const isNew = newest && newestSeen !== null && newest.id > newestSeen;
    newestSeen = Math.max(newestSeen ?? 0, newest?.id ?? 0);
    if (!isNew || !dj || !element("tv", HTMLElement).hidden) return;
    if (newest.by.id === client.me?.id) return;
    const values = { name: authorName(newest.by), title: titleOf(newest.track) };
    showToast(t("{name} asks for “{title}”.", values), {
      label: t("Accept"),
      run: () => acceptRequest(client, newest, false),
    });
  });
}
