import { BeatFinder } from "../core/beats.js";
import { isQuizRunning } from "../core/quiz.js";
import { element } from "./dom.js";
import { SCREEN_DELAY } from "./player/lyrics.js";
import { coverHues } from "./tint.js";

/** In percent: between beats, and at a beat. */
const DIM = 16;
const BRIGHT = 58;
/** A flash fades by a factor of e in this many seconds. */
const FADE = 0.22;
/** The colour moves on with the first beat after each such number of seconds. */
const COLOUR_SECONDS = 2;

/**
 * Turns the screen into a light while the room's lights are on: a phone's if its user agrees, and the
 * back of the TV display.
 * @param {import("../client.js").TuttiClient} client
 * @param {() => void} redraw
 */
export function mountLights(client, redraw) {
  const light = element("light", HTMLButtonElement);
  const offer = element("lights-offer", HTMLElement);
  const agrees = element("join-lights", HTMLInputElement);
  const screen = element("tv", HTMLElement);
  const stillness = matchMedia("(prefers-reduced-motion: reduce)");
  const stream = client.pipeline?.receiver.stream;
  const beats = stream && new BeatFinder(stream);
  /** The user has put the light away for now. */
  let isPutAway = false;
  let isOn = false;
  let epoch = 0;

  function update() {
    isOn = client.state?.options.lights === true && !isQuizRunning(client.state.quiz);
    if (!isOn) isPutAway = false;
    // A remote control has no stream to follow.
    const isOffered = isOn && screen.hidden && client.isListening;
    light.hidden = !isOffered || !agrees.checked || isPutAway;
    offer.hidden = !isOffered || !light.hidden || client.store.get("lights") === "false";
    screen.classList.toggle("lit", isOn);
    redraw();
  }

  /** @param {boolean} isAgreed */
  function choose(isAgreed) {
    client.store.set("lights", String(isAgreed));
    agrees.checked = isAgreed;
    isPutAway = false;
    update();
    if (!light.hidden) light.focus();
  }

  agrees.checked = client.store.get("lights") === "true";
  agrees.onchange = () => choose(agrees.checked);
  element("accept-lights", HTMLButtonElement).onclick = () => choose(true);
  element("decline-lights", HTMLButtonElement).onclick = () => choose(false);
  light.onclick = () => {
    isPutAway = true;
    update();
  };
  screen.addEventListener("toggle", update);
  client.subscribe(["room", "quiz", "sound"], update);
  // The player's drawing is not set up until this function has returned.
  queueMicrotask(update);

  return (/** @type {import("../core/timeline.js").Moment} */ { playing }) => {
    if (!isOn || (light.hidden && screen.hidden)) return Infinity;
    if (client.state?.splice.epoch !== epoch) beats?.forgetAudio();
    epoch = client.state?.splice.epoch ?? 0;
    // Each device's sound is heard at the room's time, whatever its delay. So is its light.
    const now = client.serverTime + SCREEN_DELAY;
    const isMoving = playing && !stillness.matches;
    const beat = (isMoving && beats?.latestAt(now)) || -Infinity;
    const hues = coverHues();
    const hue = hues[Math.floor(Math.max(beat, 0) / COLOUR_SECONDS) % hues.length];
    const glow = stillness.matches ? 0.5 : Math.exp((beat - Math.max(now, beat)) / FADE);
    const colour = `hsl(${hue} 85% ${(DIM + (BRIGHT - DIM) * glow).toFixed(1)}%)`;
    (screen.hidden ? light : element("tv-light", HTMLElement)).style.backgroundColor = colour;
    return 0;
  };
}
