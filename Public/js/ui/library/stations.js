import { t } from "../../core/language.js";
import { addressForm, deleteChoice } from "./forms.js";
import { addHeader } from "./header.js";
import { addTrackList } from "./tracks.js";

/** @import { Track } from "../../wire/messages.js" */

/** The server does not announce new stations, so an open list is loaded again this often. */
const POLL_MS = 5000;

/** @type {import("./panel.js").ScreenBuilder} */
export function stationsScreen(screen) {
  const { client } = screen;
  const path = "api/stations";
  addHeader(screen, { title: t("Radio") });
  const form = addressForm(
    {
      label: t("Address of a station"),
      placeholder: t("Stream, .pls or .m3u"),
      waitText: t("Trying the station…"),
    },
    async (url) => {
      const { title } = await client.api.call("POST", path, { body: JSON.stringify({ url }) });
      return t("Added {name}.", { name: title });
    },
  );
  screen.add(form);
  const menu = (/** @type {Track} */ { id, title }) => [
    !form.hidden && deleteChoice(client, `${path}/${id}`, title),
  ];
  /** @param {{ mayAdd: boolean }} answer */
  function onAnswer({ mayAdd }) {
    form.hidden = !mayAdd;
    screen.refreshIn(POLL_MS);
  }
  screen.fill(
    addTrackList(screen, { menu }),
    { path, field: "stations", onAnswer },
    t("There are no stations yet. The admin adds them by their addresses."),
  );
}
