import { element, fillSlider, setAttribute } from "./dom.js";
import { setIcon } from "./icons.js";
import { watch } from "./watch.js";

/**
 * This device's volume slider, its mute button, and the switch that makes it a remote control.
 * @param {import("../client.js").TuttiClient} client
 */
export function mountVolume(client) {
  const slider = element("volume", HTMLInputElement);
  const mute = element("mute", HTMLButtonElement);
  const remote = element("remote-only", HTMLInputElement);
  let volumeBeforeMute = 1;
  remote.disabled = client.player === null;

  function show() {
    slider.valueAsNumber = client.volume;
    slider.ariaValueText = `${Math.round(100 * client.volume)} %`;
    fillSlider(slider);
    setIcon(mute, client.volume > 0 ? "volume" : "muted");
    setAttribute(mute, "aria-pressed", client.volume === 0);
    remote.checked = !client.isListening;
  }

  slider.oninput = () => client.setVolume(slider.valueAsNumber);
  mute.onclick = () => {
    if (client.volume > 0) volumeBeforeMute = client.volume;
    client.setVolume(client.volume > 0 ? 0 : volumeBeforeMute);
  };
  remote.onchange = () => {
    client.store.set("remote", String(remote.checked));
    if (!remote.checked) client.allowSound();
    client.setListening(!remote.checked);
  };
  watch(client, ["sound"], show);
}
