import { mountChat } from "./chat.js";
import { mountDeviceCheck } from "./device-check.js";
import { mountDeviceSettings } from "./device-settings.js";
import { drawIcons } from "./icons.js";
import { mountInvite } from "./invite.js";
import { mountLibrary } from "./library/panel.js";
import { mountLiveSheet } from "./live/sheet.js";
import { mountTalkButton } from "./live/talk-button.js";
import { mountManualTuning } from "./manual-tuning.js";
import { mountMediaSession } from "./media-session.js";
import { mountMembers } from "./members.js";
import { mountNavigation } from "./navigation.js";
import { mountOptions } from "./options.js";
import { mountPlayer } from "./player/panel.js";
import { mountQueue } from "./queue/panel.js";
import { mountQuiz } from "./quiz/panel.js";
import { mountReactions } from "./reactions.js";
import { mountRoomTuning } from "./room-tuning.js";
import { mountShortcuts } from "./shortcuts.js";
import { mountStatus } from "./status.js";
import { mountUpgrade } from "./upgrade.js";
import { mountUploads } from "./uploads.js";
import { mountVolume } from "./volume.js";

/** @param {import("../client.js").TuttiClient} client May have connected already. */
export function mountPage(client) {
  drawIcons();
  mountNavigation(client);
  mountPlayer(client);
  mountQuiz(client);
  mountVolume(client);
  mountLiveSheet(client);
  mountTalkButton(client);
  mountReactions(client);
  mountQueue(client);
  mountUploads(client, mountLibrary(client));
  const { adjust } = mountDeviceSettings(client);
  mountManualTuning(client);
  mountRoomTuning(client);
  mountDeviceCheck(client);
  mountMembers(client, adjust);
  mountChat(client);
  mountOptions(client);
  mountInvite(client);
  mountMediaSession(client);
  mountShortcuts(client);
  mountStatus(client);
  mountUpgrade(client);
}
