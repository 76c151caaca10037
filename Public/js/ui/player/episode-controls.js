import { formatBytes } from "../../core/format.js";
import { t } from "../../core/language.js";
import { element, setText } from "../dom.js";
import { watch } from "../watch.js";

const BACK_SECONDS = -15;
const FORWARD_SECONDS = 30;

/**
 * The buttons that replace the music's while an episode plays, and the progress of its download.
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
  back.onclick = () => client.send({ type: "seek", by: BACK_SECONDS });
  forward.onclick = () => client.send({ type: "seek", by: FORWARD_SECONDS });

  watch(client, ["playback", "rights", "room"], () => {
    const { track, download, waiting } = client.state ?? {};
    element("player", HTMLElement).classList.toggle("episode", Boolean(track?.podcast));
    older.disabled = !client.rights.canArrange;
    newer.disabled = !client.rights.canArrange;
    element("speed", HTMLSelectElement).disabled = !client.rights.dj || !!client.state?.leader;
    const share = download?.total ? download.bytes / download.total : null;
    const amount =
      share === null ? formatBytes(download?.bytes ?? 0) : `${Math.floor(100 * share)} %`;
    setText(
      line,
      download ? `${waiting ? t("Waiting for the download") : t("Downloading")} · ${amount}` : "",
    );
    element("slider", HTMLElement).style.setProperty(
      "--loaded",
      `${download ? 100 * (share ?? 0) : 100}%`,
    );
  });
}
