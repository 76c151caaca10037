/** @import { Codec } from "./messages.js" */

const MUSIC_KIND = 1;
const VOICE_KIND = 2;
const HEADER_BYTES = 32;
/** @type {Codec[]} */
const CODECS = ["pcm", "opus", "opus-low"];

/**
 * @typedef {object} AudioMessage
 * @property {boolean} isVoice The packets are of the talk-over stream.
 * @property {Codec} codec
 * @property {boolean} restarts The packets do not continue those of the message before.
 * @property {number} epoch
 * @property {number} start Server time of the first decoded frame.
 * @property {number} position The track position of the first frame that is not skipped.
 * @property {number} entry
 * @property {number} skippedFrames
 * @property {Uint8Array<ArrayBuffer>[]} packets
 */

/**
 * Returns null for a kind of binary message that this client does not know.
 * @param {ArrayBuffer} buffer
 * @returns {AudioMessage | null}
 */
export function parseAudioMessage(buffer) {
  const view = new DataView(buffer);
  if (buffer.byteLength < HEADER_BYTES) return null;
  const kind = view.getUint8(0);
  if (kind !== MUSIC_KIND && kind !== VOICE_KIND) return null;
  let offset = HEADER_BYTES;
  const packets = Array.from({ length: view.getUint16(30, true) }, () => {
    const packet = new Uint8Array(buffer, offset + 2, view.getUint16(offset, true));
    offset += 2 + packet.length;
    return packet;
  });
  return {
    isVoice: kind === VOICE_KIND,
    codec: CODECS[view.getUint8(1)],
    restarts: (view.getUint16(2, true) & 1) === 1,
    epoch: view.getUint32(4, true),
    start: view.getFloat64(8, true),
    position: view.getFloat64(16, true),
    entry: view.getUint32(24, true),
    skippedFrames: view.getUint16(28, true),
    packets,
  };
}
