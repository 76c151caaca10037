export const NEEDS_HTTPS =
  "A browser sends sound only over https. The admin can add that with --tls-self-signed.";

/** @type {Record<string, string>} */
const SENTENCES = {
  NotAllowedError: "The browser was not allowed to capture that sound.",
  NotFoundError: "This device has no such input.",
  OverconstrainedError: "This device has no such input.",
  NotReadableError: "Another program is using that input.",
};

/** @param {unknown} error From asking for a microphone or a tab. */
export function describeCaptureError(error) {
  const { name, message } = /** @type {Error} */ (error);
  return SENTENCES[name] ?? message;
}
