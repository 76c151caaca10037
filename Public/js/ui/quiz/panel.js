import { t } from "../../core/language.js";
import { isQuizRunning, sceneAt } from "../../core/quiz.js";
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
    // The answer cannot be revealed before its clip has begun.
    next.toggleAttribute("disabled", sceneAt(current, client.serverTime) === "preparing");
    if (current.countdown?.stop === null) frame = requestAnimationFrame(draw);
  }

  pause.onclick = () => client.send({ type: quiz()?.paused ? "play" : "pause" });
  next.onclick = () => {
    const type = quiz()?.phase === "asking" ? "revealAnswer" : "nextQuestion";
    client.send({ type, from: quiz()?.question });
  };
  screen.addEventListener("keydown", ({ key, target, repeat }) => {
    if (!client.rights.host || target !== screen || repeat) return;
    const isOver = quiz()?.phase === "finished";
    if (key === "Enter" && quiz()) (isOver ? again : next).click();
    if (key.toLowerCase() === "x" && quiz()) (isOver ? close : stop).click();
  });
  again.onclick = () => client.send({ type: "startQuiz", ...quiz()?.settings });
  stop.onclick = () =>
    showChoices(
      t("Stop the quiz?"),
      [{ label: t("Stop"), isDestructive: true, run: () => client.send({ type: "stopQuiz" }) }],
      t("Nobody earns a badge, and the room gets its music back."),
    );
  const dismiss = () => {
    closedGame = game();
    draw();
  };
  close.onclick = () => {
    if (!client.rights.host) return dismiss();
    showChoices(t("Close the results"), [
      { label: t("On this device"), run: dismiss },
      { label: t("For everyone"), run: () => client.send({ type: "stopQuiz" }) },
    ]);
  };
  const followSpectating = () => {
    client.setSpectating(watchOnly.checked, !screen.hidden);
    draw();
  };
  watchOnly.checked = client.store.get("spectator") === "true";
  watchOnly.onchange = () => {
    client.store.set("spectator", String(watchOnly.checked));
    followSpectating();
  };
  screen.addEventListener("toggle", followSpectating);

  mountQuizSetup(client);
  /** Changes when the lobby opens and when a question begins. Null with neither. */
  function step() {
    const current = quiz();
    if (!current || current.phase === "finished") return null;
    return `${game()} ${current.question} ${isQuizRunning(current)}`;
  }
  function bringToFront() {
    const isWatching = watchOnly.checked && quiz()?.question !== 1;
    if (step() === null || isWatching) return;
    if (isQuizRunning(quiz()))
      for (const sheet of document.querySelectorAll("dialog")) sheet.close();
    showView("player");
  }
  watch(
    client,
    ["quiz", "connection"],
    ifChanged(() => [step()], bringToFront),
  );
  watch(client, ["quiz", "rights"], () => {
    const { phase, paused, question, count } = quiz() ?? {};
    const isHost = client.rights.host;
    showFor(panel, {
      running: isHost && phase !== "finished",
      over: phase === "finished",
      replay: isHost,
    });
    pause.hidden = phase === "lobby";
    const afterReveal = question === count ? t("Results") : t("Next");
    setText(
      next,
      phase === "lobby" ? t("Start") : phase === "revealed" ? afterReveal : t("Reveal"),
    );
    element("tv-keys", HTMLElement).hidden = !isHost;
    pause.ariaLabel = paused ? t("Resume") : t("Pause");
    setIcon(pause, paused ? "play" : "pause");
    element("open-quiz", HTMLButtonElement).disabled = isQuizRunning(quiz());
  });
  watch(client, ["quiz", "tally", "me", "connection", "clock"], draw);
  document.addEventListener("visibilitychange", draw);
}
