import { PACKET_FRAMES, STREAM_RATE } from "../core/stream.js";
import { ascii, bigEndian, bigEndianFloat, concat } from "./bytes.js";
import { OPUS_HEAD } from "./ogg-opus.js";

/** Element ids, from RFC 8794 and RFC 9559. */
const ID = {
  ebml: 0x1a45dfa3,
  docType: 0x4282,
  docTypeVersion: 0x4287,
  docTypeReadVersion: 0x4285,
  segment: 0x18538067,
  info: 0x1549a966,
  timestampScale: 0x2ad7b1,
  duration: 0x4489,
  muxingApp: 0x4d80,
  writingApp: 0x5741,
  tracks: 0x1654ae6b,
  trackEntry: 0xae,
  trackNumber: 0xd7,
  trackUid: 0x73c5,
  trackType: 0x83,
  codecId: 0x86,
  codecPrivate: 0x63a2,
  codecDelay: 0x56aa,
  seekPreRoll: 0x56bb,
  audio: 0xe1,
  samplingFrequency: 0xb5,
  channels: 0x9f,
  cluster: 0x1f43b675,
  timestamp: 0xe7,
  simpleBlock: 0xa3,
};
const PACKET_MS = (1000 * PACKET_FRAMES) / STREAM_RATE;
const NANOSECONDS_PER_MS = 1e6;
const AUDIO_TRACK = 2;
const FIRST_TRACK = 0x81;
const KEYFRAME = 0x80;
/** Marks a size as four bytes long. */
const FOUR_BYTE_SIZE = 0x10000000;

/**
 * Wraps raw packets as a WebM file that decodes to all of their frames.
 * @param {Uint8Array[]} packets Less than 32 s of audio, because all go into one cluster.
 */
export function webmOpusFile(packets) {
  const header = element(ID.ebml, [
    element(ID.docType, [ascii("webm")]),
    integer(ID.docTypeVersion, 4),
    integer(ID.docTypeReadVersion, 2),
  ]);
  const info = element(ID.info, [
    integer(ID.timestampScale, NANOSECONDS_PER_MS),
    element(ID.duration, [bigEndianFloat(packets.length * PACKET_MS)]),
    element(ID.muxingApp, [ascii("Tutti")]),
    element(ID.writingApp, [ascii("Tutti")]),
  ]);
  const track = element(ID.trackEntry, [
    integer(ID.trackNumber, 1),
    integer(ID.trackUid, 1),
    integer(ID.trackType, AUDIO_TRACK),
    element(ID.codecId, [ascii("A_OPUS")]),
    element(ID.codecPrivate, [OPUS_HEAD]),
    integer(ID.codecDelay, 0),
    integer(ID.seekPreRoll, 80 * NANOSECONDS_PER_MS),
    element(ID.audio, [
      element(ID.samplingFrequency, [bigEndianFloat(STREAM_RATE)]),
      integer(ID.channels, 2),
    ]),
  ]);
  const blocks = packets.map((packet, index) =>
    element(ID.simpleBlock, [
      Uint8Array.of(FIRST_TRACK, ...bigEndian(index * PACKET_MS, 2), KEYFRAME),
      packet,
    ]),
  );
  const cluster = element(ID.cluster, [integer(ID.timestamp, 0), ...blocks]);
  return concat([header, element(ID.segment, [info, element(ID.tracks, [track]), cluster])]).buffer;
}

/**
 * @param {number} id
 * @param {Uint8Array[]} parts
 */
function element(id, parts) {
  const body = concat(parts);
  const idBytes = Math.ceil(Math.log2(id) / 8);
  return concat([bigEndian(id, idBytes), bigEndian(FOUR_BYTE_SIZE + body.length, 4), body]);
}

/**
 * @param {number} id
 * @param {number} value
 */
function integer(id, value) {
  return element(id, [bigEndian(value, 4)]);
}
