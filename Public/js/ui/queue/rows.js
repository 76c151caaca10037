import { countOf, formatDate } from "../../core/format.js";
import { create, iconButton } from "../dom.js";
import { editQueue, trackChoices } from "../play-choices.js";
import { rowElement, thumbnail, titleOf } from "../row.js";
import { showTrackMenu } from "../track-menu.js";

/** @import { TuttiClient } from "../../client.js" */
/** @import { Entry, Request } from "../../wire/messages.js" */

/**
 * @param {TuttiClient} client
 * @param {Request} request
 */
export function requestRow(client, { id, track, by, votes, needsApproval }) {
  const title = titleOf(track);
  const hasVoted = client.party.votes?.requests.includes(id) === true;
  const { dj, canRequest, canBrowse } = client.rights;
  const vote = iconButton("up", `Vote for ${title}, ${countOf(votes, "vote")}`, () =>
    client.send({ type: "vote", request: id, for: !hasVoted }),
  );
  Object.assign(vote, { className: "vote", ariaPressed: String(hasVoted), disabled: !canRequest });
  vote.append(create("span", { textContent: String(votes) }));
  const accept = (/** @type {boolean} */ next) =>
    editQueue(client, [{ type: "accept", request: id, next, start: true }], `Added “${title}”.`);
  const decline = () => client.send({ type: "decline", request: id });
  const openMenu = () =>
    showTrackMenu(client, track, [
      dj && { label: "Add to the queue", icon: "add", run: () => accept(false) },
      dj && { label: "Play next", icon: "playNext", run: () => accept(true) },
      dj && { label: "Decline", icon: "close", isDestructive: true, run: decline },
    ]);
  return rowElement(
    {
      leading: thumbnail(client, track),
      title,
      details: [needsApproval && "Waits for a DJ", track?.artists.join(", "), by.name],
      onclick: (dj || canBrowse) && openMenu,
    },
    [vote, dj && iconButton("check", `Accept ${title}`, () => accept(false))],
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
    details: [formatDate(date), track?.live && "Live", track?.artists.join(", "), addedBy?.name],
    onclick: choices.some(Boolean) && (() => showTrackMenu(client, track, choices)),
  });
}
