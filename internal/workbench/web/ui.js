// Small parts that the workbench's scripts share.

import { addElement, find, setText } from "./dom.js";

/** @param {string} selector */
export function element(selector) {
  return find(document, selector, HTMLElement);
}

/** @param {ParentNode} root @param {string} selector */
export function elements(root, selector) {
  return [...root.querySelectorAll(selector)].filter((found) => found instanceof HTMLElement);
}

/** @param {Element} parent @param {string} className @param {string} text @param {() => void} act */
export function addButton(parent, className, text, act) {
  const button = addElement(parent, "button", className, text);
  button.setAttribute("type", "button");
  button.addEventListener("click", act);
  return button;
}

/** @param {HTMLSelectElement} select @param {string[]} values @param {string} chosen */
export function setOptions(select, values, chosen) {
  const same = values.length === select.length && values.every((value, i) => select.options[i].value === value);
  if (!same) select.replaceChildren(...values.map((value) => new Option(value, value)));
  select.value = chosen;
}

/** @param {Element} form @param {(fields: Record<string, string>) => void} act */
export function onSubmit(form, act) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!(form instanceof HTMLFormElement)) return;
    act(Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value)])));
  });
}

/** Ties the buttons with data-NAME to that field of the state. @param {"page" | "editor" | "view"} name @param {Go} go */
export function wireTabs(name, go) {
  for (const tab of elements(document, `button[data-${name}]`)) {
    tab.addEventListener("click", () => go({ [name]: tab.dataset[name] }, name === "editor"));
  }
}

/** @param {"page" | "editor" | "view"} name @param {string} chosen */
export function showTab(name, chosen) {
  for (const tab of elements(document, `button[data-${name}]`)) tab.ariaPressed = String(tab.dataset[name] === chosen);
}

/**
 * Shows a text under the top bar, or for "" takes it away.
 * @param {string} text @param {"wrong" | "busy" | "passing" | ""} kind a passing one goes with the next change
 * @param {string} form selects one that asks for a reply
 */
export function say(text, kind = "", form = "") {
  const box = element("#message");
  box.hidden = text === "";
  box.className = kind;
  setText(element("#message pre"), text.trim());
  for (const one of elements(box, "form")) one.hidden = form === "" || !one.matches(form);
  if (text) box.scrollIntoView({ block: "nearest" });
}
