// The workbench's main page: the draft, the ways to change it, and what it does.

import { Controls, chosenVertex } from "./controls.js";
import { addElement, find, setText } from "./dom.js";
import { Editor } from "./editor.js";
import { ask, Failure, messageOf } from "./engine.js";
import { Graph } from "./graph.js";
import { clearOutcome, showFinding, showOutcome } from "./outcome.js";
import { copyText } from "./save.js";
import { markTerms } from "./terms.js";
import { element, setOptions, showTab, wireTabs } from "./ui.js";

/** Typing that pauses for less than this is one change, for Back and for the figures from before. */
const ONE_EDIT_MS = 2500;

export class JobPage {
  #root = element("#job");
  #variant = find(document, "#variant", HTMLSelectElement);
  /** The last draft that ran, which a change is compared with. @type {Draft | null} */
  #lastRun = null;
  /** The file whose results are on the page. */
  #shownName = "";
  #typedAt = -Infinity;
  /** Edits go one after another, each on the result of the last. */
  #edits = Promise.resolve();
  /** The edits that the engine has still to answer. Until then the controls keep what the user has set. */
  #pending = 0;
  /** Counts the times that the user has gone on to another scenario. */
  #openings = 0;
  /** @type {(done?: undefined) => void} */
  #formIsShown = () => {};
  /** Resolves once the controls have their first values. */
  formShown = new Promise((resolve) => {
    this.#formIsShown = resolve;
  });
  #app;

  /** @param {import("./workbench.js").App} app */
  constructor(app) {
    this.#app = app;
    this.controls = new Controls((move) => this.edit({ move }), app.go);
    this.editor = new Editor(
      (text) => this.#typed(text),
      () => app.go({ editor: "yaml" }, true),
    );
    this.graph = new Graph((vertex) => app.go({ vertex, editor: "controls" }, true));
    wireTabs("editor", app.go);
    const copy = element("#changes button");
    copy.addEventListener("click", async () => {
      /** @type {Form | undefined} */
      const form = await ask("form", await this.latestDraft()).catch(() => undefined); // the page shows the error
      if (form) copyText(copy, form.changes.lines);
    });
    markTerms([element("#first-terms")]);
    this.#variant.addEventListener("change", () => this.#change({ ...app.state.draft, variant: this.#variant.value }));
  }

  /** The draft with all that the user has done so far. A click that leaves a field comes before its change is written. */
  async latestDraft() {
    this.editor.flush();
    await this.#edits;
    return this.#app.state.draft;
  }

  /** Comes before a draft that is no change of the last one. */
  forget() {
    this.#openings++;
    this.#lastRun = null;
    this.#typedAt = -Infinity;
    this.controls.revert();
  }

