import { formatTime } from "../core/format.js";
import { authorName, t } from "../core/language.js";
import { seekableRange } from "../core/live.js";
import { summaryOfUpNext, waitsForDj } from "../core/up-next.js";
import { create, element, setFilled, setText } from "./dom.js";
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
const ROWS_SHOWN = 5;
const ROWS_UNDER_LYRICS = 2;
const CHAT_LINES = 4;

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
    const { state, party } = client;
    if (screen.hidden) return;
    // Only the state names the entry that live sound has interrupted.
    const count = screen.classList.contains("with-lyrics") ? ROWS_UNDER_LYRICS : ROWS_SHOWN;
    const own = state?.live?.holdsRoom
      ? state.upNext.slice(0, count)
      : summaryOfUpNext(party, count);
    const next = state?.leader ? [] : own;
    const rows = next.map((row) => {
      const isRequest = "votes" in row;
      const by = isRequest ? row.by : row.addedBy;
      return rowElement({
        leading: thumbnail(client, row.track),
        title: titleOf(row.track),
        status: isRequest && waitsForDj(row, state) && t("Waits for a DJ"),
        details: [row.track?.artists.join(", "), by?.kind === "member" && by.name],
        trailing: isRequest ? `▲ ${row.votes}` : "",
      });
    });
    element("tv-queue", HTMLElement).replaceChildren(...rows);
    element("tv-next", HTMLElement).hidden = rows.length === 0;
  }

  function showParty() {
    const { state, party } = client;
    if (screen.hidden || !state) return;
    setText(element("tv-room", HTMLElement), state.name);
    const name = state.addedBy?.kind === "member" && state.addedBy.name;
    setText(element("tv-asker", HTMLElement), name ? t("Chosen by {name}", { name }) : "");
    const counts = Object.entries(party.tally?.reactions ?? {}).filter(([, count]) => count > 0);
    setText(
      element("tv-reactions", HTMLElement),
      counts.map((each) => each.join("\u00a0")).join("  "),
    );
    const lines = (state.options.tvChat ? party.chat.slice(-CHAT_LINES) : []).map(
      ({ from, text }) =>
        create("li", { dir: "auto" }, [
          create("bdi", {}, [authorName(from)]),
          create("p", {}, [text]),
        ]),
    );
    element("tv-chat", HTMLElement).replaceChildren(...lines);
  }

  /** @param {boolean} isOpen */
  function setOpen(isOpen) {
    screen.hidden = !isOpen;
    document.body.classList.toggle("on-tv", isOpen);
    clearInterval(timer);
    if (isOpen) timer = setInterval(showInvitation, INVITATION_MS);
    else if (document.fullscreenElement) document.exitFullscreen();
    // With the focus on the close button, Space would press that and not pause.
    (isOpen ? screen : opener).focus({ preventScroll: true });
    showUpNext();
    showParty();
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
    const isForSheet = document.querySelector("dialog[open]") !== null;
    if (event.key === "Escape" && !screen.hidden && !isForSheet) setOpen(false);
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
  const nextInputs = () => [
    client.party.queue,
    client.party.requests,
    client.state?.options.autoplay,
    JSON.stringify(client.state?.upNext),
  ];
  watch(client, ["playback", "queue", "requests", "room"], ifChanged(nextInputs, showUpNext));
  screen.addEventListener("lyricschange", showUpNext);
  watch(client, ["playback", "room", "tally", "chat"], showParty);

  return (/** @type {Moment} */ moment) => {
    if (screen.hidden) return Infinity;
    const { track, position, playing } = moment;
    const range = seekableRange(client);
    setFilled(bar, position - (range?.start ?? 0), range && range.end - range.start);
    setText(elapsed, formatTime(track ? position : null));
    setText(remaining, remainingText(moment, range));
    element("tv-paused", HTMLElement).toggleAttribute("hidden", playing || !track);
    drawSpectrum(playing);
    return 0;
  };
}
