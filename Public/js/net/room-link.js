/**
 * Takes apart a link such as `https://host/music/r/ROOM#KEY`.
 * @param {string | URL} link
 */
export function parseRoomLink(link) {
  const url = new URL(link);
  const server = new URL("..", url);
  const socket = new URL(`api/rooms/${url.pathname.split("/").at(-1)}/socket`, server);
  socket.protocol = url.protocol === "https:" ? "wss:" : "ws:";
  const key = url.hash
    .slice(1)
    .replace(/%([0-9a-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  return { server, socket, key: key || null };
}
