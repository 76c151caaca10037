// To a browser, the server's https port is another site with its own storage. A handover takes a
// device there as the same member, so that it keeps its role and its delays.
import { DeviceStore } from "./device-store.js";
import { parseRoomLink } from "./room-link.js";

/**
 * Parts the key from the device's values in the link's fragment, which is never sent to a server.
 */
const SEPARATOR = "&device&";
const STORE_KEYS = ["token", "name", "delay", "outputs", "channel", "quality", "remote"];

/**
 * A link to this room on the secure port, which carries this device's values.
 * @param {DeviceStore} store
 * @param {number} port
 * @param {string | null} key The key that this page was opened with.
 */
export function handoverLink(store, port, key) {
  const values = new URLSearchParams();
  for (const name of STORE_KEYS) {
    const value = store.get(name);
    if (value !== null) values.set(name, value);
  }
  const url = new URL(location.href);
  url.protocol = "https:";
  url.port = String(port);
  url.hash = `${encodeURIComponent(key ?? "")}${SEPARATOR}${values}`;
  return url;
}

/**
 * Returns a temporary store with a handover's values, if the page was opened with one.
 *
 * The values are taken out of the address, so that sharing the address does not share them. They
 * are kept in this entry of the tab's history. There they outlast a reload, and yet a link made by
 * someone else cannot replace the browser's own device.
 */
export function takeHandover() {
  const [key, fresh] = location.hash.split(SEPARATOR);
  if (fresh !== undefined)
    history.replaceState({ handover: fresh }, "", `${location.pathname}${location.search}${key}`);
  const values = history.state?.handover;
  if (values === undefined) return undefined;
  return new DeviceStore(parseRoomLink(location.href).server, new URLSearchParams(values));
}
