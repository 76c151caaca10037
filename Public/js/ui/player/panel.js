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
import { mountScrubber } from "./scrubber.js";
import { mountSliderOverlays } from "./slider-overlays.js";
import { mountTransport } from "./transport.js";

/**
 * The views that follow the timeline. They are drawn on each display frame, but only while the room
 * plays and the page is visible.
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
  let frame = 0;

  function draw() {
    cancelAnimationFrame(frame);
    const { moment } = client;
    if (!moment || client.connection.status === "refused") return;
    // The tab's title is seen even while the page is not.
    cards.draw(moment);
    if (document.hidden) return;
    drawOverlays(moment.track);
    for (const paint of [drawProgress, drawTransport, drawLiveBar, drawTv, drawLyrics, drawLights])
      paint(moment);
    if (moment.playing) frame = requestAnimationFrame(draw);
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
