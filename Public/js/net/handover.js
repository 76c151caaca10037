// To a browser, the server's https port is another site with its own storage. A handover takes a
// device there as the same member, so that it keeps its role and its delays.
import { DeviceStore } from "./device-store.js";
import { parseRoomLink } from "./room-link.js";

/** It follows the key in the link's fragment, which is never sent to a server. */
const SEPARATOR = "&device&";
const STORE_KEYS = ["token", "name", "delay", "outputs", "channel", "quality", "remote"];

/**
 * This room on the secure port.
 * @param {DeviceStore} store
 * @param {number} port
 */
export function handoverLink(store, port) {
  const values = new URLSearchParams();
  for (const name of STORE_KEYS) {
    const value = store.get(name);
    if (value !== null) values.set(name, value);
  }
  const url = new URL(location.href);
  url.protocol = "https:";
  url.port = String(port);
  url.hash = `${url.hash}${SEPARATOR}${values}`;
  return url;
}

/**
 * Takes a handover out of the page's address, which could otherwise be shared with it. It is kept
 * with this entry of the tab's history. So it outlasts a reload, but a link made by someone else
 * cannot replace a browser's own device.
 */
export function takeHandover() {
  const [key, fresh] = location.hash.split(SEPARATOR);
  if (fresh !== undefined)
    history.replaceState({ handover: fresh }, "", `${location.pathname}${location.search}${key}`);
  const values = history.state?.handover;
  if (values === undefined) return undefined;
  return new DeviceStore(parseRoomLink(location.href).server, new URLSearchParams(values));
}
