import { byCode, currentLocale, t } from "../../core/language.js";
import { coverElement } from "../cover.js";
import { button, create } from "../dom.js";
import { setIcon, svgElement } from "../icons.js";
import { COVER_PIXELS } from "../player/card.js";
import { titleOf } from "../row.js";
import { askName } from "../sheet.js";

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
const number = (/** @type {number} */ count) => count.toLocaleString(currentLocale());
const QUESTIONS = {
  title: t("Which song is this?"),
  artist: t("Who is this?"),
  year: t("Which year is this from?"),
};
const TEAM_NAMES = [t("Red team"), t("Blue team"), t("Yellow team"), t("Green team")];
/** Each choice has its own shape, for those who cannot tell the colours apart. On a grid of 24. */
const SHAPES = [
  "M12 3l10 18H2z",
  "M12 1l11 11-11 11L1 12z",
  "M12 2a10 10 0 1 0 0 20 10 10 0 0 0 0-20z",
  "M3 3h18v18H3z",
  "M12 1l3 8h8l-6.5 5 2.5 8-7-5-7 5 2.5-8L1 9h8z",
  "M8 2h8v6h6v8h-6v6H8v-6H2V8h6z",
];

/** What each phase shows, on a phone and on the TV display. */
export const SCENES = {
  lobby: (/** @type {SceneContext} */ context) => lobby(context),
  preparing: (/** @type {SceneContext} */ { quiz }) => [
    part("quiz-wait", [questionMark(), heading(quiz.paused ? t("Paused") : t("Get ready"))]),
  ],
  asking: (/** @type {SceneContext} */ context) => [
    part("quiz-wait", [questionMark(), heading(QUESTIONS[context.quiz.settings.guess])]),
    choices(context),
  ],
  revealed: (/** @type {SceneContext} */ context) => {
    const standings = part("quiz-standings", [
      teamTable(context, rankedTeams(context.quiz)),
      leaderboard(context, context.quiz.leaders.slice(0, LEADERS_BETWEEN_QUESTIONS)),
    ]);
    const top = Object.assign(part("quiz-top", [solution(context), standings]), { tabIndex: 0 });
    return [top, choices(context)];
  },
  finished: (/** @type {SceneContext} */ context) => {
    const { leaders, count } = context.quiz;
    const teams = rankedTeams(context.quiz);
    const players = leaders.map((each) => ({ ...each, name: each.player.name }));
    // In a game of teams, those take the podium.
    const hasTeams = teams.length > 0 && leaders.length > 0;
    return [
      podium(hasTeams ? teams : players, count),
      part("quiz-standings", [
        teamTable(context, teams.slice(PODIUM_PLACES)),
        result(context),
        leaderboard(
          context,
          hasTeams ? leaders.slice(0, LEADERS_BETWEEN_QUESTIONS) : leaders.slice(PODIUM_PLACES),
        ),
      ]),
    ];
  },
};

/** @param {Quiz} quiz */
export function shortfallOf({ question, count, settings }) {
  if (question > 1 || count === settings.questions) return "";
  return t("These songs allow only {count} question.|These songs allow only {count} questions.", {
    count,
  });
}

/** @param {SceneContext} context */
function lobby({ client, quiz, score }) {
  const chips = (/** @type {number | null} */ team) =>
    create(
      "ul",
      { className: "quiz-players" },
      quiz.lobby
        .filter((each) => each.team === team)
        .map(({ player }) =>
          create(
            "li",
            { className: score && player.id === client.me?.id ? "own" : "", dir: "auto" },
            [player.name],
          ),
        ),
    );
  const teams = quiz.teams.map((_, team) => {
    const join = button(t("Join"), t("Join: {name}", { name: TEAM_NAMES[team] }), () =>
      client.send({ type: "joinTeam", team }),
    );
    const head = part("bar", [
      create("h2", {}, [TEAM_NAMES[team]]),
      score && score.team !== team && join,
    ]);
    return coloured(part("quiz-team", [head, chips(team)]), team);
  });
  const rename = () =>
    askName(t("Your name"), client.me?.name ?? "", (name) => client.rename(name));
  return [
    heading(t("Who is playing?")),
    line(shortfallOf(quiz), "problem"),
    teams.length > 0 ? part("quiz-teams", teams) : chips(null),
    teams.length > 0
      ? line(t("A team earns the average of its players’ points."), "quiz-note")
      : "",
    score && client.rights.canPost
      ? button(t("Change your name"), t("Change your name"), rename)
      : "",
  ];
}

/**
 * Gives a choice or a team its colour.
 * @template {HTMLElement} T
 * @param {T} item
 * @param {number} index
 */
function coloured(item, index) {
  item.dataset.colour = String(index);
  return item;
}

/**
 * The teams that have players, the best first.
 * @param {Quiz} quiz
 */
