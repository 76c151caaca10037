import { countOf } from "../../core/format.js";
import { element } from "../dom.js";
import { gripButton, mountDragging } from "../list/drag.js";
import { Selection } from "../list/selection.js";
import { VirtualList } from "../list/virtual-list.js";
import { editQueue, musicOf } from "../play-choices.js";
import { addToPlaylistChoice } from "../playlist-saving.js";
import { lengthOf, rowElement, thumbnail, titleOf } from "../row.js";
import { isInLibrary, showTrackMenu } from "../track-menu.js";
import { watch } from "../watch.js";

/** @import { Entry } from "../../wire/messages.js" */
/** @import { Choice } from "../sheet.js" */

/**
 * The list of what is to come, whose rows can be played, moved and removed, alone or several at once.
 * @param {import("../../client.js").TuttiClient} client
 */
export function createUpcomingList(client) {
  /** @type {VirtualList<Entry>} */
  const list = new VirtualList(element("upcoming", HTMLElement), render, {
    context: () => client.rights,
    keyOf: ({ id }) => id,
  });
  const selection = new Selection(
    list,
    (entry) => (canEdit(entry) ? entry.id : null),
    (chosen) => {
      const entries = chosen.map(({ row }) => row);
      const tracks = entries.flatMap(({ track }) => (track && isInLibrary(track) ? track : []));
      const { play, next, remove } = choicesFor(entries);
      const save =
        tracks.length > 0 &&
        addToPlaylistChoice(client, musicOf(countOf(tracks.length, "track"), tracks));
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
      ? `“${titleOf(entries[0].track)}”`
      : countOf(entries.length, "track");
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
        label: "Play",
        icon: "play",
        run: () => editQueue(client, [{ type: "playNow", entries }], `Playing ${name}.`),
      },
      next: mayEdit && {
        label: "Play next",
        icon: "playNext",
        run: () =>
          editQueue(client, [{ type: "move", entries, next: true }], `Playing ${name} next.`),
      },
      remove: mayEdit && {
        label: "Remove",
        icon: "clear",
        isDestructive: true,
        run: () => editQueue(client, [{ type: "remove", entries }], `Removed ${name}.`),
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
    editQueue(client, [{ type: "move", entries, [side]: neighbour.id }], `Moved ${nameOf(moved)}.`);
  }

  /**
   * @param {Entry} entry
   * @param {number} index
   */
  function render(entry, index) {
    const { track, addedBy } = entry;
    const mayEdit = canEdit(entry);
    function openMenu() {
      const { play, next, remove } = choicesFor([entry]);
      const [above, below] = [list.rows?.at(index - 1), list.rows?.at(index + 1)];
      showTrackMenu(
        client,
        track,
        [play, index > 0 && next, remove],
        [
          mayEdit &&
            above && { label: "Move up", icon: "up", run: () => move([entry], above, "before") },
          mayEdit &&
            below && { label: "Move down", icon: "down", run: () => move([entry], below, "after") },
          mayEdit && selection.choice(index),
        ],
      );
    }
    const title = titleOf(track);
    const details = [track?.artists.join(", "), lengthOf(track), addedBy?.name];
    const onclick = (client.rights.canEnqueue || client.rights.canBrowse) && openMenu;
    return rowElement({ leading: thumbnail(client, track), title, details, onclick }, [
      mayEdit && gripButton(title),
    ]);
  }

  mountDragging(list, (from, to) => {
    const moved = selection.including(from).map(({ row }) => row);
    move(moved, list.drawn.get(to)?.row ?? list.rows?.at(to), to < from ? "before" : "after");
  });
  // A chosen entry that has begun to play is no longer in the list.
  watch(client, ["playback"], () => selection.drop(client.state?.entry));
  return list;
}
