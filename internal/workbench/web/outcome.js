// The answer to a change: a headline, its reasons, and the figures beside those from before.

import { addElement, setText } from "./dom.js";
import { formatCount } from "./format.js";
import { markTerms } from "./terms.js";
import { element } from "./ui.js";

/** A smaller change than this share gets no colour, since another seed could give it too. */
const NOTABLE = 0.03;

/** @param {Figure} before @param {Figure} now */
function changeOf(before, now) {
  if (before.text === now.text) return { text: "same", look: "" };
  if (before.value === null || now.value === null || before.added !== now.added) return { text: "", look: "" };
  const ratio = now.value / before.value;
  const [arrow, factor] = ratio > 1 ? ["▲", ratio] : ["▼", 1 / ratio];
  let amount = `${Math.round(Math.abs(100 * (ratio - 1))) || "<1"}%`;
  if (factor >= 2) amount = factor === Infinity ? "" : `${formatCount(Number(factor.toPrecision(2)))}×`;
  const gain =
    factor < 1 + NOTABLE || !before.better || (now.enough && ratio < 1) ? 0 : now.better * Math.sign(ratio - 1);
  return { text: `${arrow} ${amount}`, look: ["worse", "", "better"][gain + 1] };
}

/** @param {string} headline @param {string[]} reasons @param {Status | "error" | "pending"} status */
export function showFinding(headline, reasons, status) {
  const box = element("#reasons");
  element("#outcome .finding").className = `finding ${status}`;
  element("#verdict").hidden = status === "error" || status === "pending";
  setText(element("#verdict strong"), status);
  setText(element("#headline"), headline);
  // It is drawn anew only if it differs, so that a word in it keeps the focus.
  if (box.textContent === reasons.join("")) return;
  box.replaceChildren();
  markTerms(reasons.map((reason) => addElement(box, "p", "worded", reason)));
}

/** Takes the outcome away, so that it is not read as that of another job. */
export function clearOutcome() {
  showFinding("Simulating…", [], "pending");
  for (const part of ["#cautions", "#figures tbody", "#forecast"]) element(part).replaceChildren();
  for (const part of ["#trust", "#reduced"]) element(part).hidden = true;
}

/** It returns a line that sums the change up. @param {Outcome} now @param {Outcome | undefined} before */
export function showOutcome(now, before) {
  showFinding(now.headline, now.reasons, now.verdict);
  element("#cautions").replaceChildren();
  for (const { text } of now.warnings) addElement(element("#cautions"), "p", "notice", `Warning: ${text}`);
  element("#forecast").innerHTML = now.forecast; // from the engine's templates
  setText(element("#trust"), now.trust && `Of the job as it was imported, before any change: ${now.trust}`);
  element("#trust").hidden = !now.trust;
  // The figures from before may be those of a reduced run, though the new ones are not.
  const reduced = now.reduced || (before?.reduced ? `Before the change: ${before.reduced}` : "");
  setText(element("#reduced"), reduced);
  element("#reduced").hidden = !reduced;
  element("#figures").classList.toggle("alone", !before);
  const rows = element("#figures tbody");
  rows.replaceChildren();
  /** @param {Figure} figure */
  const earlierOf = (figure) => before?.figures.find(({ name }) => name === figure.name);
  for (const [i, figure] of now.figures.entries()) {
    const earlier = earlierOf(figure);
    if (i > 0 && figure.value === null && (earlier?.value ?? null) === null) continue;
    if (figure.needless && (earlier?.needless ?? true)) continue;
    const change = earlier && changeOf(earlier, figure);
    const row = addElement(rows, "tr");
    addElement(row, "th", "text", figure.name).setAttribute("scope", "row");
    addElement(row, "td", "compared", earlier?.text);
    addElement(row, "td", "now", figure.text);
    addElement(row, "td", `compared ${change?.look ?? ""}`, change?.text);
    if (!figure.note) continue;
    row.className = "noted";
    addElement(addElement(rows, "tr"), "td", "text note", figure.note).setAttribute("colspan", "4");
  }
  if (now.scope) addElement(addElement(rows, "tr"), "td", "text note", now.scope).setAttribute("colspan", "4");
  const [first, earlier] = [now.figures[0], earlierOf(now.figures[0])];
  if (now.verdict !== "ok" || first.value === null) return now.headline;
  return `${first.name}: ${earlier && earlier.value !== null ? `${earlier.text} → ` : ""}${first.text}`;
}
