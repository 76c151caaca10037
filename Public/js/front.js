import { formatBytes } from "./core/format.js";
import { currentLocale, t } from "./core/language.js";
import { Api } from "./net/api.js";
import { DeviceStore } from "./net/device-store.js";
import { element, setText } from "./ui/dom.js";
import { loadLanguage } from "./ui/language.js";

const server = new URL(".", location.href);
await loadLanguage(new DeviceStore(server));
const api = new Api(server, () => null);

/**
 * Makes a form post its one field to `path`, and then open the room that the server answers with.
 * @param {string} id
 * @param {string} path
 * @param {string} field
 * @param {"listenKey" | "hostKey"} key
 */
function bindJoinForm(id, path, field, key) {
  const form = element(id, HTMLFormElement);
  let isWaiting = false;
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (isWaiting) return;
    isWaiting = true;
    try {
      const room = await api.call("POST", path, {
        body: JSON.stringify({ [field]: new FormData(form).get(field) }),
      });
      location.assign(api.url(`r/${room.id}#${room[key]}`));
    } catch (error) {
      setText(element(`${id}-problem`, HTMLElement), /** @type {Error} */ (error).message);
    }
    isWaiting = false;
  };
}

bindJoinForm("join", "api/join", "code", "listenKey");
bindJoinForm("create", "api/rooms", "name", "hostKey");
api.call("GET", "api/server").then(
  ({ openRooms }) => {
    if (!openRooms) return;
    const { quotaBytes, lifetime } = openRooms;
    const [count, unit] =
      lifetime < 7200 ? [lifetime / 60, "minute"] : [Math.floor(lifetime / 3600), "hour"];
    const time = count.toLocaleString(currentLocale(), {
      style: "unit",
      unit,
      unitDisplay: "long",
    });
    setText(
      element("terms", HTMLElement),
      t("It plays what you and your guests upload, up to {size}, and lasts {time}.", {
        size: formatBytes(quotaBytes),
        time,
      }),
    );
    element("create", HTMLElement).hidden = false;
  },
  () => {},
);
