// The list of labs, with the student's progress in each.

import { addElement, setText } from "./dom.js";
import { ownLabs, workOn } from "./notebook.js";
import { addButton, element } from "./ui.js";

/** The best score under any seed counts. @param {LabName} name */
function progressOf(name) {
  const begun = workOn(name).sheets.filter(({ typed, solve }) => solve || Object.values(typed).some(Boolean));
  const [best] = begun.toReversed().toSorted((a, b) => b.right - a.right || b.questions - a.questions);
  if (!best) return { text: "", done: false };
  const { seed, solve, right, questions } = best;
  const done = questions > 0 && right === questions;
  const score = questions > 0 ? `${done ? "✓ " : ""}${right} of ${questions} right` : "Begun";
  return { text: `${score}, with seed ${seed}${solve ? "; working shown" : ""}`, done };
}

/** @param {Catalogue} catalogue @param {(name: LabName) => void} open */
export function showCourse(catalogue, open) {
  const cards = [
    ...catalogue.labs.map(({ number, name, title, aim, minutes }) => ({
      name: { lab: name, labText: "" },
      heading: `Lab ${number}${minutes ? `, about ${minutes} minutes` : ""}`,
      title,
      aim,
    })),
    ...ownLabs().map(({ lab, labText, title }) => ({
      name: { lab, labText },
      heading: `From the file ${lab}`,
      title: title || lab,
      aim: "",
    })),
  ];
  const list = element("#course ul");
  list.replaceChildren();
  let finished = 0;
  for (const { name, heading, title, aim } of cards) {
    const { text, done } = progressOf(name);
    const card = addButton(addElement(list, "li"), done ? "done" : "", "", () => open(name));
    addElement(card, "span", "note", heading);
    addElement(card, "strong", "", title);
    addElement(card, "span", "", aim);
    if (text) addElement(card, "span", "progress", text);
    if (done) finished++;
  }
  setText(element("#finished"), `${finished} of ${cards.length} labs done.`);
}
