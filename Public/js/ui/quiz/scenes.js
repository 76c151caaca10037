import { countOf } from "../../core/format.js";
import { coverElement } from "../cover.js";
import { create } from "../dom.js";
import { setIcon } from "../icons.js";
import { COVER_PIXELS } from "../player/card.js";
import { titleOf } from "../row.js";

/** @import { TuttiClient } from "../../client.js" */
/** @import { Leader, OwnScore, Quiz } from "../../wire/messages.js" */

/**
 * @typedef {object} SceneContext
 * @property {TuttiClient} client
 * @property {Quiz} quiz
 * @property {OwnScore | null} score Null on the TV display, and for a member who is not playing.
 * @property {((choice: number) => void) | null} choose Null where nothing can be chosen.
 */

const PODIUM_PLACES = 3;
const LEADERS_BETWEEN_QUESTIONS = 5;

/**
 * @param {string} className
 * @param {(Node | string | false | null)[]} children
 */
const part = (className, children) =>
  create(
    "div",
    { className },
    children.flatMap((child) => child || []),
  );
const heading = (/** @type {string} */ text) => create("h1", { dir: "auto" }, [text]);
const line = (/** @type {string} */ text, className = "") =>
  create("p", { className, dir: "auto" }, [text]);
const number = (/** @type {number} */ count) => count.toLocaleString("en");

/** What each phase shows, on a phone and on the TV display. */
export const SCENES = {
  preparing: (/** @type {SceneContext} */ { quiz }) => [
    part("quiz-wait", [questionMark(), heading(quiz.paused ? "Paused" : "Get ready")]),
  ],
  asking: (/** @type {SceneContext} */ context) => [
    part("quiz-wait", [
      questionMark(),
      heading(context.quiz.settings.guess === "title" ? "Which song is this?" : "Who is this?"),
    ]),
    choices(context),
  ],
  revealed: (/** @type {SceneContext} */ context) => [
    solution(context),
    choices(context),
    leaderboard(context, context.quiz.leaders.slice(0, LEADERS_BETWEEN_QUESTIONS)),
  ],
  finished: (/** @type {SceneContext} */ context) => [
    podium(context.quiz),
    result(context),
    leaderboard(context, context.quiz.leaders.slice(PODIUM_PLACES)),
  ],
};

function questionMark() {
  return create("span", { className: "quiz-mystery", ariaHidden: "true" }, ["?"]);
}

/** @param {SceneContext} context */
function choices({ quiz: { choices, solution }, score, choose }) {
  const items = choices.map((label, index) => {
    const mark = create("span", { className: "quiz-mark" }, [String(index + 1)]);
    const count = solution?.counts[index];
    const button = create(
      "button",
      {
        type: "button",
        ariaDisabled: String(!choose),
        ariaPressed: String(score?.choice === index),
        onclick: () => choose?.(index),
      },
      [
        mark,
        create("span", { className: "quiz-label", dir: "auto" }, [label]),
        count === undefined
          ? ""
          : create("span", { title: countOf(count, "answer") }, [number(count)]),
      ],
    );
    const isRight = solution?.choice === index;
    if (solution) button.dataset.verdict = isRight ? "right" : "wrong";
    if (solution && (isRight || score?.choice === index)) {
      Object.assign(mark, { textContent: "", role: "img", ariaLabel: button.dataset.verdict });
      setIcon(mark, isRight ? "check" : "close");
    }
    return button;
  });
  return part("quiz-choices", items);
}

/** @param {SceneContext} context */
function solution({ client, quiz, score }) {
  const track = quiz.solution?.track ?? null;
  const isRight = score?.choice === quiz.solution?.choice;
  const miss = score?.choice === null ? "No answer" : "Wrong";
  return part("quiz-solution", [
    coverElement(client.api, track, COVER_PIXELS),
    part("", [
      score &&
        line(
          isRight ? `Right! +${number(score.gained)}` : miss,
          `quiz-verdict ${isRight ? "right" : "wrong"}`,
        ),
      heading(titleOf(track)),
      line(track?.artists.join(", ") ?? ""),
    ]),
  ]);
}

/**
 * The leaders, and this member's own row if it ranks below them.
 * @param {SceneContext} context
 * @param {Leader[]} leaders
 */
function leaderboard({ client: { me }, quiz, score }, leaders) {
  const shown = quiz.phase === "finished" ? quiz.leaders : leaders;
  const isListed = shown.some(({ player }) => player.id === me?.id);
  const own = score?.rank && me && !isListed ? [{ ...score, player: me }] : [];
  const rows = [...leaders, ...own].map(({ rank, player, gained, points }) =>
    create("li", { className: score && player.id === me?.id ? "own" : "" }, [
      create("span", {}, [number(rank ?? 0)]),
      create("bdi", {}, [player.name]),
      create("span", { className: "quiz-gain" }, [gained > 0 ? `+${number(gained)}` : ""]),
      create("b", {}, [number(points)]),
    ]),
  );
  return create("ul", { className: "quiz-leaders", ariaLabel: "Leaderboard" }, rows);
}

/** @param {Quiz} quiz */
function podium({ leaders, count }) {
  if (leaders.length === 0)
    return part("quiz-wait", [
      heading(count > 0 ? "Nobody played" : "None of the songs would play"),
    ]);
  const places = leaders.slice(0, PODIUM_PLACES).map(({ rank, player, points }) => {
    const place = create("li", {}, [
      create("bdi", {}, [player.name]),
      create("span", { className: "quiz-step" }, [create("b", {}, [String(rank)]), number(points)]),
    ]);
    place.dataset.rank = String(rank);
    return place;
  });
  return create("ol", { className: "quiz-podium", ariaLabel: "Podium" }, places);
}

/** @param {SceneContext} context */
function result({ client, quiz, score }) {
  if (!score) return "";
  const { badge, right, wrong } = score;
  const needed = Math.ceil((3 * quiz.count) / 10);
  return part("quiz-result", [
    badge && create("img", { src: client.api.url(badge.picture), alt: "" }),
    part("", [
      heading(`${right} right, ${wrong} wrong`),
      line(
        badge
          ? `You earned a ${badge.tier} note: ${badge.name}.`
          : `No badge this time. Bronze takes ${needed} right.`,
      ),
    ]),
  ]);
}
