import { countOf, formatDate } from "../../core/format.js";
import { clamp } from "../../core/statistics.js";
import { create, iconButton } from "../dom.js";
import { enqueueChoices, lengthOf, previewChoice, rowElement, thumbnail, titleOf } from "../row.js";
import { showChoices } from "../sheet.js";
import { makeDraggable } from "./drag.js";

/** @import { TuttiClient } from "../../client.js" */
/** @import { Entry, Request } from "../../wire/messages.js" */

/**
 * @param {TuttiClient} client
 * @param {Entry} entry
 * @param {number} index
 * @param {import("../virtual-list.js").VirtualList<Entry>} list
 */
export function entryRow(client, { id, track, addedBy }, index, list) {
  const { canArrange, canEnqueue } = client.rights;
  const canEdit = canArrange || (canEnqueue && addedBy?.id === client.me?.id);
  const title = titleOf(track);
  /**
   * The intent names a neighbour and not an index, so it stays right if the queue changes
   * meanwhile.
   */
  const moveBy = (/** @type {number} */ steps) => {
    const other = list.rows?.at(clamp(index + steps, 0, (list.rows.count ?? 0) - 1));
    if (other && other.id !== id)
      client.send({ type: "move", entry: id, [steps < 0 ? "before" : "after"]: other.id });
  };
  const choices = [
    canArrange &&
      !client.state?.live?.holdsRoom && {
        label: "Play now",
        run: () => {
          client.send({ type: "jump", entry: id });
          client.send({ type: "play" });
        },
      },
    canEdit &&
      index > 0 && {
        label: "Play next",
        run: () => client.send({ type: "move", entry: id, next: true }),
      },
    canEdit && index > 0 && { label: "Move up", run: () => moveBy(-1) },
    canEdit && { label: "Move down", run: () => moveBy(1) },
    previewChoice(client, track),
    canEdit && {
      label: "Remove",
      isDestructive: true,
      run: () => client.send({ type: "remove", entry: id }),
    },
  ];
  const onclick = choices.some(Boolean) && (() => showChoices(title, choices));
  const grip = canEdit && iconButton("grip", `Move ${title}`, () => {});
  const details = [track?.artists.join(", "), lengthOf(track), addedBy?.name];
  const row = rowElement({ leading: thumbnail(client, track), title, details, onclick }, [grip]);
  if (grip) makeDraggable(row, grip, moveBy);
  return row;
}

/**
 * @param {TuttiClient} client
 * @param {Request} request
 */
export function requestRow(client, { id, track, by, votes, needsApproval }) {
  const title = titleOf(track);
  const hasVoted = client.party.votes?.requests.includes(id) === true;
  const { dj, canRequest } = client.rights;
  const vote = iconButton("vote", `Vote for ${title}, ${countOf(votes, "vote")}`, () =>
    client.send({ type: "vote", request: id, for: !hasVoted }),
  );
  Object.assign(vote, { className: "vote", ariaPressed: String(hasVoted), disabled: !canRequest });
  vote.append(create("span", { textContent: String(votes) }));
  const accept = (/** @type {boolean} */ next) =>
    client.send({ type: "accept", request: id, next });
  const choices = [
    { label: "Add to the queue", run: () => accept(false) },
    { label: "Play next", run: () => accept(true) },
    previewChoice(client, track),
    {
      label: "Decline",
      isDestructive: true,
      run: () => client.send({ type: "decline", request: id }),
    },
  ];
  return rowElement(
    {
      leading: thumbnail(client, track),
      title,
      details: [needsApproval && "Waits for a DJ", track?.artists.join(", "), by.name],
      onclick: dj && (() => showChoices(title, choices)),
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
  const choices = canReplay ? enqueueChoices(client, track) : [];
  return rowElement({
    leading: thumbnail(client, track),
    title: titleOf(track),
    details: [formatDate(date), track?.live && "Live", track?.artists.join(", "), addedBy?.name],
    onclick:
      choices.length > 0 &&
      (() => showChoices(titleOf(track), [...choices, previewChoice(client, track)])),
  });
}
