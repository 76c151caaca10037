import { t } from "../../core/language.js";
import { seekableRange } from "../../core/live.js";
import { Scrub } from "../../core/scrub.js";
import { Throttle } from "../../net/throttle.js";
import { element, setText } from "../dom.js";
import { showView } from "../navigation.js";
import { drawScrubber, previewSeconds } from "./scrubber-view.js";

/** @import { Scene } from "./scrubber-view.js" */

/** The zoom runs from coarsest to finest between these shares of the player's height. */
const ZOOM_TOP = 0.15;
const ZOOM_BOTTOM = 0.85;
const KEY_ZOOM = 0.1;
const CLIP = { seconds: 0.7, timeout: 0.6, everyMs: 220 };
const CLOSE_UP_POINTS = 400;
const MARKER_MS = 200;
/** The server drops a marker after 3 s. */
const HEARTBEAT_MS = 1000;
/** @type {Record<string, number>} */
const PIXELS_PER_KEY = {
  ArrowLeft: -10,
  ArrowRight: 10,
  PageDown: -100,
  PageUp: 100,
  Home: -Infinity,
  End: Infinity,
};

/**
 * The precision scrubber. While it is open, this device plays previews and the room plays on.
 * @param {import("../../client.js").TuttiClient} client
 * @param {import("../../net/track-details.js").TrackDetailsCache} trackDetails
 * @returns {(press?: PointerEvent) => boolean} Opens the scrubber if this member may seek, and
 *   returns whether it did.
 */
