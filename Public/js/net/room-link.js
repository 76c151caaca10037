/**
 * Parses a link such as `https://host/music/r/ROOM#KEY`.
 * @param {string | URL} link
 */
export function parseRoomLink(link) {
  const url = new URL(link);
  const server = new URL("..", url);
  const roomPath = `api/rooms/${url.pathname.split("/").at(-1)}`;
  const socket = new URL(`${roomPath}/socket`, server);
  socket.protocol = url.protocol === "https:" ? "wss:" : "ws:";
  const key = url.hash
    .slice(1)
    .replace(/%([0-9a-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  return { server, roomPath, socket, key: key || null };
}
