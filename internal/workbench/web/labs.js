// One lab: predict, be marked, and watch the replay. The notebook has the answers, and the page only shows them.

import { showCourse } from "./course.js";
import { find } from "./dom.js";
import { ask, messageOf } from "./engine.js";
import { changeSheet, changeWork, eraseAll, listOwnLab, ownSeed, setOwnSeed, sheetOf, workOn } from "./notebook.js";
import { wireTables } from "./tables.js";
import { element, elements, onSubmit, say } from "./ui.js";

const FIRST_SEED = "1";
const FROM_THE_START = { checkpoint: "", step: 0 };

/** @param {State} state */
const seedOf = (state) => state.seed || workOn(state).seed || ownSeed() || FIRST_SEED;

/** Answers go onto the sheet of the seed in its field, even before that is drawn. @param {State} state */
const seedInField = (state) => workOn(state).typedSeed?.trim() || seedOf(state);

/** Takes in the answers that a link has, unless the student has some of their own. @param {State} state @param {Given} given */
export function adopt(state, { answers, solve }) {
  if (!state.lab || (!solve && Object.keys(answers).length === 0)) return;
  const own = sheetOf(state, seedOf(state));
  if (Object.values(own.typed).some(Boolean)) return;
  changeSheet(state, own.seed, { typed: answers, marked: answers, solve });
  changeWork(state, { seed: own.seed });
}

export class LabsPage {
  #root = element("#lab");
  /** The request whose reply is in view. */
  #shown = "";
  /** @type {LabReply | undefined} */
  #reply;
  /** The last request was refused, perhaps for its seed. */
  #failed = false;
  /** What gets the focus when the lab is next drawn, unless the student is in a field by then. */
  #focus = "";
  /** Ends when the lab is drawn anew. */
  #life = new AbortController();
  #app;

  /** @param {import("./workbench.js").App} app */
  constructor(app) {
    this.#app = app;
    element("#to-workbench").addEventListener("click", () => this.#reply?.draft && app.openDraft(this.#reply.draft));
    element("#erase button").addEventListener("click", () => {
      eraseAll();
      element("#erase").removeAttribute("open");
      app.go({ seed: "" }, true);
    });
    this.#root.addEventListener("input", ({ target }) => target instanceof HTMLInputElement && this.#typed(target));
    addEventListener("storage", () => app.state.page === "labs" && app.go({}, true)); // another tab has written
  }

  /** @param {LabName} name */
  open(name) {
    const seed = workOn(name).seed || ownSeed() || (this.#failed ? "" : this.#app.state.seed);
    this.#go({ page: "labs", ...name, seed, view: "replay", ...FROM_THE_START }, "h2");
  }

  /** @param {Partial<State>} changes @param {string} focus */
  #go(changes, focus) {
    this.#focus = focus;
    this.#app.go(changes);
  }

  /** @param {HTMLInputElement} field */
  #typed({ form, name, value }) {
    const { state } = this.#app;
    const { seed, typed } = sheetOf(state, seedInField(state));
    changeWork(state, { seed: seedOf(state), ...(form?.id === "seed" ? { typedSeed: value } : {}) });
    if (form?.id === "answers") changeSheet(state, seed, { typed: { ...typed, [name]: value } });
    this.#flagEdits();
  }

