import { formatDate } from "../../core/format.js";
import { authorName, t } from "../../core/language.js";
import { waitsForDj } from "../../core/up-next.js";
import { create, iconButton } from "../dom.js";
import { editQueue, requestChoice, trackChoices } from "../play-choices.js";
import { rowElement, thumbnail, titleOf } from "../row.js";
import { showTrackMenu } from "../track-menu.js";

/** @import { TuttiClient } from "../../client.js" */
/** @import { Entry, Request } from "../../wire/messages.js" */

/**
 * @param {TuttiClient} client
 * @param {Request} request
 */
export function requestRow(client, request) {
  const { id, track, by, votes } = request;
  const title = titleOf(track);
  const hasVoted = client.party.votes?.requests.includes(id) === true;
  const { dj, canRequest, canBrowse } = client.rights;
  const vote = iconButton(
    "up",
    t("Vote for {title}, {count} vote|Vote for {title}, {count} votes", { title, count: votes }),
    () => client.send({ type: "vote", request: id, for: !hasVoted }),
  );
  Object.assign(vote, { className: "vote", ariaPressed: String(hasVoted), disabled: !canRequest });
  vote.append(create("span", { textContent: String(votes) }));
  const accept = (/** @type {boolean} */ next) => acceptRequest(client, request, next);
  const decline = () => client.send({ type: "decline", request: id });
  const openMenu = () =>
    showTrackMenu(client, track, [
      hasVoted && track !== null && requestChoice(client, track),
      dj && { label: t("Add to the queue"), icon: "add", run: () => accept(false) },
      dj && { label: t("Play next"), icon: "playNext", run: () => accept(true) },
      dj && { label: t("Decline"), icon: "close", isDestructive: true, run: decline },
    ]);
  return rowElement(
    {
      leading: thumbnail(client, track),
      title,
      status: waitsForDj(request, client.state) && t("Waits for a DJ"),
      details: [track?.artists.join(", "), authorName(by)],
      onclick: (dj || canBrowse) && openMenu,
    },
    [vote, dj && iconButton("check", t("Accept {title}", { title }), () => accept(false))],
  );
}

/**
 * @param {TuttiClient} client
 * @param {Request} request
 * @param {boolean} next
 */
export function acceptRequest(client, { id, track }, next) {
  const title = titleOf(track);
  return editQueue(
    client,
    [{ type: "accept", request: id, next, start: true }],
    t("Added “{title}”.", { title }),
  );
}

/**
 * @param {TuttiClient} client
 * @param {Entry & { date: number }} play
 */
export function playedRow(client, { track, addedBy, date }) {
  // A DJ's source and an input cannot be played again.
  const canReplay = track && (!track.live || track.live === "station");
  const choices = canReplay ? Object.values(trackChoices(client, track)) : [];
  return rowElement({
    leading: thumbnail(client, track),
    title: titleOf(track),
    details: [
      formatDate(date),
      track?.live && t("Live"),
      track?.artists.join(", "),
      addedBy && authorName(addedBy),
    ],
    onclick: choices.some(Boolean) && (() => showTrackMenu(client, track, choices)),
  });
}
