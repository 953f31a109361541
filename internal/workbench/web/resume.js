// What a reload would lose: the address has only the page in view, and only what the engine has heard of.

import { isEdited, textFields } from "./fields.js";
import { element } from "./ui.js";

const KEY = "ckptsim.tab";

/** @typedef {{address: string, state: State, typed: Record<string, string>}} Left */

const fields = () => [...textFields(element("#controls")), ...textFields(element("#goal"))];

/** Notes all down whenever the page may go away. @param {() => State} present */
export function keepOnLeaving(present) {
  const keep = () => {
    const typed = fields()
      .filter(isEdited)
      .map(({ id, value }) => [id, value]);
    try {
      sessionStorage.setItem(
        KEY,
        JSON.stringify({ state: present(), address: location.hash, typed: Object.fromEntries(typed) }),
      );
    } catch {
      // The browser keeps nothing for this page. The address still has the scenario.
    }
  };
  addEventListener("pagehide", keep);
  document.addEventListener("visibilitychange", () => document.hidden && keep()); // a phone drops a tab without a word
}

/** What this tab had when it was left at the present address. @returns {Left | undefined} */
export function whatWasLeft() {
  try {
    const left = JSON.parse(sessionStorage.getItem(KEY) ?? "null");
    sessionStorage.removeItem(KEY);
    return left?.address === location.hash ? left : undefined;
  } catch {
    return undefined;
  }
}

/** Types the texts again. @param {Record<string, string>} typed by the field's ID */
export function retype(typed) {
  for (const field of fields().filter(({ id }) => Object.hasOwn(typed, id))) {
    field.value = typed[field.id];
    field.dispatchEvent(new Event("change"));
  }
}
