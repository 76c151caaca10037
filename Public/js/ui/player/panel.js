import { nextSegmentStart, rateAt } from "../../core/timeline.js";
import { TrackDetailsCache } from "../../net/track-details.js";
import { mountLights } from "../lights.js";
import { mountTv } from "../tv.js";
import { watch } from "../watch.js";
import { Cards } from "./cards.js";
import { mountEpisodeControls } from "./episode-controls.js";
import { mountCardGestures } from "./gestures.js";
import { mountLiveBar } from "./live-bar.js";
import { mountLyrics } from "./lyrics.js";
import { mountProgress } from "./progress.js";
import { RedrawTimer } from "./redraw-timer.js";
import { mountScrubber } from "./scrubber.js";
import { mountSliderOverlays } from "./slider-overlays.js";
import { mountTransport } from "./transport.js";

/**
 * The views that follow the timeline. While the room plays and the page is visible, they are drawn
 * when the first of them will have changed.
 * @param {import("../../client.js").TuttiClient} client
 */
export function mountPlayer(client) {
  const trackDetails = new TrackDetailsCache(client.api);
  const cards = new Cards(client, trackDetails);
  const drawOverlays = mountSliderOverlays(client, trackDetails);
  const drawProgress = mountProgress(client, draw);
  const drawTransport = mountTransport(client);
  const drawLiveBar = mountLiveBar(client);
  const drawTv = mountTv(client, draw);
  const drawLyrics = mountLyrics(client, trackDetails, draw);
  const drawLights = mountLights(client, draw);
  const timer = new RedrawTimer(draw);

  function draw() {
    timer.set(Infinity);
    const { state, serverTime, moment } = client;
    if (!state || !moment || client.connection.status === "refused") return;
    // The tab's title is seen even while the page is not.
    cards.draw(moment);
    if (document.hidden) return;
    drawOverlays(moment.track);
    drawTransport(moment);
    drawLiveBar(moment);
    // Each of these returns for how many seconds of the track it will look the same.
    const unchanged = [drawProgress, drawTv, drawLyrics, drawLights].map((paint) => paint(moment));
    if (!moment.playing) return;
    const untilChange = Math.min(...unchanged) / (rateAt(state, serverTime) || 1);
    timer.set(Math.min(untilChange, nextSegmentStart(state, serverTime) - serverTime));
  }

  mountEpisodeControls(client);
  mountCardGestures(cards, mountScrubber(client, trackDetails));
  // A hidden page gets no display frames, so the probes keep its title up with the timeline.
  watch(
    client,
    ["playback", "queue", "requests", "room", "line", "quiz", "rights", "connection", "clock"],
    draw,
  );
  document.addEventListener("visibilitychange", draw);
}
