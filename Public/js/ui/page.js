import { chat } from "./chat.js";
import { device } from "./device.js";
import { deviceCheck } from "./device-check.js";
import { drawIcons } from "./icons.js";
import { invite } from "./invite.js";
import { libraryPanel } from "./library/panel.js";
import { mediaSession } from "./media-session.js";
import { members } from "./members.js";
import { options } from "./options.js";
import { playerPanel } from "./player/panel.js";
import { queuePanel } from "./queue/panel.js";
import { quizPanel } from "./quiz/panel.js";
import { reactions } from "./reactions.js";
import { roomTuning } from "./room-tuning.js";
import { shortcuts } from "./shortcuts.js";
import { status } from "./status.js";
import { tuning } from "./tuning.js";
import { upgrade } from "./upgrade.js";
import { uploads } from "./uploads.js";
import { views } from "./views.js";
import { volume } from "./volume.js";

/** @param {import("../client.js").TuttiClient} client It may have connected already. */
export function showPage(client) {
  drawIcons();
  views(client);
  playerPanel(client);
  quizPanel(client);
  volume(client);
  reactions(client);
  queuePanel(client);
  uploads(client, libraryPanel(client));
  const { adjust } = device(client);
  tuning(client);
  roomTuning(client);
  deviceCheck(client);
  members(client, adjust);
  chat(client);
  options(client);
  invite(client);
  mediaSession(client);
  shortcuts(client);
  status(client);
  upgrade(client);
  client.dispatchEvent(new Event("change"));
}
