import { t } from "../../core/language.js";
import { isQuizRunning } from "../../core/quiz.js";
import { coverElement } from "../cover.js";
import { create, iconButton } from "../dom.js";
import { titleElement } from "../row.js";
import { showTrackMenu } from "../track-menu.js";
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
    return { title: t("Guess the song"), byline: t("A quiz is on.") };
  if (!track) return { title: t("Nothing is playing"), byline: t("The queue is empty.") };
  return {
    title: track.title,
    byline: [track.artists.join(", "), track.album].filter(Boolean).join(" · "),
  };
}

/**
 * One track: its cover or, in its place, what is known about it.
 * @param {TuttiClient} client
 * @param {TrackDetailsCache} trackDetails
 * @param {() => Entry} entry Gives the card's entry as it is now.
 */
export function cardElement(client, trackDetails, entry) {
  const { track } = entry();
  const { title, byline } = captionOf(client, track);
  const art = create("div", { className: "art" }, [coverElement(client.api, track, COVER_PIXELS)]);
  const about = create("section", {
    className: "about rows",
    ariaLabel: t("About"),
    tabIndex: 0,
    hidden: true,
  });
  const aboutButton = iconButton("info", t("About this track"), async () => {
    about.hidden = !about.hidden;
    card.dataset.shows = about.hidden ? "cover" : "about";
    aboutButton.ariaPressed = String(!about.hidden);
    if (about.hidden || !track) return;
    if (!about.hasChildNodes()) about.append(create("p", { className: "hint" }, [t("Loading…")]));
    about.replaceChildren(...aboutParts(client, entry(), await trackDetails.details(track)));
  });
  aboutButton.ariaPressed = "false";
  const menuButton = iconButton("more", t("More for this track"), async () => {
    // Only the track's own route says whether it is a favourite.
    const fresh = await client.api.call("GET", `api/tracks/${track?.id}`).catch(() => track);
    showTrackMenu(client, fresh, []);
  });
  menuButton.dataset.for = "canBrowse";
  menuButton.hidden = !client.rights.canBrowse;
  const caption = create("div", { className: "caption" }, [
    create("div", {}, [
      create("h1", {}, [titleElement(title)]),
      create("p", { dir: "auto" }, [byline]),
    ]),
    ...(track ? [aboutButton] : []),
    ...(track && !track.live && !track.upload ? [menuButton] : []),
  ]);
  const card = create("article", { className: "track-card" }, [art, about, caption]);
  return card;
}
