import { TuttiClient } from "./client.js";
import { device } from "./ui/device.js";
import { libraryPanel } from "./ui/library/panel.js";
import { mediaSession } from "./ui/media-session.js";
import { members } from "./ui/members.js";
import { nowPlaying } from "./ui/now-playing.js";
import { options } from "./ui/options.js";
import { progress } from "./ui/progress.js";
import { status } from "./ui/status.js";
import { transport } from "./ui/transport.js";
import { tuning } from "./ui/tuning.js";
import { uploads } from "./ui/uploads.js";
import { volume } from "./ui/volume.js";

const client = new TuttiClient(location.href);
const painters = [nowPlaying(client), progress(client, draw), transport(client)];
let frame = 0;

function draw() {
  cancelAnimationFrame(frame);
  const { moment } = client;
  if (!moment) return;
  for (const paint of painters) paint(moment);
  if (moment.playing) frame = requestAnimationFrame(draw);
}

members(client);
status(client);
volume(client);
tuning(client, device(client));
mediaSession(client);
options(client);
uploads(client, libraryPanel(client));
client.addEventListener("change", draw);
addEventListener("online", () => client.connection.retryNow());
document.addEventListener("visibilitychange", () => {
  if (document.hidden) return;
  client.connection.retryNow();
  client.player?.recover();
});
// Another link to the same room differs only in its key, so the browser would not load it.
addEventListener("hashchange", () => location.reload());
// For the browser's console, and for tests.
Object.assign(globalThis, { tutti: client });
client.connect();
