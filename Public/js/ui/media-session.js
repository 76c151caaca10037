import { watch } from "./watch.js";

/** @import { TuttiClient } from "../client.js" */

const ARTWORK_PIXELS = 512;

/**
 * The lock screen's and the headset's controls. Their pause silences only this device, because
 * systems send it unasked, as when headphones are unplugged.
 * @param {TuttiClient} client
 */
export function mountMediaSession(client) {
  const session = navigator.mediaSession;
  if (!session) return;
  // Lock screens do not take SVG.
  const artwork = [{ src: client.api.url("icon-512.png"), sizes: "512x512", type: "image/png" }];
  let shown = "";

  /**
   * @param {MediaSessionAction} action
   * @param {MediaSessionActionHandler | null} handler
   */
  function setHandler(action, handler) {
    try {
      session.setActionHandler(action, handler);
    } catch {
      // A browser throws for an action that it does not have.
    }
  }

  function show() {
    const { moment, canControl } = client;
    session.playbackState = client.isAudible ? "playing" : "paused";
    const track = moment?.track;
    if (moment && track?.duration) {
      session.setPositionState?.({
        duration: track.duration,
        playbackRate: track.podcast ? client.state?.options.speed : 1,
        position: Math.min(moment.position, track.duration),
      });
    } else {
      session.setPositionState?.();
    }
    const description = [track?.id, track?.cover, canControl, client.rights.canArrange].join();
    if (description === shown) return;
    shown = description;
    session.metadata = track
      ? new MediaMetadata({
          title: track.title,
          artist: track.artists.join(", "),
          album: track.album ?? "",
          artwork: track.cover
            ? [{ src: client.api.url(track.cover, { size: ARTWORK_PIXELS }) }]
            : artwork,
        })
      : null;
    setHandler(
      "nexttrack",
      canControl ? () => client.send({ type: "next", from: client.moment?.entry }) : null,
    );
    setHandler(
      "previoustrack",
      client.rights.canArrange
        ? () => client.send({ type: "previous", from: client.moment?.entry })
        : null,
    );
    setHandler(
      "seekto",
      canControl ? ({ seekTime }) => client.send({ type: "seek", position: seekTime ?? 0 }) : null,
    );
  }

  setHandler("play", () => client.allowSound());
  setHandler("pause", () => client.player?.stop());
  watch(client, ["playback", "room", "signal", "sound", "rights", "clock"], show);
}
