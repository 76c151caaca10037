import { FILTER_REACH, resample } from "../core/resample.js";
import { clamp } from "../core/statistics.js";
import { STREAM_RATE } from "../core/stream.js";
import { InputSocket } from "../net/input-socket.js";
import { sleep } from "../net/local-time.js";
import { Microphone } from "./microphone.js";

/** @import { Stereo } from "../core/stream.js" */

const MESSAGE_SECONDS = 0.04;
/** People let go of the button on their last syllable. */
const TAIL_SECONDS = 0.2;

/**
 * Sends the microphone to the room as talk-over, until `isHeld` gives false.
 * @param {import("../client.js").TuttiClient} client
 * @param {() => boolean} isHeld
 */
export async function talk(client, isHeld) {
  const microphone = await Microphone.open({ forSpeech: true });
  // The button is let go while the browser asks for permission.
  if (!isHeld()) return microphone.close();
  const socket = new InputSocket(client, "voice", (problem) => client.notify(problem));
  await socket.settled;
  const source = {
    read: (/** @type {number} */ from, /** @type {number} */ count) => {
      const samples = microphone.read(from, count);
      return /** @type {Stereo} */ ([samples, samples]);
    },
  };
  const step = microphone.sampleRate / STREAM_RATE;
  let position = microphone.frames;
  let tail = TAIL_SECONDS;
  while (socket.isOpen && tail > 0) {
    await sleep(MESSAGE_SECONDS);
    const count = Math.max(Math.floor((microphone.frames - FILTER_REACH - position) / step), 0);
    const [samples] = resample(source, position, step, count);
    position += count * step;
    socket.send(Int16Array.from(samples, (sample) => 32767 * clamp(sample, -1, 1)).buffer);
    if (!isHeld()) tail -= MESSAGE_SECONDS;
  }
  socket.close();
  await microphone.close();
}
