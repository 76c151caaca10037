import { t } from "../../core/language.js";
import { formatCountdown, sceneAt, timeLeft } from "../../core/quiz.js";
import { create, setAttribute, setFilled, setText } from "../dom.js";
import { betweenPresses } from "../press.js";
import { SCENES, shortfallOf } from "./scenes.js";

/** @import { TuttiClient } from "../../client.js" */
/** @import { OwnScore, Quiz } from "../../wire/messages.js" */

/** Type sizes to try, as shares of the usual, each in one column and then in two. */
const SCALES = [1, 0.9, 0.8, 0.7, 0.6];
/** How much of the scene the choices may take: by preference, and at a pinch. */
const SHARES = [0.55, 0.9];
/** A scene of more pixels than this always has two columns. */
const WIDE_SCENE = 600;

/**
 * Fills `root` with a quiz's heading, countdown and scene.
 * @param {TuttiClient} client
 * @param {HTMLElement} root
 * @param {((choice: number) => void) | null} onChoice Null for the TV display.
 * @returns {(quiz: Quiz, score: OwnScore | null) => void} Draws the quiz. Calls are cheap.
 */
export function mountStage(client, root, onChoice) {
  const progress = create("h2", {});
  const clock = create("span", { className: "quiz-clock", role: "timer" });
  const bar = create("div", { className: "quiz-bar" });
  const scene = create("div", { className: "quiz-scene" });
  const note = create("p", { className: "quiz-note" });
  const spoken = create("p", { className: "quiz-spoken", role: "status" });
  root.prepend(
    create("div", { className: "quiz-head" }, [progress, clock]),
    bar,
    scene,
    note,
    spoken,
  );
  new ResizeObserver(() => fit(scene)).observe(root);
  /** @type {unknown[]} */
  let drawnFrom = [];

  /**
   * @param {string} name
   * @param {(Node | string)[]} parts
   */
  function show(name, parts) {
    const focused = [...scene.querySelectorAll("button")].findIndex((each) =>
      each.matches(":focus"),
    );
    setAttribute(root, "data-scene", name);
    scene.replaceChildren(...parts);
    fit(scene);
    scene.querySelectorAll("button")[focused]?.focus({ preventScroll: true });
    const said = [...scene.querySelectorAll("h1, .quiz-verdict")].map((each) => each.textContent);
    setText(spoken, said.join(". "));
  }

  return (quiz, score) => {
    const time = client.serverTime;
    const name = sceneAt(quiz, time);
    const { time: allowed } = quiz.settings;
    const left = quiz.countdown ? timeLeft(quiz.countdown, time) : allowed;
    const isTimed = name === "preparing" || name === "asking";
    const { question, count } = quiz;
    const titles = { lobby: t("Guess the song"), finished: t("Results") };
    setText(
      progress,
      name === "lobby" || name === "finished"
        ? titles[name]
        : t("Question {question} of {count}", { question, count }),
    );
    setText(clock, isTimed ? formatCountdown(left) : "");
    setFilled(bar, left, isTimed ? allowed : 0);
    setText(note, noteFor(client, quiz, onChoice ? score : undefined, left));

    const mayChoose = name === "asking" && score?.choice === null && !quiz.paused;
    // A state is sent for many reasons, most of which leave the scene as it is.
    const inputs = [quiz, score?.choice, score?.team, score === null, name];
    if (inputs.every((input, index) => input === drawnFrom[index])) return;
    const description = JSON.stringify(inputs);
    const isSame = description === drawnFrom[inputs.length];
    drawnFrom = [...inputs, description];
    if (isSame) return;
    const choose = mayChoose ? onChoice : null;
    betweenPresses(scene, () => show(name, SCENES[name]({ client, quiz, score, choose })));
  };
}

/** @param {HTMLElement} scene */
function fit(scene) {
  const choices = scene.querySelector(".quiz-choices");
  scene.style.removeProperty("--fit");
  if (choices) return fitChoices(scene, choices);
  // A phone can scroll, and a TV cannot.
  const mustFit = scene.closest("#tv") !== null;
  for (const scale of SCALES) {
    scene.style.setProperty("--fit", String(scale));
    const isTooTall = mustFit && scene.scrollHeight > scene.clientHeight;
    if (!isTooTall && !breaksWords(scene, ".quiz-podium bdi")) return;
  }
}

/**
 * Whether a word is too wide for its box.
 * @param {HTMLElement} scene
 * @param {string} selector
 */
function breaksWords(scene, selector) {
  scene.classList.add("whole-words");
  const isTooWide = [...scene.querySelectorAll(selector)].some(
    (each) => each.scrollWidth > each.clientWidth,
  );
  scene.classList.remove("whole-words");
  return isTooWide;
}

/**
 * Shrinks the choices until all are whole and in view, as they may differ only in their last words.
 * @param {HTMLElement} scene
 * @param {Element} choices
 */
function fitChoices(scene, choices) {
  // The choices alone decide, so that they stay in place at the reveal.
  for (const share of SHARES) {
    for (const scale of SCALES) {
      for (const columns of scene.clientWidth > WIDE_SCENE ? [2] : [1, 2]) {
        scene.style.setProperty("--fit", String(scale));
        scene.style.setProperty("--columns", String(columns));
        const fits = choices.scrollHeight <= share * scene.clientHeight;
        if (fits && (columns === 1 || !breaksWords(scene, ".quiz-label"))) return;
      }
    }
  }
}

/**
 * @param {TuttiClient} client
 * @param {Quiz} quiz
 * @param {OwnScore | null | undefined} score Undefined on the TV display.
 * @param {number} left
 */
function noteFor(client, quiz, score, left) {
  if (quiz.phase === "finished" || quiz.phase === "lobby")
    return t("{count} player|{count} players", { count: quiz.players });
  if (quiz.paused) return t("The host has paused the quiz.");
  if (quiz.phase === "revealed") {
    const seconds = Math.ceil(Math.max(left, 0));
    if (!quiz.countdown) return "";
    return quiz.question < quiz.count
      ? t("The next question in {seconds} s", { seconds })
      : t("The results in {seconds} s", { seconds });
  }
  if (sceneAt(quiz, client.serverTime) === "preparing") return shortfallOf(quiz);
  if (score === null) return t("You are watching. Players join at the next question.");
  const { answered = 0, awaited = 0 } = client.party.tally?.quiz ?? {};
  return t("{answered} of {players} answered", { answered, players: answered + awaited });
}
