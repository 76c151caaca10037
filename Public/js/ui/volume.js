import { element, fillSlider } from "./dom.js";

/** @param {import("../client.js").TuttiClient} client */
export function volume(client) {
  const slider = element("volume", HTMLInputElement);
  const apply = () => {
    client.setVolume(slider.valueAsNumber);
    fillSlider(slider);
  };
  slider.value = client.store.get("volume") ?? slider.max;
  slider.addEventListener("input", apply);
  slider.addEventListener("change", () => client.store.set("volume", slider.value));
  apply();
}
