/**
 * Parses a link such as `https://host/music/r/ROOM#KEY`.
 * @param {string | URL} link
 */
export function parseRoomLink(link) {
  const url = new URL(link);
  const server = new URL("..", url);
  const roomPath = `api/rooms/${url.pathname.split("/").at(-1)}`;
  return { server, roomPath, socket: socketAddress(server, roomPath), key: keyOf(url) };
}

/**
 * @param {URL} server
 * @param {string} path The route that the socket belongs to, such as "api/home".
 */
export function socketAddress(server, path) {
  const socket = new URL(`${path}/socket`, server);
  socket.protocol = server.protocol === "https:" ? "wss:" : "ws:";
  return socket;
}

/** @param {{ hash: string }} link */
export function keyOf({ hash }) {
  const key = hash
    .slice(1)
    .replace(/%([0-9a-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  return key || null;
}
