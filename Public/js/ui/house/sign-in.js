import { t } from "../../core/language.js";
import { keyOf } from "../../net/room-link.js";
import { element, setText } from "../dom.js";

/**
 * Signs in with the key in the page's address or with the form, and signs out.
 * @param {import("../../net/house.js").House} house
 */
export async function mountSignIn(house) {
  const form = element("sign-in", HTMLFormElement);
  const field = element("token", HTMLInputElement);
  const problem = element("sign-in-problem", HTMLElement);
  const opener = element("open-sign-in", HTMLButtonElement);

  function openForm() {
    form.hidden = false;
    opener.hidden = true;
    field.focus();
  }

  /** @param {string} key */
  async function signIn(key) {
    try {
      // A header cannot hold any other character, and no key has one.
      if (!/^[!-~]+$/.test(key)) throw new Error(t("That is not a token or a link."));
      const home = await house.signIn(key);
      form.reset();
      form.hidden = true;
      setText(problem, "");
      return home;
    } catch (error) {
      openForm();
      setText(problem, /** @type {Error} */ (error).message);
      return null;
    }
  }

  async function takeKeyFromAddress() {
    const key = keyOf(location);
    if (!key) return;
    const { hash } = location;
    showInAddress("");
    const home = await signIn(key);
    // On an iPhone, a page that is added to the home screen starts with only its address.
    if (home?.household) showInAddress(hash);
  }

  opener.onclick = openForm;
  form.onsubmit = (event) => {
    event.preventDefault();
    const typed = field.value.trim();
    const hash = /^https?:\/\/.*?(#.*)/.exec(typed)?.[1];
    signIn(hash ? (keyOf({ hash }) ?? "") : typed);
  };
  element("sign-out", HTMLButtonElement).onclick = () => {
    showInAddress("");
    house.signOut().catch(house.reportError);
  };
  addEventListener("hashchange", takeKeyFromAddress);
  if (location.pathname.endsWith("/admin") && !house.key && !location.hash) openForm();
  await takeKeyFromAddress();

  house.watch(() => {
    const isValid = house.home?.admin || house.home?.household;
    if (house.key && !isValid) {
      house.reportError(new Error(t("The link or token that you signed in with no longer works.")));
      house.dropKey();
    }
    opener.hidden = house.home?.admin === true || !form.hidden;
  });
}

/** @param {string} hash */
function showInAddress(hash) {
  history.replaceState(null, "", location.pathname + hash);
}
