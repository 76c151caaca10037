import { isQuizRunning } from "../../core/quiz.js";
import { element, setText, showFor } from "../dom.js";
import { setIcon } from "../icons.js";
import { showView } from "../navigation.js";
import { showChoices } from "../sheet.js";
import { ifChanged, watch } from "../watch.js";
import { mountQuizSetup } from "./setup.js";
import { mountStage } from "./stage.js";

/**
 * The quiz, which takes the player's place and the TV display's.
 * @param {import("../../client.js").TuttiClient} client
 */
export function mountQuiz(client) {
  const panel = element("quiz", HTMLElement);
  const display = element("tv-quiz", HTMLElement);
  const screen = element("tv", HTMLElement);
  const pause = element("quiz-pause", HTMLButtonElement);
  const next = element("quiz-next", HTMLButtonElement);
  const stop = element("quiz-stop", HTMLButtonElement);
  const again = element("quiz-again", HTMLButtonElement);
  const close = element("quiz-close", HTMLButtonElement);
  const watchOnly = element("quiz-watch", HTMLInputElement);
  const drawPanel = mountStage(client, panel, choose);
  const drawDisplay = mountStage(client, display, null);
  /** This device's answer until the server confirms it, so that the choice shows at once. */
  let chosen = /** @type {number | null} */ (null);
  let frame = 0;
  let closedGame = "";
  const quiz = () => client.state?.quiz ?? null;
  const game = () => `${client.welcome?.clock} ${quiz()?.game}`;

  /** @param {number} choice */
  async function choose(choice) {
    chosen = choice;
    draw();
    await client.answer(choice);
    chosen = null;
    draw();
  }

  function draw() {
    cancelAnimationFrame(frame);
    const current = quiz();
    const { score } = client;
    const isShown = current !== null && game() !== closedGame;
    document.body.classList.toggle("in-quiz", isShown);
    if (!isShown || document.hidden) return;
    if (screen.hidden) drawPanel(current, score && { ...score, choice: score.choice ?? chosen });
    else drawDisplay(current, null);
    if (current.countdown?.stop === null) frame = requestAnimationFrame(draw);
  }

  pause.onclick = () => client.send({ type: quiz()?.paused ? "play" : "pause" });
  next.onclick = () => client.send({ type: "nextQuestion", from: quiz()?.question });
  again.onclick = () => client.send({ type: "startQuiz", ...quiz()?.settings });
  stop.onclick = () =>
    showChoices(
      "Stop the quiz?",
      [{ label: "Stop", isDestructive: true, run: () => client.send({ type: "stopQuiz" }) }],
      "Nobody earns a badge, and the room gets its music back.",
    );
  const dismiss = () => {
    closedGame = game();
    draw();
  };
  close.onclick = () => {
    if (!client.rights.host) return dismiss();
    showChoices("Close the results", [
      { label: "On this device", run: dismiss },
      { label: "For everyone", run: () => client.send({ type: "stopQuiz" }) },
    ]);
  };
  const followSpectating = () => {
    client.setSpectating(watchOnly.checked || !screen.hidden);
    draw();
  };
  watchOnly.checked = client.store.get("spectator") === "true";
  watchOnly.onchange = () => {
    client.store.set("spectator", String(watchOnly.checked));
    followSpectating();
  };
  screen.addEventListener("toggle", followSpectating);

  mountQuizSetup(client);
  const runningGame = () => [isQuizRunning(quiz()) && game()];
  const bringToFront = () => {
    if (isQuizRunning(quiz())) showView("player");
  };
  watch(client, ["quiz", "connection"], ifChanged(runningGame, bringToFront));
  watch(client, ["quiz", "rights"], () => {
    const { phase, paused, question, count } = quiz() ?? {};
    const isHost = client.rights.host;
    showFor(panel, {
      running: isHost && phase !== "finished",
      over: phase === "finished",
      replay: isHost,
    });
    next.disabled = phase !== "revealed";
    setText(next, question === count ? "Results" : "Next");
    pause.ariaLabel = paused ? "Resume" : "Pause";
    setIcon(pause, paused ? "play" : "pause");
    element("open-quiz", HTMLButtonElement).disabled = isQuizRunning(quiz());
  });
  watch(client, ["quiz", "tally", "me", "connection", "clock"], draw);
  document.addEventListener("visibilitychange", draw);
}
