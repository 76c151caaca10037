// What each browser engine says about its output, as docs/sync.md lists it. Each function takes a
// simulated sound card and returns the parts of an AudioContext that tell the time.
const RATE = 48_000;
const QUANTUM = 128;

/** `members` may have getters, so it is extended and not copied. */
function context(card, members) {
  return Object.defineProperty(members, "currentTime", { get: () => card.rendered() });
}

/** The last burst's start, and the moment at which it was rendered. */
function renderingTimestamp(card) {
  return {
    contextTime: card.rendered() - card.burst,
    performanceTime: 1000 * card.localTimeAgo(card.sinceBurst()),
  };
}

function chromium(sawtooth) {
  return (card) => {
    const heard = () => card.heard() - card.sinceBurst() + card.misreport() + sawtooth(card);
    return context(card, {
      baseLatency: card.burst,
      get outputLatency() {
        return Math.round((card.rendered() - card.burst - heard()) / 0.008) * 0.008;
      },
      getOutputTimestamp: () => ({
        contextTime: Math.max(heard() + card.noise(), 0),
        performanceTime: 1000 * card.localTimeAgo(card.sinceBurst()),
      }),
    });
  };
}

function firefox(card) {
  let measured = { latency: null, report: 0 };
  // It is measured when first asked for on each output, at whatever fill the buffer has then.
  const outputLatency = () => {
    if (measured.latency !== card.latency())
      measured = {
        latency: card.latency(),
        report: card.rendered() - card.heard() - card.misreport(),
      };
    return measured.report;
  };
  return context(card, {
    baseLatency: 0,
    get outputLatency() {
      return outputLatency();
    },
    getOutputTimestamp: () => ({
      contextTime: Math.max(card.rendered() - outputLatency(), 0),
      performanceTime: 1000 * (card.localTimeAgo(0) - outputLatency()),
    }),
  });
}

function oldSafari(card) {
  return context(card, {
    baseLatency: card.burst,
    getOutputTimestamp() {
      const { contextTime, performanceTime } = renderingTimestamp(card);
      return { contextTime: contextTime / RATE, performanceTime };
    },
  });
}

function safari(card) {
  return context(card, {
    baseLatency: card.burst,
    getOutputTimestamp: () => renderingTimestamp(card),
  });
}

function safariWithLatency(card) {
  return Object.defineProperty(safari(card), "outputLatency", {
    get: () => card.latency() - card.misreport(),
  });
}

function webKitGtk(card) {
  return context(card, {
    baseLatency: card.burst,
    outputLatency: 0,
    // Its performance time runs twice as fast as it should.
    getOutputTimestamp() {
      const { contextTime, performanceTime } = renderingTimestamp(card);
      return { contextTime, performanceTime: performanceTime + 1000 * contextTime };
    },
  });
}

const engine = (create, burstFrames, model, reportsLatency) => ({
  create,
  burstFrames,
  model,
  reportsLatency,
});

export const ENGINES = {
  Chromium: engine(
    chromium(() => 0),
    1024,
    "output",
    true,
  ),
  "Chromium behind a resampler": engine(
    chromium((card) => 0.016 * ((card.time() / 0.27) % 1)),
    1024,
    "output",
    true,
  ),
  Firefox: engine(firefox, 1024, "currentTime", true),
  "Safari 15.1 to 17": engine(oldSafari, QUANTUM, "currentTime", false),
  "Safari 18 to 18.3": engine(safari, QUANTUM, "rendering", false),
  "Safari 18.4 on": engine(safariWithLatency, QUANTUM, "rendering", true),
  WebKitGTK: engine(webKitGtk, QUANTUM, "currentTime", false),
};
