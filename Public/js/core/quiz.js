/** @import { Countdown, Quiz } from "../wire/messages.js" */

/**
 * The seconds left in a countdown. Negative once it is over.
 * @param {Countdown} countdown
 * @param {number} time Server time.
 */
export function timeLeft({ left, start, stop }, time) {
  return left - Math.max(Math.min(time, stop ?? time) - start, 0);
}

/**
 * For how long the open question's clip has played, in seconds.
 * @param {Quiz} quiz
 * @param {number} time
 */
export function timeHeard({ phase, settings, countdown }, time) {
  return phase === "asking" && countdown ? settings.time - timeLeft(countdown, time) : 0;
}

/**
 * The phase to show. A question is sent ahead of its clip, and stays hidden until the clip is
 * heard.
 * @param {Quiz} quiz
 * @param {number} time
 */
export function sceneAt(quiz, time) {
  return quiz.phase === "asking" && timeHeard(quiz, time) <= 0 ? "preparing" : quiz.phase;
}

/**
 * False without a quiz, in its lobby, and while a finished quiz shows its results.
 * @param {Quiz | null | undefined} quiz
 */
export function isQuizRunning(quiz) {
  return !["lobby", "finished", undefined].includes(quiz?.phase);
}

/**
 * `mm:ss`, rounded up, so that it reaches zero when the time does.
 * @param {number} seconds
 */
export function formatCountdown(seconds) {
  const whole = Math.ceil(Math.max(seconds, 0));
  return [Math.floor(whole / 60), whole % 60]
    .map((part) => String(part).padStart(2, "0"))
    .join(":");
}

/** Times this device's answers from when a clip reached it, which on a bad link is late. */
export class AnswerTimer {
  #question = "";
  #missed = 0;

  /**
   * Call this with each state.
   * @param {Quiz | null} quiz
   * @param {number} time
   */
  update(quiz, time) {
    const question = quiz?.phase === "asking" ? `${quiz.game} ${quiz.question}` : "";
    if (quiz && question !== this.#question) this.#missed = timeHeard(quiz, time);
    this.#question = question;
  }

  /**
   * @param {Quiz} quiz
   * @param {number} time
   */
  elapsed(quiz, time) {
    return Math.max(timeHeard(quiz, time) - this.#missed, 0);
  }
}