function rankedTeams(quiz) {
  const teams = quiz.teams.map((each, team) => ({ ...each, team })).filter(({ size }) => size > 0);
  teams.sort((first, second) => second.points - first.points);
  return teams.map((each) => ({
    ...each,
    name: TEAM_NAMES[each.team],
    rank: 1 + teams.filter((other) => other.points > each.points).length,
  }));
}

/**
 * @param {SceneContext} context
 * @param {ReturnType<typeof rankedTeams>} teams
 */
function teamTable({ score }, teams) {
  const rows = teams.map((each) =>
    coloured(scoreRow(each, each.name, each.team === score?.team), each.team),
  );
  return create("ul", { className: "quiz-leaders", ariaLabel: t("Teams") }, rows);
}

/**
 * @param {{ rank: number | null, points: number, gained: number }} score
 * @param {string} name
 * @param {boolean} isOwn
 */
function scoreRow({ rank, points, gained }, name, isOwn) {
  return create("li", { className: isOwn ? "own" : "" }, [
    create("span", {}, [number(rank ?? 0)]),
    create("bdi", {}, [name]),
    create("span", { className: "quiz-gain" }, [gained > 0 ? `+${number(gained)}` : ""]),
    create("b", {}, [number(points)]),
  ]);
}

function questionMark() {
  return create("span", { className: "quiz-mystery", ariaHidden: "true" }, ["?"]);
}

/** @param {SceneContext} context */
function choices({ quiz: { choices, solution }, score, choose }) {
  const items = choices.map((label, index) => {
    const mark = create("span", { className: "quiz-mark" }, [
      svgElement("0 0 24 24", SHAPES[index]),
    ]);
    const count = solution?.counts[index];
    const item = create(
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
          ? create("kbd", { className: "quiz-count", ariaHidden: "true" }, [String(index + 1)])
          : create(
              "span",
              { className: "quiz-count", title: t("{count} answer|{count} answers", { count }) },
              [number(count)],
            ),
      ],
    );
    const isRight = solution?.choice === index;
    if (solution) item.dataset.verdict = isRight ? "right" : "wrong";
    if (solution && (isRight || score?.choice === index)) {
      Object.assign(mark, {
        textContent: "",
        role: "img",
        ariaLabel: isRight ? t("Right") : t("Wrong"),
      });
      setIcon(mark, isRight ? "check" : "close");
    }
    return coloured(item, index);
  });
  return part("quiz-choices", items);
}

/** @param {SceneContext} context */
function solution({ client, quiz, score }) {
  const track = quiz.solution?.track ?? null;
  const isRight = score?.choice === quiz.solution?.choice;
  const miss = score?.choice === null ? t("No answer") : t("Wrong");
  return part("quiz-solution", [
    coverElement(client.api, track, COVER_PIXELS),
    part("", [
      score &&
        line(
          isRight ? t("Right! +{points}", { points: score.gained }) : miss,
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
  const shown = quiz.phase === "finished" && quiz.teams.length === 0 ? quiz.leaders : leaders;
  const isListed = shown.some(({ player }) => player.id === me?.id);
  const own = score?.rank && me && !isListed ? [{ ...score, player: me }] : [];
  const rows = [...leaders, ...own].map((each) =>
    scoreRow(each, each.player.name, score !== null && each.player.id === me?.id),
  );
  return create("ul", { className: "quiz-leaders", ariaLabel: t("Leaderboard") }, rows);
}

/**
 * @param {{ rank: number | null, name: string, points: number }[]} leaders
 * @param {number} count How many questions were asked.
 */
function podium(leaders, count) {
  if (leaders.length === 0)
    return part("quiz-wait", [
      heading(count > 0 ? t("Nobody played") : t("None of the songs would play")),
    ]);
  const places = leaders.slice(0, PODIUM_PLACES).map(({ rank, name, points }) => {
    const place = create("li", {}, [
      create("bdi", {}, [name]),
      create("span", { className: "quiz-step" }, [
        create("b", {}, [String(rank)]),
        t("{count} point|{count} points", { count: points }),
      ]),
    ]);
    place.dataset.rank = String(rank);
    return place;
  });
  return create("ol", { className: "quiz-podium", ariaLabel: t("Podium") }, places);
}

/** @param {SceneContext} context */
function result({ client, quiz, score }) {
  if (!score) return "";
  const { badge, right, wrong } = score;
  const needed = Math.ceil((3 * quiz.count) / 10);
  return part("quiz-result", [
    badge && create("img", { src: client.api.url(badge.picture), alt: "" }),
    part("", [
      heading(t("{right} right, {wrong} wrong", { right, wrong })),
      line(
        badge
          ? badgeText(badge)
          : t("No badge this time. Bronze takes {needed} right.", { needed }),
      ),
    ]),
  ]);
}

/** @param {import("../../wire/messages.js").Badge} badge */
function badgeText({ tier, id, name: english }) {
  const name = byCode("badge", id, english);
  return {
    bronze: t("You earned a bronze note: {name}.", { name }),
    silver: t("You earned a silver note: {name}.", { name }),
    gold: t("You earned a gold note: {name}.", { name }),
  }[tier];
}
