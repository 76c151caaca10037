import { formatTrackCount } from "../../core/format.js";
import { authorName, t } from "../../core/language.js";
import { element } from "../dom.js";
import { gripButton, mountDragging } from "../list/drag.js";
import { Selection } from "../list/selection.js";
import { VirtualList } from "../list/virtual-list.js";
import { editQueue, musicOf } from "../play-choices.js";
import { addToPlaylistChoice } from "../playlist-saving.js";
import { lengthOf, rowElement, thumbnail, titleOf } from "../row.js";
import { isInLibrary, showTrackMenu } from "../track-menu.js";
import { watch } from "../watch.js";
import { requestRow } from "./rows.js";

/** @import { Entry, Request } from "../../wire/messages.js" */
/** @import { Choice } from "../sheet.js" */

/**
 * The list of what is to come, whose rows can be played, moved and removed, alone or several at once.
 * @param {import("../../client.js").TuttiClient} client
 */
export function createUpcomingList(client) {
  /** @type {VirtualList<Entry | Request>} */
  const list = new VirtualList(element("upcoming", HTMLElement), render, {
    context: (row) => [
      client.rights,
      "votes" in row && [
        client.party.votes?.requests.includes(row.id),
        client.state?.options.autoplay,
      ],
    ],
    keyOf: (row) => `${"votes" in row} ${row.id}`,
  });
  const selection = new Selection(
    list,
    (row) => ("addedBy" in row && canEdit(row) ? row.id : null),
    (chosen) => {
      const entries = entriesIn(chosen.map(({ row }) => row));
      const tracks = entries.flatMap(({ track }) => (track && isInLibrary(track) ? track : []));
      const { play, next, remove } = choicesFor(entries);
      const save =
        tracks.length > 0 &&
        addToPlaylistChoice(client, musicOf(formatTrackCount(tracks.length), tracks));
      return [play, next, save, remove];
    },
  );

  /** @param {Entry} entry */
  function canEdit({ addedBy }) {
    const { canArrange, canEnqueue } = client.rights;
    return canArrange || (canEnqueue && addedBy?.id === client.me?.id);
  }

  /** @param {Entry[]} entries */
  function nameOf(entries) {
    return entries.length === 1
      ? t("“{title}”", { title: titleOf(entries[0].track) })
      : formatTrackCount(entries.length);
  }

  /**
   * @param {Entry[]} chosen
   * @returns {Record<"play" | "next" | "remove", Choice | false>}
   */
  function choicesFor(chosen) {
    const entries = chosen.map(({ id }) => id);
    const name = nameOf(chosen);
    const mayEdit = chosen.every(canEdit);
    return {
      play: client.rights.canPlayNow && {
        label: t("Play"),
        icon: "play",
        run: () =>
          editQueue(client, [{ type: "playNow", entries }], t("Playing {name}.", { name })),
      },
      next: mayEdit && {
        label: t("Play next"),
        icon: "playNext",
        run: () =>
          editQueue(
            client,
            [{ type: "move", entries, next: true }],
            t("Playing {name} next.", { name }),
          ),
      },
      remove: mayEdit && {
        label: t("Remove"),
        icon: "clear",
        isDestructive: true,
        run: () => editQueue(client, [{ type: "remove", entries }], t("Removed {name}.", { name })),
      },
    };
  }

  /**
   * The intent names a neighbour and not an index, so it stays right if the queue changes meanwhile.
   * @param {Entry[]} moved
   * @param {Entry | undefined} neighbour
   * @param {"before" | "after"} side
   */
  function move(moved, neighbour, side) {
    if (!neighbour || moved.length === 0) return;
    const entries = moved.map(({ id }) => id);
    editQueue(
      client,
      [{ type: "move", entries, [side]: neighbour.id }],
      t("Moved {name}.", { name: nameOf(moved) }),
    );
  }

  /**
   * @param {Entry | Request} row
   * @param {number} index
   */
  function render(row, index) {
    if ("votes" in row) return requestRow(client, row);
    const entry = row;
    const { track, addedBy } = entry;
    const mayEdit = canEdit(entry);
    function openMenu() {
      const { play, next, remove } = choicesFor([entry]);
      const [above, below] = [entryFrom(index - 1, -1), entryFrom(index + 1, 1)];
      showTrackMenu(
        client,
        track,
        [play, index > 0 && next, remove],
        [
          mayEdit &&
            above && { label: t("Move up"), icon: "up", run: () => move([entry], above, "before") },
          mayEdit &&
            below && {
              label: t("Move down"),
              icon: "down",
              run: () => move([entry], below, "after"),
            },
          mayEdit && selection.choice(index),
        ],
      );
    }
    const title = titleOf(track);
    const details = [track?.artists.join(", "), lengthOf(track), addedBy && authorName(addedBy)];
    const onclick = (client.rights.canEnqueue || client.rights.canBrowse) && openMenu;
    return rowElement({ leading: thumbnail(client, track), title, details, onclick }, [
      mayEdit && gripButton(title),
    ]);
  }

  /**
   * The entry at an index, or the nearest beyond the requests there, which have no place in the queue.
   * @param {number} index
   * @param {number} step
   * @returns {Entry | undefined}
   */
  function entryFrom(index, step) {
    const row = list.drawn.get(index)?.row ?? list.rows?.at(index);
    return row && "votes" in row ? entryFrom(index + step, step) : row;
  }

  mountDragging(list, (from, to) => {
    const moved = entriesIn(selection.including(from).map(({ row }) => row));
    const neighbour = entryFrom(to, Math.sign(from - to));
    if (neighbour?.id !== entryFrom(from, 1)?.id)
      move(moved, neighbour, to < from ? "before" : "after");
  });
  // A chosen entry that has begun to play is no longer in the list.
  watch(client, ["playback"], () => selection.drop(client.state?.entry));
  return list;
}

/** @param {(Entry | Request)[]} rows */
function entriesIn(rows) {
  return rows.flatMap((row) => ("addedBy" in row ? row : []));
}
