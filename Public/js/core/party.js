/** @import { ChatLine, PartyMessage, Requests, Tally, Upcoming, Votes } from "../wire/messages.js" */

const MAX_CHAT_LINES = 200;

/** What the server last said of a room's queue, requests, votes and chat. */
export class Party {
  /** @type {Tally | null} */
  tally = null;
  /** @type {Upcoming | null} */
  queue = null;
  /** @type {Requests | null} */
  requests = null;
  /** @type {Votes | null} */
  votes = null;
  /**
   * Oldest first. Each change makes a new array.
   * @type {ChatLine[]}
   */
  chat = [];

  /** @param {PartyMessage} message */
  receive(message) {
    if (message.type === "chat") {
      const earlier = message.replaces ? [] : this.chat;
      this.chat = [...earlier, ...message.messages].slice(-MAX_CHAT_LINES);
    } else {
      Object.assign(this, { [message.type]: message });
    }
  }
}
