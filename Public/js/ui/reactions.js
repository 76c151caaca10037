import { currentLocale, t } from "../core/language.js";
import { create, element, setAttribute, setText } from "./dom.js";
import { watch } from "./watch.js";

const MAX_BUBBLES = 24;
const MAX_BUBBLES_PER_TALLY = 4;
const BUBBLE_MS = 1800;

/**
 * The emoji buttons with their counts, the emoji that float up as people press them, and the vote
 * to skip.
 * @param {import("../client.js").TuttiClient} client
 */
export function mountReactions(client) {
  const bar = element("reactions", HTMLElement);
  const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
  /** @type {Map<string, HTMLElement>} */
  const counters = new Map();
  /** @type {import("../wire/messages.js").Tally | null} */
  let lastTally = null;

  /** @param {string} emoji */
  function floatBubble(emoji) {
    const overlay = element(element("tv", HTMLElement).hidden ? "sky" : "tv-sky", HTMLElement);
    if (reducedMotion.matches || document.hidden || overlay.children.length >= MAX_BUBBLES) return;
    const bubble = create("span", { textContent: emoji });
    overlay.append(bubble);
    bubble.style.left = `${10 + 80 * Math.random()}%`;
    const keyframes = {
      translate: ["0 0", `${60 * Math.random() - 30}px -45vh`],
      opacity: [0, 1, 1, 0],
    };
    const animation = bubble.animate(keyframes, {
      duration: BUBBLE_MS,
      delay: 300 * Math.random(),
      easing: "ease-out",
    });
    animation.onfinish = () => bubble.remove();
  }

  /** @param {string} emoji */
  function counterOf(emoji) {
    const counter = counters.get(emoji) ?? create("span", { className: "hint" });
    if (!counters.has(emoji))
      bar.append(
        create("button", { type: "button", onclick: () => client.send({ type: "react", emoji }) }, [
          emoji,
          counter,
        ]),
      );
    counters.set(emoji, counter);
    return counter;
  }

  watch(client, ["tally", "rights"], () => {
    const { tally } = client.party;
    for (const [emoji, count] of Object.entries(tally?.reactions ?? {})) {
      setText(
        counterOf(emoji),
        count ? count.toLocaleString(currentLocale(), { notation: "compact" }) : "",
      );
      if (!lastTally) continue;
      const before = lastTally.entry === tally?.entry ? lastTally.reactions[emoji] : 0;
      const added = count - before;
      for (let index = 0; index < Math.min(added, MAX_BUBBLES_PER_TALLY); index++)
        floatBubble(emoji);
    }
    for (const button of bar.querySelectorAll("button")) button.disabled = !client.rights.canPost;
    lastTally = tally;
  });

  const skip = element("vote-skip", HTMLButtonElement);
  const hasVoted = () => client.party.votes?.skip === client.party.tally?.entry;
  skip.onclick = () =>
    client.send({ type: "voteSkip", entry: client.party.tally?.entry, for: !hasVoted() });
  watch(client, ["tally", "votes", "rights"], () => {
    const { skipVotes = 0, skipVotesNeeded = 1, entry = null } = client.party.tally ?? {};
    // A member who can skip outright sees the button only once someone has voted.
    skip.hidden = !client.rights.canVoteToSkip || (client.canControl && skipVotes === 0);
    skip.disabled = entry === null;
    setAttribute(skip, "aria-pressed", entry !== null && hasVoted());
    setText(
      element("skip-count", HTMLElement),
      t("Vote to skip · {count} of {total}", { count: skipVotes, total: skipVotesNeeded }),
    );
  });
}
