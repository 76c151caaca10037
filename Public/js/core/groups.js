/** @import { HomeRoom, Intent } from "../wire/messages.js" */

/** @typedef {[HomeRoom, Intent]} Step An intent, and the room to send it to. */

/**
 * The rooms by group, each with its leader first. A follower whose leader is not listed stands alone.
 * @param {HomeRoom[]} rooms
 */
export function groupsOf(rooms) {
  const ids = new Set(rooms.map(({ id }) => id));
  const heads = rooms.filter(({ leader }) => !leader || !ids.has(leader.id));
  return heads.map((head) => [head, ...rooms.filter(({ leader }) => leader?.id === head.id)]);
}

/**
 * What makes every room play along with `leader`, or with the room that it follows.
 * @param {HomeRoom[]} rooms
 * @param {HomeRoom} leader
 * @returns {Step[]}
 */
export function stepsToEverywhere(rooms, leader) {
  const id = leader.leader?.id ?? leader.id;
  return rooms
    .filter((room) => room.mayGroup && room.id !== id && room.leader?.id !== id)
    .map((room) => [room, { type: "group", with: id }]);
}

/**
 * What takes a room out of its group. A leader hands its music to the rooms that stay.
 * @param {HomeRoom[]} rooms
 * @param {HomeRoom} room
 * @returns {Step[]}
 */
export function stepsToLeave(rooms, room) {
  const followers = rooms.filter(({ leader }) => leader?.id === room.id);
  if (room.track && followers.length > 0)
    return [[room, { type: "moveMusic", to: followers[0].id }]];
  return [room, ...followers].map((each) => [each, { type: "group", with: null }]);
}

/**
 * @param {HomeRoom[]} rooms
 * @param {string} name
 */
export function hasRoomNamed(rooms, name) {
  const fold = (/** @type {string} */ text) =>
    text.trim().replace(/\s+/g, " ").normalize().toLowerCase();
  return rooms.some((room) => fold(room.name) === fold(name));
}
