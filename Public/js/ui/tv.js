import { formatRemaining, formatTime } from "../core/format.js";
import { SPECTRUM_FRAMES, spectrumOf } from "../core/spectrum.js";
import { frameAt } from "../core/stream.js";
import { freshSheet } from "./canvas.js";
import { element, setText, watch } from "./dom.js";
import { loadInvitation } from "./invite.js";
import { qrElement } from "./qr.js";
import { rowElement, thumbnail, titleOf } from "./row.js";

/** @import { TuttiClient } from "../client.js" */
/** @import { Moment } from "../core/timeline.js" */

const BANDS = 56;
/** A bar rises at once, and falls by this much of the height in a second. */
const FALL = 2.5;
/** The link may be replaced, and the code expires. */
const INVITATION_MS = 30_000;

/**
 * The full-screen display.
 * @param {TuttiClient} client
 * @param {() => void} redraw
 */
export function tv(client, redraw) {
  const [screen, bar, elapsed, remaining] = ["tv", "tv-progress", "tv-elapsed", "tv-remaining"].map(
    (id) => element(id, HTMLElement),
  );
  const [opener, closer] = ["open-tv", "close-tv"].map((id) => element(id, HTMLButtonElement));
  const drawSpectrum = spectrum(client);
  let timer = 0;

  async function showInvitation() {
    if (screen.hidden || client.connection.status !== "connected") return;
    const invitation = client.state?.options.locked
      ? null
      : await loadInvitation(client).catch(() => null);
    element("tv-join", HTMLElement).hidden = !invitation;
    if (!invitation) return;
    element("tv-qr", HTMLElement).replaceChildren(qrElement(invitation.links[0].qr));
    setText(element("tv-address", HTMLElement), invitation.address);
    setText(element("tv-code", HTMLElement), invitation.code);
  }

  /** @param {boolean} isOpen */
  function setOpen(isOpen) {
    screen.hidden = !isOpen;
    document.body.classList.toggle("on-tv", isOpen);
    clearInterval(timer);
    if (isOpen) timer = setInterval(showInvitation, INVITATION_MS);
    else if (document.fullscreenElement) document.exitFullscreen();
    (isOpen ? closer : opener).focus({ preventScroll: true });
    showInvitation();
    redraw();
    screen.dispatchEvent(new Event("toggle"));
  }

  opener.onclick = () => {
    // It fills the window where a browser refuses more.
    document.documentElement.requestFullscreen?.().catch(() => {});
    setOpen(true);
  };
  closer.onclick = () => setOpen(false);
  addEventListener(
    "keydown",
    (event) => event.key === "Escape" && !screen.hidden && setOpen(false),
  );
  document.addEventListener(
    "fullscreenchange",
    () => document.fullscreenElement || screen.hidden || setOpen(false),
  );
  if (new URLSearchParams(location.search).has("tv")) queueMicrotask(() => setOpen(true));
  watch(client, () => [client.connection.status, client.state?.options.locked], showInvitation);
  watch(
    client,
    () => [JSON.stringify(client.state?.upNext)],
    () => {
      const rows = (client.state?.upNext ?? []).map(({ track, addedBy }) =>
        rowElement({
          lead: thumbnail(client, track),
          title: titleOf(track),
          details: [track?.artists.join(", "), addedBy?.kind === "member" && addedBy.name],
        }),
      );
      element("tv-queue", HTMLElement).replaceChildren(...rows);
      element("tv-next", HTMLElement).hidden = rows.length === 0;
    },
  );

  return (/** @type {Moment} */ { track, position, playing }) => {
    if (screen.hidden) return;
    bar.style.setProperty(
      "--filled",
      `${(track?.duration ? (100 * position) / track.duration : 0).toFixed(2)}%`,
    );
    setText(elapsed, formatTime(track ? position : null));
    setText(remaining, formatRemaining(position, track?.duration));
    drawSpectrum(playing);
  };
}

/**
 * It reads the stream at the server's time, so it shows what the room hears, whatever this
 * device's own output adds in delay.
 * @param {TuttiClient} client
 */
function spectrum(client) {
  const canvas = element("spectrum", HTMLCanvasElement);
  let [levels, drawnAt] = [new Array(BANDS).fill(0), 0];
  return (/** @type {boolean} */ isPlaying) => {
    if (canvas.clientHeight === 0) return;
    const now = client.serverTime;
    const audio =
      isPlaying &&
      client.player?.sync.receiver.stream.read(frameAt(now) - SPECTRUM_FRAMES / 2, SPECTRUM_FRAMES);
    const fall = FALL * Math.abs(now - drawnAt);
    levels = audio
      ? spectrumOf(audio, BANDS).map((level, band) => Math.max(level, levels[band] - fall))
      : levels.fill(0);
    drawnAt = now;
    const { pen, width, height, colour } = freshSheet(canvas);
    pen.fillStyle = colour("accent");
    for (const [band, level] of levels.entries())
      pen.fillRect(((band + 0.15) * width) / BANDS, height, (0.7 * width) / BANDS, -height * level);
  };
}
