import { formatBytes } from "../../core/format.js";
import { currentLocale, t } from "../../core/language.js";
import { Api } from "../../net/api.js";
import { element, setText } from "../dom.js";

/**
 * The home page's forms for a room's code, and for a room of one's own where the server allows that.
 * @param {URL} server
 */
export function mountJoinForms(server) {
  const api = new Api(server, () => null);
  bindJoinForm(api, "join", "api/join", "code", "listenKey");
  bindJoinForm(api, "create", "api/rooms", "name", "hostKey");
  api.call("GET", "api/server").then(
    ({ openRooms }) => openRooms && showTerms(openRooms),
    () => {},
  );
}

/**
 * Makes a form post its one field to `path`, and then open the room that the server answers with.
 * @param {Api} api
 * @param {string} id
 * @param {string} path
 * @param {string} field
 * @param {"listenKey" | "hostKey"} key
 */
function bindJoinForm(api, id, path, field, key) {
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

/** @param {{ quotaBytes: number, lifetime: number }} terms */
function showTerms({ quotaBytes, lifetime }) {
  const [count, unit] =
    lifetime < 7200 ? [lifetime / 60, "minute"] : [Math.floor(lifetime / 3600), "hour"];
  const time = count.toLocaleString(currentLocale(), { style: "unit", unit, unitDisplay: "long" });
  setText(
    element("terms", HTMLElement),
    t("It plays what you and your guests upload, up to {size}, and lasts {time}.", {
      size: formatBytes(quotaBytes),
      time,
    }),
  );
  element("create", HTMLElement).hidden = false;
}
