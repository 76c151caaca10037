import { formatBytes } from "./core/format.js";
import { Api } from "./net/api.js";
import { element, setText } from "./ui/dom.js";

const api = new Api(new URL(".", location.href), () => null);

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
    const lifetimeText =
      lifetime < 7200 ? `${lifetime / 60} minutes` : `${Math.floor(lifetime / 3600)} hours`;
    setText(
      element("terms", HTMLElement),
      `It plays what you and your guests upload, up to ${formatBytes(quotaBytes)}, and lasts ${lifetimeText}.`,
    );
    element("create", HTMLElement).hidden = false;
  },
  () => {},
);
