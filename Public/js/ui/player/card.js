import { isQuizRunning } from "../../core/quiz.js";
import { coverElement } from "../cover.js";
import { create } from "../dom.js";
import { tabs } from "../tabs.js";
import { aboutParts } from "./about.js";

/** @import { TuttiClient } from "../../client.js" */
/** @import { TrackDetailsCache } from "../../net/track-details.js" */
/** @import { Entry, Track } from "../../wire/messages.js" */

export const COVER_PIXELS = 900;

/**
 * @param {TuttiClient} client
 * @param {Track | null} track
 */
export function captionOf(client, track) {
  if (isQuizRunning(client.state?.quiz))
    return { title: "Guess the song", byline: "A quiz is on." };
  if (!track) return { title: "Nothing is playing", byline: "The queue is empty." };
  return {
    title: track.title,
    byline: [track.artists.join(", "), track.album].filter(Boolean).join(" · "),
  };
}

/**
 * One track, with a tab for its cover and one about it.
 * @param {TuttiClient} client
 * @param {TrackDetailsCache} trackDetails
 * @param {() => Entry} entry Gives the card's entry as it is now.
 */
export function cardElement(client, trackDetails, entry) {
  const { track } = entry();
  const { title, byline } = captionOf(client, track);
  const art = create("div", { className: "art", role: "tabpanel", ariaLabel: "Player" }, [
    coverElement(client.api, track, COVER_PIXELS),
  ]);
  const about = create("div", {
    className: "about rows",
    role: "tabpanel",
    ariaLabel: "About",
    tabIndex: 0,
  });
  const bar = create(
    "div",
    { className: "tabs", hidden: !track },
    ["Player", "About"].map((name) => {
      const tab = create("button", { type: "button" }, [name]);
      tab.dataset.tab = name.toLowerCase();
      return tab;
    }),
  );
  const caption = create("div", { className: "caption" }, [
    create("h1", { dir: "auto", title }, [title]),
    create("p", { dir: "auto" }, [byline]),
  ]);
  const card = create("article", { className: "track-card" }, [bar, art, about, caption]);
  const selectTab = tabs(bar, async (name) => {
    card.dataset.shows = name;
    about.hidden = name !== "about";
    if (about.hidden || !track) return;
    if (!about.hasChildNodes()) about.append(create("p", { className: "hint" }, ["Loading…"]));
    about.replaceChildren(...aboutParts(client, entry(), await trackDetails.details(track)));
  });
  selectTab("player");
  return card;
}
