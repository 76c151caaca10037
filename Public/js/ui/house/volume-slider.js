import { t } from "../../core/language.js";
import { Throttle } from "../../net/throttle.js";
import { create, fillSlider } from "../dom.js";

/** @import { House } from "../../net/house.js" */
/** @import { HomeRoom } from "../../wire/messages.js" */

/** The server takes 10 changes a second. */
const CHANGE_MS = 150;
/** The list of rooms may show an older volume for this long after a change. */
const SETTLE_MS = 700;

/**
 * A slider that follows the server's value, except while it is being moved.
 * @param {(volume: number) => Promise<unknown>} send Must not reject.
 */
export function volumeSlider(send) {
  const input = create("input", { type: "range", min: "0", max: "1", step: "0.01" });
  const changes = new Throttle(CHANGE_MS, send);
  let known = { volume: 0, limit: 1 };
  let settleTimer = 0;

  /** @param {number} volume */
  function draw(volume) {
    input.valueAsNumber = volume;
    input.ariaValueText = `${Math.round(100 * volume)} %`;
    fillSlider(input);
  }

  function settle() {
    settleTimer = changes.isBusy ? setTimeout(settle, SETTLE_MS) : 0;
    if (!settleTimer) draw(known.volume);
  }

  input.oninput = () => {
    draw(Math.min(input.valueAsNumber, known.limit));
    changes.push(input.valueAsNumber);
    clearTimeout(settleTimer);
    settleTimer = setTimeout(settle, SETTLE_MS);
  };
  return {
    input,
    /**
     * @param {string} label
     * @param {number} volume
     * @param {number} [limit]
     */
    show(label, volume, limit = 1) {
      input.ariaLabel = label;
      known = { volume, limit };
      if (!settleTimer) draw(volume);
    },
  };
}

/**
 * @param {House} house
 * @param {HomeRoom} room
 * @param {(work: Promise<unknown>) => Promise<unknown>} attempt Shows a failure.
 */
export function roomVolumeSlider(house, room, attempt) {
  const slider = volumeSlider((volume) =>
    attempt(house.send(room, { type: "setOptions", volume })),
  );
  return {
    input: slider.input,
    show: (/** @type {HomeRoom} */ { name, volume, maxVolume }) =>
      slider.show(t("Volume of {name}", { name }), volume, maxVolume),
  };
}

/**
 * @param {House} house
 * @param {() => HomeRoom} anyRoom One of the group's rooms.
 * @param {(work: Promise<unknown>) => Promise<unknown>} attempt Shows a failure.
 */
export function groupVolumeSlider(house, anyRoom, attempt) {
  const slider = volumeSlider((volume) =>
    attempt(house.send(anyRoom(), { type: "setGroupVolume", volume })),
  );
  return {
    input: slider.input,
    show: (/** @type {HomeRoom[]} */ rooms) =>
      slider.show(t("Volume of the group"), Math.max(...rooms.map(({ volume }) => volume))),
  };
}