  /** @param {Draft} draft */
  #change(draft, replace = false) {
    const before = replace ? this.#app.state.before : this.#lastRun;
    this.#app.go({ draft, before, checkpoint: "", step: 0 }, replace);
  }

  /** @param {string} text */
  #typed(text) {
    const goesOn = performance.now() - this.#typedAt < ONE_EDIT_MS;
    this.#typedAt = performance.now();
    if (text !== this.#app.state.draft.text) this.#change({ ...this.#app.state.draft, text }, goesOn);
  }

  /**
   * Has the engine write a change into the YAML.
   * @param {{move: Move} | {overrides: string[]} | {real: object}} change
   */
  edit(change) {
    this.#pending++;
    const opening = this.#openings;
    const edited = this.#edits.then(async () => {
      const changed = await this.#askForEdit(change, opening).finally(() => this.#pending--);
      this.#typedAt = -Infinity;
      if (changed && changed.text !== this.#app.state.draft.text) this.#change(changed);
      else this.#app.go({}, true);
    });
    this.#edits = edited.catch(() => {}); // the caller hears of it
    return edited;
  }

  /**
   * It asks again if the user has typed into the YAML meanwhile, so that both changes stay.
   * @param {object} change @param {number} opening @returns {Promise<Draft | undefined>} nothing if another scenario is open by now
   */
  async #askForEdit(change, opening) {
    while (opening === this.#openings) {
      const { draft } = this.#app.state;
      const changed = await ask("edit", { draft, ...change });
      this.editor.flush();
      if (draft === this.#app.state.draft) return changed;
    }
  }

  /** @param {string} text @param {"busy" | "wrong" | ""} kind */
  #setStatus(text, kind) {
    setText(element("#status"), text);
    element("#status").className = kind;
    this.#root.dataset.outcome = kind || "fresh";
  }

  /** @param {State} state @param {AbortSignal} signal */
  async show(state, signal) {
    const { draft, before } = state;
    if (draft.name !== this.#shownName) this.clear(draft.name);
    showTab("editor", state.editor);
    element("#controls").hidden = state.editor !== "controls";
    element("#editor").hidden = state.editor !== "yaml";
    this.editor.show(draft.text);
    setText(element("#printed-yaml"), draft.text);
    this.#setStatus("Simulating…", "busy");
    this.#app.views.prepare(state, draft);
    let loads = false;
    try {
      this.#showForm(await ask("form", draft, signal), state);
      loads = true;
      /** @type {Outcome} */
      let now = await ask("figures", draft, signal);
      const earlier = before ? await ask("figures", before, signal).catch(() => signal.throwIfAborted()) : undefined;
      this.#lastRun = draft;
      if (now.provisional) {
        this.graph.colour(now);
        showOutcome(now, earlier);
        this.#setStatus("Simulating until the run has settled…", "busy");
        now = await ask("settled", draft, signal);
      }
      this.graph.colour(now);
      this.#setStatus(showOutcome(now, earlier), "");
    } catch (error) {
      if (!signal.aborted) this.#showError(error, loads);
      return;
    }
    await this.#app.views.show(state, draft, signal);
  }

  /** The results from before a change stay, dimmed, but those of another file go. @param {string} name */
  clear(name) {
    this.#shownName = name;
    setText(element("#name"), name);
    setText(element("#description"), "");
    clearOutcome();
    element("#changes").hidden = element("#no-effect").hidden = element("[data-view=real]").hidden = true;
    this.graph.show([], "");
    this.#app.views.clear();
  }

  /** @param {Form} form @param {State} state */
  #showForm(form, state) {
    document.title = `${form.name}: ckptsim workbench`;
    setText(element("#name"), form.name);
    setText(element("#description"), form.description);
    element("#variant-choice").hidden = form.variants.length === 0;
    setOptions(this.#variant, form.variants, form.variant);
    this.editor.showProblems(form.warnings, "warning", form.changes.overruled);
    this.#showChanges(form.changes, state);
    element("[data-view=real]").hidden = !form.real;
    this.controls.enable(true);
    if (this.#pending === 0) this.controls.show(form, state.vertex);
    this.graph.show(form.vertices, chosenVertex(form, state.vertex).name);
    this.#formIsShown();
  }

  /** @param {Changes} changes @param {State} state */
  #showChanges({ lines, warnings, overruled }, { draft, before }) {
    element("#changes").hidden = lines === "";
    setText(element("#changes code"), lines);
    element("#change-warnings").replaceChildren();
    for (const warning of warnings) addElement(element("#change-warnings"), "p", "notice", `Warning: ${warning}`);
    // The figures would stay the same without a word.
    const [now, was] = [draft.text.split("\n"), (before ?? draft).text.split("\n")];
    const inVain = overruled.find(({ line }) => !was.includes(now[line - 1]));
    element("#no-effect").hidden = !inVain;
    setText(
      element("#no-effect"),
      inVain ? `Line ${inVain.line}: ${inVain.text} Change it there, or delete that line.` : "",
    );
  }

  /** @param {unknown} error @param {boolean} loads the YAML has no errors, and it is the run that failed */
  #showError(error, loads) {
    const inYAML = !loads && error instanceof Failure;
    const headline = inYAML ? "The YAML has an error" : "This job could not be simulated";
    if (inYAML) {
      this.editor.showProblems(error.problems, "error");
      this.controls.enable(false);
      element("#changes").hidden = true; // its lines are from before
    }
    const lines = messageOf(error).split("\n");
    showFinding(headline, lines.slice(0, 3), "error");
    this.#setStatus(inYAML ? lines[0] : headline, "wrong");
    this.#app.views.giveUp(`${headline}.${this.#lastRun ? " What is dimmed is from before." : ""}`);
  }
}
