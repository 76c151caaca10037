import { PACKET_FRAMES, silence } from "../core/stream.js";

/** @param {Uint8Array[]} packets Interleaved 16-bit little-endian stereo. */
export function decodePcm(packets) {
  const [left, right] = silence(packets.length * PACKET_FRAMES);
  for (const [index, packet] of packets.entries()) {
    const view = new DataView(packet.buffer, packet.byteOffset, packet.length);
    for (let frame = 0; frame < PACKET_FRAMES; frame++) {
      left[index * PACKET_FRAMES + frame] = view.getInt16(4 * frame, true) / 32768;
      right[index * PACKET_FRAMES + frame] = view.getInt16(4 * frame + 2, true) / 32768;
    }
  }
  return /** @type {import("../core/stream.js").Stereo} */ ([left, right]);
}
