import { nowPlaying } from "./now-playing.js";
import { progress } from "./progress.js";
import { transport } from "./transport.js";

/** @param {import("../../client.js").TuttiClient} client */
export function playerPanel(client) {
  const painters = [nowPlaying(client), progress(client, draw), transport(client)];
  let frame = 0;

  function draw() {
    cancelAnimationFrame(frame);
    const { moment } = client;
    if (!moment) return;
    for (const paint of painters) paint(moment);
    if (moment.playing) frame = requestAnimationFrame(draw);
  }

  client.addEventListener("change", draw);
}
