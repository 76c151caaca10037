import { PACKET_FRAMES, STREAM_RATE } from "../core/stream.js";
import { ascii, concat } from "./bytes.js";

const FIRST_PAGE = 2;
const LAST_PAGE = 4;
/** A page has 255 segments, and an Opus packet needs 6 at most. */
const PACKETS_PER_PAGE = 40;

const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte << 24;
  for (let bit = 0; bit < 8; bit++) crc = crc < 0 ? (crc << 1) ^ 0x04c11db7 : crc << 1;
  return crc;
});

/** Version 1, two channels, nothing to skip, the sample rate, no gain, the plain stereo mapping. */
export const OPUS_HEAD = Uint8Array.of(
  ...ascii("OpusHead"),
  1,
  2,
  0,
  0,
  STREAM_RATE & 255,
  STREAM_RATE >> 8,
  0,
  0,
  0,
  0,
  0,
);
const NO_TAGS = Uint8Array.of(...ascii("OpusTags"), ...new Uint8Array(8));

/**
 * Wraps raw packets as an Ogg Opus file (RFC 7845) that decodes to all of their frames.
 * @param {Uint8Array[]} packets
 */
export function oggOpusFile(packets) {
  const pages = [page([OPUS_HEAD], 0, 0, FIRST_PAGE), page([NO_TAGS], 1, 0, 0)];
  for (let first = 0; first < packets.length; first += PACKETS_PER_PAGE) {
    const end = Math.min(first + PACKETS_PER_PAGE, packets.length);
    pages.push(
      page(
        packets.slice(first, end),
        pages.length,
        end * PACKET_FRAMES,
        end === packets.length ? LAST_PAGE : 0,
      ),
    );
  }
  return concat(pages).buffer;
}

/**
 * @param {Uint8Array[]} packets
 * @param {number} sequence
 * @param {number} framesSoFar
 * @param {number} flags
 */
function page(packets, sequence, framesSoFar, flags) {
  const segments = packets.flatMap(({ length }) => [
    ...Array(Math.floor(length / 255)).fill(255),
    length % 255,
  ]);
  const header = Uint8Array.of(
    ...ascii("OggS"),
    0,
    flags,
    ...new Uint8Array(20),
    segments.length,
    ...segments,
  );
  const bytes = concat([header, ...packets]);
  const view = new DataView(bytes.buffer);
  view.setUint32(6, framesSoFar, true);
  view.setUint32(18, sequence, true);
  view.setUint32(
    22,
    bytes.reduce((crc, byte) => (crc << 8) ^ CRC_TABLE[(crc >>> 24) ^ byte], 0),
    true,
  );
  return bytes;
}
