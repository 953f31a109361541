// The YAML, with its errors and warnings at their lines.

import { addElement, find, setText } from "./dom.js";
import { addButton, element } from "./ui.js";

/** A text is run once the typing has paused so long. */
const TYPING_PAUSE_MS = 300;

export class Editor {
  #text = find(document, "#yaml", HTMLTextAreaElement);
  #gutter = element("#gutter");
  #timer = 0;
  /** The first line that a control has changed, until the editor is in view and has scrolled to it. */
  #changedLine = 0;
  /** @type {Map<number, string>} the class of each line that has a problem */
  #marked = new Map();
  #onEdit;
  #reveal;

  /** @param {(text: string) => void} onEdit @param {() => void} reveal brings the editor into view */
  constructor(onEdit, reveal) {
    this.#reveal = reveal;
    this.#onEdit = onEdit;
    this.#text.addEventListener("input", () => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.flush(), TYPING_PAUSE_MS);
      this.#number();
    });
    this.#text.addEventListener("blur", () => this.flush());
    this.#text.addEventListener("scroll", () => this.#gutter.scrollTo(0, this.#text.scrollTop));
  }

  /** Tells the page of what has been typed, without waiting for a pause. It reports whether there was any. */
  flush() {
    if (!this.#timer) return false;
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.#onEdit(this.#text.value);
    return true;
  }

  /** It leaves alone what the user has typed and the page has not yet heard of. @param {string} text */
  show(text) {
    if (!this.#timer && this.#text.value !== text) {
      const { value, selectionStart, selectionEnd, scrollTop } = this.#text;
      const old = value.split("\n");
      this.#text.value = text;
      if (this.#text === document.activeElement) {
        // The user is at work here, so the caret stays with the text around it.
        const shift = text.startsWith(value.slice(0, selectionStart)) ? 0 : text.length - value.length;
        this.#text.setSelectionRange(selectionStart + shift, selectionEnd + shift);
        this.#text.scrollTop = scrollTop;
      } else this.#changedLine = 1 + text.split("\n").findIndex((line, i) => line !== old[i]);
      this.#marked.clear();
      this.#number();
    }
    if (this.#changedLine && this.#text.clientHeight > 0) {
      this.#scrollTo(this.#changedLine);
      this.#changedLine = 0;
    }
  }

  /** @param {number} line */
  #scrollTo(line) {
    const height = this.#gutter.children[0].clientHeight;
    this.#text.scrollTo(0, height * (line - 1) - this.#text.clientHeight / 2);
  }

  /** @param {Problem[]} problems @param {"error" | "warning"} kind @param {Problem[]} overruled lines that have no effect */
  showProblems(problems, kind, overruled = []) {
    const all = [...overruled.map((p) => ({ ...p, kind: "overruled" })), ...problems.map((p) => ({ ...p, kind }))];
    this.#marked = new Map(all.map(({ line, kind }) => [line, kind]));
    this.#number();
    this.#text.ariaInvalid = String(kind === "error");
    const count = element("#problem-count");
    setText(count, problems.length > 0 ? String(problems.length) : "");
    count.className = kind;
    const list = element("#problems");
    list.replaceChildren();
    for (const { line, text, kind } of all) {
      const item = addElement(list, "li", kind);
      if (line) addButton(item, "small", `Line ${line}`, () => this.#goTo(line));
      item.append(kind === "warning" ? ` Warning: ${text}` : ` ${text}`);
    }
  }

  #number() {
    const lines = this.#text.value.split("\n").length;
    while (this.#gutter.children.length > lines) this.#gutter.lastElementChild?.remove();
    for (let line = 1; line <= lines; line++) {
      const number = this.#gutter.children[line - 1] ?? addElement(this.#gutter, "div", "", String(line));
      number.className = this.#marked.get(line) ?? "";
    }
  }

  /** @param {number} line */
  #goTo(line) {
    this.#reveal();
    const lines = this.#text.value.split("\n");
    const end = lines.slice(0, line).join("\n").length;
    this.#text.focus();
    this.#text.setSelectionRange(end - (lines[line - 1]?.length ?? 0), end);
    this.#scrollTo(line);
  }
}
