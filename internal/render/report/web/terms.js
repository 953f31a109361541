// Makes each of Flink's terms in a text open its entry of the glossary.

import { addElement, find } from "./dom.js";

/** @param {HTMLElement} term @param {HTMLElement} entry */
function showMeaning(term, entry) {
  const meaning = find(document, "#meaning", HTMLElement);
  meaning.replaceChildren();
  addElement(meaning, "strong", "", `${find(entry, "dt", HTMLElement).textContent}: `);
  meaning.append(find(entry, "dd", HTMLElement).textContent ?? "");
  meaning.showPopover();
  const { left, bottom } = term.getBoundingClientRect();
  const edge = 8;
  meaning.style.left = `${scrollX + Math.max(edge, Math.min(left, innerWidth - meaning.offsetWidth - 3 * edge))}px`;
  meaning.style.top = `${scrollY + bottom + edge / 2}px`;
}

/** Marks the first use of each term in some elements, which hold only text. @param {Iterable<Element>} elements */
export function markTerms(elements) {
  const entries = [...document.querySelectorAll("#glossary [data-pattern]")].filter((e) => e instanceof HTMLElement);
  const choices = entries.map((entry) => `(${entry.dataset.pattern})`).join("|");
  const anyTerm = new RegExp(`(?<![\\p{L}\\d._-])(?:${choices})(?![\\p{L}\\d_-]|\\.\\p{L})`, "giu");
  const marked = new Set();
  for (const element of elements) {
    const text = element.textContent ?? "";
    let done = 0;
    element.replaceChildren();
    for (const match of text.matchAll(anyTerm)) {
      const entry = entries[match.slice(1).findIndex(Boolean)];
      if (marked.has(entry)) continue;
      marked.add(entry);
      // A line may break beside a button, so the punctuation around it is kept with it.
      const [from, to] = [match.index, match.index + match[0].length];
      const before = text[from - 1] === "(" ? "(" : "";
      const after = text.slice(to).match(/^(?:['’]s|[),.:;])*/)?.[0] ?? "";
      element.append(text.slice(done, from - before.length));
      const word = addElement(element, "span", "unbroken", before);
      const term = addElement(word, "button", "term", match[0]);
      word.append(after);
      term.setAttribute("type", "button");
      term.title = find(entry, "dd", HTMLElement).textContent ?? "";
      term.addEventListener("click", () => showMeaning(term, entry));
      done = to + after.length;
    }
    element.append(text.slice(done));
  }
}
