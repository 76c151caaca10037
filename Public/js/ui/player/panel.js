import { TrackFactsStore } from "../../net/track-facts.js";
import { tv } from "../tv.js";
import { Cards } from "./cards.js";
import { episodeControls } from "./episode-controls.js";
import { deckGestures } from "./gestures.js";
import { outline } from "./outline.js";
import { progress } from "./progress.js";
import { scrubber } from "./scrubber.js";
import { transport } from "./transport.js";

/**
 * All that follows the timeline. It is drawn on each display frame, but only while that moves
 * and the page is seen.
 * @param {import("../../client.js").TuttiClient} client
 */
export function playerPanel(client) {
  const store = new TrackFactsStore(client.api);
  const cards = new Cards(client, store);
  const drawOutline = outline(client, store);
  const drawProgress = progress(client, draw);
  const drawTransport = transport(client);
  const drawTv = tv(client, draw);
  let frame = 0;

  function draw() {
    cancelAnimationFrame(frame);
    const { moment } = client;
    if (!moment || client.connection.status === "refused") return;
    // The tab's title is seen even while the page is not.
    cards.draw(moment);
    if (document.hidden) return;
    drawOutline(moment.track);
    for (const paint of [drawProgress, drawTransport, drawTv]) paint(moment);
    if (moment.playing) frame = requestAnimationFrame(draw);
  }

  episodeControls(client);
  deckGestures(cards, scrubber(client, store));
  client.addEventListener("change", draw);
  document.addEventListener("visibilitychange", draw);
}
