import { formatBytes } from "../../core/format.js";
import { element, setText } from "../dom.js";
import { watch } from "../watch.js";

const BACK = -15;
const FORWARD = 30;

/**
 * What an episode has in place of music's buttons, and how far its download has come.
 * @param {import("../../client.js").TuttiClient} client
 */
export function mountEpisodeControls(client) {
  const older = element("older", HTMLButtonElement);
  const back = element("back-15", HTMLButtonElement);
  const forward = element("forward-30", HTMLButtonElement);
  const newer = element("newer", HTMLButtonElement);
  const line = element("download", HTMLElement);
  older.onclick = () => client.send({ type: "olderEpisode", from: client.moment?.entry });
  newer.onclick = () => client.send({ type: "newerEpisode", from: client.moment?.entry });
  back.onclick = () => client.send({ type: "seek", by: BACK });
  forward.onclick = () => client.send({ type: "seek", by: FORWARD });

  watch(client, ["playback", "rights"], () => {
    const { track, download, waiting } = client.state ?? {};
    element("player", HTMLElement).classList.toggle("episode", Boolean(track?.podcast));
    older.disabled = newer.disabled = !client.rights.canArrange;
    element("speed", HTMLSelectElement).disabled = !client.rights.dj;
    const share = download?.total ? download.bytes / download.total : null;
    const amount =
      share === null ? formatBytes(download?.bytes ?? 0) : `${Math.floor(100 * share)} %`;
    setText(
      line,
      download ? `${waiting ? "Waiting for the download" : "Downloading"} · ${amount}` : "",
    );
    element("slider", HTMLElement).style.setProperty(
      "--loaded",
      `${download ? 100 * (share ?? 0) : 100}%`,
    );
  });
}
