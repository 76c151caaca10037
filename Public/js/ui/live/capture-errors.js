import { t } from "../../core/language.js";

export const NEEDS_HTTPS = t(
  "A browser sends sound only over https. The admin can add that with --tls-self-signed.",
);

/** @type {Record<string, string>} */
const SENTENCES = {
  NotAllowedError: t("The browser was not allowed to capture that sound."),
  NotFoundError: t("This device has no such input."),
  OverconstrainedError: t("This device has no such input."),
  NotReadableError: t("Another program is using that input."),
};

/** @param {unknown} error From asking for a microphone or a tab. */
export function describeCaptureError(error) {
  const { name, message } = /** @type {Error} */ (error);
  return SENTENCES[name] ?? message;
}