export function mountScrubber(client, trackDetails) {
  const dialog = element("scrubber", HTMLDialogElement);
  const player = element("player", HTMLElement);
  const timeline = element("timeline", HTMLCanvasElement);
  /** @type {(Scene & { entry: number | null }) | null} */
  let scene = null;
  /** @type {{ id: number, x: number } | null} */
  let pointer = null;
  let heartbeat = 0;
  let frame = 0;

  // Clips and close-ups may fail to load. Scrubbing works without them.
  const clips = new Throttle(CLIP.everyMs, (/** @type {Scene} */ { track, scrub }) => {
    const { position } = scrub;
    // A slow clip is still the right one while the finger rests on its spot.
    const isStale = (/** @type {number} */ wait) =>
      wait > CLIP.timeout && scrub.position !== position;
    return client.previews?.play(track.id, position, CLIP.seconds, isStale).catch(() => {});
  });
  const closeUps = new Throttle(MARKER_MS, async (/** @type {Scene} */ shown) => {
    const { position } = shown.scrub;
    const reach = 1.5 * previewSeconds(shown.scrub);
    const query = {
      from: Math.max(position - reach, 0),
      to: position + reach,
      points: CLOSE_UP_POINTS,
    };
    shown.closeUp = await client.api.call("GET", shown.track.waveform, { query }).catch(() => null);
    draw();
  });
  const markers = new Throttle(MARKER_MS, (/** @type {number | null} */ position) =>
    client.connection.send({ type: "scrub", position }),
  );

  function draw() {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => {
      if (scene) drawScrubber(client.api, scene);
    });
  }

  /**
   * @param {number} pixels
   * @param {number} zoom
   */
  function move(pixels, zoom) {
    if (!scene) return;
    const before = scene.scrub.position;
    scene.scrub.advance(pixels);
    scene.scrub.zoomTo(zoom);
    if (scene.scrub.position !== before) clips.push(scene);
    if (scene.track.analysed || scene.track.live) closeUps.push(scene);
    markers.push(scene.scrub.position);
    draw();
  }

  /** @param {PointerEvent} event */
  function follow(event) {
    if (event.pointerId !== pointer?.id) return;
    const { top, height } = dialog.getBoundingClientRect();
    // The timeline follows the finger, so a drag to the left goes forwards.
    move(
      pointer.x - event.clientX,
      ((event.clientY - top) / height - ZOOM_TOP) / (ZOOM_BOTTOM - ZOOM_TOP),
    );
    pointer.x = event.clientX;
  }

  /** @param {PointerEvent} event */
  function startDrag(event) {
    pointer = { id: event.pointerId, x: event.clientX };
    follow(event);
  }

  /** @param {boolean} seeks */
  async function finish(seeks) {
    const ended = scene;
    if (!ended) return;
    scene = null;
    pointer = null;
    clearInterval(heartbeat);
    clips.cancel();
    closeUps.cancel();
    markers.push(null);
    dialog.close();
    player.classList.remove("scrubbing");
    client.previews?.stop();
    if (seeks && !ended.scrub.isAtOrigin)
      await client.send({ type: "seek", position: ended.scrub.position });
    // The room stays muted until the splice, or the old spot would be heard for a moment.
    const wait = seeks ? (client.state?.splice.start ?? 0) - client.serverTime : 0;
    setTimeout(() => {
      if (!scene) client.previews?.hold(false);
    }, 1000 * Math.min(wait, 0.3));
  }

  /** @param {PointerEvent} [press] */
  function open(press) {
    const { moment } = client;
    const range = seekableRange(client);
    if (scene || !client.canControl || !moment?.track || !range) return false;
    const { track, entry, position } = moment;
    if (player.clientHeight === 0) showView("player");
    const { left, top, width, height } = player.getBoundingClientRect();
    Object.assign(dialog.style, {
      left: `${left}px`,
      top: `${top}px`,
      width: `${width}px`,
      height: `${height}px`,
    });
    const opened = {
      scrub: new Scrub(position, range, width),
      track,
      entry,
      chapters: [],
      overview: null,
      closeUp: null,
    };
    scene = opened;
    setText(
      element("scrub-help", HTMLElement),
      press
        ? t("Slide sideways to move, and down for finer steps. Let go to seek.")
        : t("Drag, or use ← → to move and ↑ ↓ to zoom. Enter seeks."),
    );
    element("scrub-buttons", HTMLElement).hidden = Boolean(press);
    dialog.showModal();
    timeline.focus();
    player.classList.add("scrubbing");
    client.allowSound();
    client.previews?.hold(true);
    heartbeat = setInterval(() => markers.push(opened.scrub.position), HEARTBEAT_MS);
    Promise.all([trackDetails.overview(track), trackDetails.details(track)]).then(
      ([overview, details]) => {
        Object.assign(opened, { overview, chapters: details?.chapters ?? [] });
        draw();
      },
    );
    if (press) startDrag(press);
    else move(0, 0.3);
    return true;
  }

  dialog.onpointerdown = (event) => {
    const isOnStage = event.target !== dialog && !(event.target instanceof HTMLButtonElement);
    if (!pointer && event.button === 0 && isOnStage) startDrag(event);
  };
  addEventListener("pointermove", follow);
  addEventListener("pointerup", (event) => {
    if (event.pointerId === pointer?.id) finish(true);
  });
  addEventListener("pointercancel", (event) => {
    if (event.pointerId === pointer?.id) finish(false);
  });
  dialog.oncontextmenu = (event) => event.preventDefault();
  dialog.onclose = () => {
    if (!dialog.open) finish(false);
  };
  timeline.onkeydown = (event) => {
    const zoom = { ArrowUp: -KEY_ZOOM, ArrowDown: KEY_ZOOM }[event.key];
    if (!scene || !(zoom || event.key in PIXELS_PER_KEY || event.key === "Enter")) return;
    event.preventDefault();
    if (event.key === "Enter") finish(true);
    else
      move(
        (PIXELS_PER_KEY[event.key] ?? 0) / (event.shiftKey ? 10 : 1),
        scene.scrub.zoom + (zoom ?? 0),
      );
  };
  element("scrub-cancel", HTMLButtonElement).onclick = () => finish(false);
  element("scrub-seek", HTMLButtonElement).onclick = () => finish(true);
  element("open-scrubber", HTMLButtonElement).onclick = () => open();
  addEventListener("resize", () => {
    if (scene && player.clientWidth !== Math.round(scene.scrub.width)) finish(false);
  });
  document.addEventListener("visibilitychange", () => finish(false));
  client.subscribe(["playback", "rights", "clock"], () => {
    if (!scene || (client.moment?.entry === scene.entry && client.canControl)) return;
    finish(false);
    client.notify(t("The music moved on, so the scrub was cancelled."));
  });
  return open;
}
