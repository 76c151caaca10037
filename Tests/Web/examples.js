// The example messages, which the Swift tests hold the server to.
import { readFileSync } from "node:fs";

export const examples = JSON.parse(
  readFileSync(new URL("../Examples/messages.json", import.meta.url)),
);
