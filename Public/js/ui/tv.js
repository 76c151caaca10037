import { formatTime } from "../core/format.js";
import { seekableRange } from "../core/live.js";
import { element, setFilled, setText } from "./dom.js";
import { loadInvitation } from "./invite.js";
import { remainingText } from "./player/progress.js";
import { qrElement } from "./qr.js";
import { rowElement, thumbnail, titleOf } from "./row.js";
import { mountSpectrum } from "./spectrum.js";
import { ifChanged, watch } from "./watch.js";

/** @import { TuttiClient } from "../client.js" */
/** @import { Moment } from "../core/timeline.js" */

/** The invitation is loaded again this often, as the link may be replaced and the code expires. */
const INVITATION_MS = 30_000;

/**
 * The full-screen display.
 * @param {TuttiClient} client
 * @param {() => void} redraw
 */
export function mountTv(client, redraw) {
  const screen = element("tv", HTMLElement);
  const bar = element("tv-progress", HTMLElement);
  const elapsed = element("tv-elapsed", HTMLElement);
  const remaining = element("tv-remaining", HTMLElement);
  const opener = element("open-tv", HTMLButtonElement);
  const closer = element("close-tv", HTMLButtonElement);
  const drawSpectrum = mountSpectrum(client);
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

  function showUpNext() {
    const rows = (client.state?.upNext ?? []).map(({ track, addedBy }) =>
      rowElement({
        leading: thumbnail(client, track),
        title: titleOf(track),
        details: [track?.artists.join(", "), addedBy?.kind === "member" && addedBy.name],
      }),
    );
    element("tv-queue", HTMLElement).replaceChildren(...rows);
    element("tv-next", HTMLElement).hidden = rows.length === 0;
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
    // Where a browser refuses full screen, the display still fills the window.
    document.documentElement.requestFullscreen?.().catch(() => {});
    setOpen(true);
  };
  closer.onclick = () => setOpen(false);
  addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !screen.hidden) setOpen(false);
  });
  document.addEventListener("fullscreenchange", () => {
    if (!document.fullscreenElement && !screen.hidden) setOpen(false);
  });
  if (new URLSearchParams(location.search).has("tv")) queueMicrotask(() => setOpen(true));
  watch(
    client,
    ["connection", "room"],
    ifChanged(() => [client.connection.status, client.state?.options.locked], showInvitation),
  );
  watch(
    client,
    ["playback"],
    ifChanged(() => [JSON.stringify(client.state?.upNext)], showUpNext),
  );

  return (/** @type {Moment} */ moment) => {
    if (screen.hidden) return;
    const { track, position, playing } = moment;
    const range = seekableRange(client);
    setFilled(bar, position - (range?.start ?? 0), range && range.end - range.start);
    setText(elapsed, formatTime(track ? position : null));
    setText(remaining, remainingText(moment, range));
    drawSpectrum(playing);
  };
}