  /**
   * Goes on with the seed that its field has. Each seed has a sheet of its own, which stays.
   * @param {"draw" | "mark" | "solve"} action
   */
  #submit(action) {
    const { state } = this.#app;
    const was = sheetOf(state, seedOf(state));
    const seed = find(document, "#seed input", HTMLInputElement).value.trim() || FIRST_SEED;
    const inView = this.#answersInView();
    // An answer that was marked for other numbers stays behind, unless it is to be marked again.
    const brought = Object.entries(inView).filter(
      ([id, text]) => text && (action === "mark" || text !== was.marked[id]),
    );
    const typed = { ...sheetOf(state, seed).typed, ...Object.fromEntries(brought) };
    changeSheet(state, seed, { typed, ...{ draw: {}, mark: { marked: typed }, solve: { solve: true } }[action] });
    changeWork(state, { seed, typedSeed: undefined });
    if (seed !== was.seed) setOwnSeed(seed);
    this.#go({ seed, ...FROM_THE_START }, action === "draw" ? "#seed button" : "#score");
  }

  #answersInView() {
    const answers = new FormData(find(document, "#answers", HTMLFormElement));
    return Object.fromEntries([...answers].map(([id, text]) => [id, String(text)]));
  }

  /** @param {State} state @param {AbortSignal} signal */
  async show(state, signal) {
    const { lab, labText } = state;
    document.title = `${lab || "Labs"}: ckptsim workbench`;
    element("#course").hidden = lab !== "";
    this.#root.hidden = lab === "";
    const { seed, marked, solve } = sheetOf(state, seedOf(state));
    const request = { name: lab, text: labText, seed, answers: marked, solve };
    const fresh = lab !== "" && JSON.stringify(request) === this.#shown;
    if (!fresh) this.#app.views.prepare(state, null);
    this.#root.ariaBusy = lab && !fresh ? "true" : null;
    if (lab === "") return showCourse(this.#app.catalogue, (name) => this.open(name));
    if (fresh) this.#fill(state);
    else {
      // What is typed into another lab would go onto this one's sheet.
      if (this.#root.dataset.lab !== lab + labText) this.#root.replaceChildren();
      try {
        this.#mount(await ask("lab", request, signal), state);
      } catch (error) {
        if (!signal.aborted) this.#showError(error);
        return;
      }
      if (this.#failed) say("");
      [this.#shown, this.#failed] = [JSON.stringify(request), false];
    }
    if (!this.#reply?.draft) return;
    const checkpoint = state.checkpoint || (this.#reply.checkpoint ? String(this.#reply.checkpoint) : "");
    await this.#app.views.show({ ...state, checkpoint }, this.#reply.draft, signal);
  }

  /** A lab that is in view stays, so that its seed can be mended. @param {unknown} error */
  #showError(error) {
    say(messageOf(error), "wrong");
    const stays = this.#root.childElementCount > 0;
    [this.#shown, this.#failed, this.#root.ariaBusy] = ["", true, null];
    this.#root.hidden = !stays;
    element("#course").hidden = stays;
    if (!stays) showCourse(this.#app.catalogue, (name) => this.open(name));
  }

  /** @param {LabReply} reply its HTML is from the engine's templates, which escape users' text @param {State} state */
  #mount(reply, state) {
    const { title, right, questions, answered } = reply;
    if (state.labText) listOwnLab(state, title);
    if (answered > 0) changeSheet(state, seedOf(state), { right, questions });
    const goOn = this.#placeOfStudent();
    this.#root.innerHTML = reply.html;
    [this.#reply, this.#root.dataset.lab, this.#root.ariaBusy] = [reply, state.lab + state.labText, null];
    this.#life.abort();
    this.#life = new AbortController();
    wireTables(this.#root, this.#life.signal);
    element("[data-course]").addEventListener("click", () => {
      this.#app.go({ lab: "", labText: "" });
      element("#course li button").focus();
    });
    for (const link of elements(this.#root, "[data-primer]"))
      link.addEventListener("click", () => this.#app.go({ page: "primer" }));
    onSubmit(element("#seed"), () => this.#submit("draw"));
    onSubmit(element("#answers"), () => this.#submit("mark"));
    element("[data-solve]").addEventListener("click", () => this.#submit("solve"));
    this.#fill(state);
    if (!goOn() && this.#focus) element(`#lab ${this.#focus}`).focus();
    this.#focus = "";
  }

  /** It returns a function that opens the same hints in a new drawing, and puts the caret back if it was in a field. */
  #placeOfStudent() {
    const opened = [...this.#root.querySelectorAll("details")].map(({ open }) => open);
    const field = document.activeElement;
    const at = [...this.#root.querySelectorAll("input")].indexOf(/** @type {HTMLInputElement} */ (field));
    return () => {
      for (const [i, details] of this.#root.querySelectorAll("details").entries()) details.open = opened[i] ?? false;
      const twin = this.#root.querySelectorAll("input")[at];
      if (!twin || !(field instanceof HTMLInputElement)) return false;
      twin.focus({ preventScroll: true });
      if (twin.type === "text") twin.setSelectionRange(field.selectionStart, field.selectionEnd);
      return true;
    };
  }

  /** @param {State} state */
  #fill(state) {
    const seed = seedOf(state);
    const typed = { ...sheetOf(state, seed).typed, ...sheetOf(state, seedInField(state)).typed };
    for (const field of this.#root.querySelectorAll("input")) {
      const answer = Object.hasOwn(typed, field.name) ? typed[field.name] : "";
      const text = field.form?.id === "seed" ? (workOn(state).typedSeed ?? seed) : answer;
      if (field.type === "radio") field.checked = field.value === text;
      else if (field.value !== text) field.value = text;
    }
    this.#flagEdits();
  }

  /** A mark is not of an answer that has changed since, nor are the numbers those of a seed that is not drawn yet. */
  #flagEdits() {
    const { seed, marked } = sheetOf(this.#app.state, seedOf(this.#app.state));
    const typed = this.#answersInView();
    for (const question of this.#root.querySelectorAll(".question")) {
      const id = question.querySelector("input")?.name ?? "";
      question.classList.toggle("edited", (typed[id] ?? "") !== (marked[id] ?? ""));
    }
    element("#seed").classList.toggle("edited", find(document, "#seed input", HTMLInputElement).value.trim() !== seed);
  }
}
