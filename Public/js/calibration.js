import { record } from "./audio/microphone.js";
import { declareAudioSession } from "./audio/phone-session.js";
import { measureChirps } from "./core/chirp-analysis.js";

/** @import { TuttiClient } from "./client.js" */
/** @import { Member } from "./wire/messages.js" */

/** Opening a microphone can move this device's own latency, which takes this long to follow. */
const SETTLING_SECONDS = 2;

/**
 * Listens to a chirp from each of two devices, and stores the difference in the target's delay.
 * If it cannot be sure, it stores nothing and throws an error that says why.
 * @param {TuttiClient} client A DJ's, on a device with a microphone.
 * @param {Member} reference
 * @param {Member} target
 * @returns {Promise<number>} The target's new delay, in seconds.
 */
export async function calibrate(client, reference, target) {
  declareAudioSession("play-and-record");
  const recording = record(async () => {
    await pause(SETTLING_SECONDS);
    await apply(client, {
      type: "signal",
      sound: "chirps",
      reference: reference.id,
      target: target.id,
    });
    const signal = client.state?.signal;
    if (signal?.sound !== "chirps") throw new Error("Someone started another test sound.");
    await pause(signal.first + signal.count * signal.period - client.serverTime);
    return signal;
  });
  const { result, samples, sampleRate } = await recording
    .catch((error) => {
      throw error instanceof DOMException
        ? new Error(`The microphone did not open (${error.message}).`)
        : error;
    })
    .finally(() => declareAudioSession("playback"));

  const measurement = measureChirps(samples, sampleRate, result);
  if ("problem" in measurement) {
    const unheard = "was not heard clearly. Turn it up, move closer, or wait for quiet.";
    const sentences = {
      silent: "The microphone heard nothing.",
      reference: `${reference.name} ${unheard}`,
      target: `${target.name} ${unheard}`,
      unsteady: "The chirps did not agree. Keep the devices still, and try again.",
    };
    throw new Error(sentences[measurement.problem]);
  }
  const delay = Math.round(1e4 * (target.delay + measurement.lag)) / 1e4;
  await apply(client, { type: "configure", member: target.id, delay });
  return delay;
}

/**
 * @param {TuttiClient} client
 * @param {import("./wire/messages.js").Intent} intent
 */
async function apply(client, intent) {
  const { outcome, error } = await client.send(intent);
  if (outcome !== "applied") throw new Error(error?.message ?? "The server cannot be reached.");
}

/** @param {number} seconds */
function pause(seconds) {
  return new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
}
