import { PACKET_FRAMES, STREAM_RATE } from "../core/stream.js";
import { ascii, bigEndian, bigEndianFloat, concat } from "./bytes.js";

const STEREO_LAYOUT = (101 << 16) | 2;

/**
 * Wraps raw packets as a file in Apple's Core Audio Format, which iOS has read Opus from since
 * version 11.
 * @param {Uint8Array[]} packets
 */
export function cafOpusFile(packets) {
  const words = (/** @type {number[]} */ values) => values.map((value) => bigEndian(value, 4));
  return concat([
    ascii("caff"),
    // Version 1, with no flags.
    Uint8Array.of(0, 1, 0, 0),
    // No flags, packets of any size, their frames, two channels, and no bit depth.
    chunk("desc", [
      bigEndianFloat(STREAM_RATE),
      ascii("opus"),
      ...words([0, 0, PACKET_FRAMES, 2, 0]),
    ]),
    chunk("chan", words([STEREO_LAYOUT, 0, 0])),
    chunk("pakt", [
      bigEndian(packets.length, 8),
      bigEndian(packets.length * PACKET_FRAMES, 8),
      // No frames to drop at either end.
      ...words([0, 0]),
      ...packets.map(({ length }) => packetSize(length)),
    ]),
    // The data starts with a count of edits.
    chunk("data", [bigEndian(0, 4), ...packets]),
  ]).buffer;
}

/**
 * @param {string} type
 * @param {Uint8Array[]} parts
 */
function chunk(type, parts) {
  const body = concat(parts);
  return concat([ascii(type), bigEndian(body.length, 8), body]);
}

/**
 * Encodes a size as seven bits to a byte, with the top bit set on all but the last.
 * @param {number} size An Opus packet has 1,275 bytes at most.
 */
function packetSize(size) {
  return size < 128 ? Uint8Array.of(size) : Uint8Array.of(0x80 | (size >> 7), size & 0x7f);
}
