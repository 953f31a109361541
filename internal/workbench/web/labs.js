// The course, and one lab of it: predict, be marked, and watch the replay.

import { addElement } from "./dom.js";
import { ask, messageOf } from "./engine.js";
import { wireTables } from "./tables.js";
import { addButton, element, onSubmit, say } from "./ui.js";

/** A lab as it is before any answer. */
export const UNANSWERED = { answers: {}, solve: false, view: "replay", checkpoint: "", step: 0 };

export class LabsPage {
  #root = element("#lab");
  #shown = "";
  /** The last request was refused, perhaps for its seed. */
  #failed = false;
  /** What gets the focus when the lab is next drawn. */
  #focus = "";
  /** @type {Draft | null} */
  #draft = null;
  /** Ends when the lab is drawn anew. */
  #life = new AbortController();
  #app;

  /** @param {import("./workbench.js").App} app */
  constructor(app) {
    this.#app = app;
    for (const { number, name, title, aim, minutes } of app.catalogue.labs) {
      const card = addButton(addElement(element("#course ul"), "li"), "", "", () =>
        this.#go({ lab: name, labText: "", seed: this.#failed ? "" : app.state.seed, ...UNANSWERED }, "h2"),
      );
      addElement(card, "span", "note", `Lab ${number}${minutes ? `, about ${minutes} minutes` : ""}`);
      addElement(card, "strong", "", title);
      addElement(card, "span", "", aim);
    }
    element("#to-workbench").addEventListener("click", () => this.#draft && app.openDraft(this.#draft));
  }

  /** @param {Partial<State>} changes @param {string} focus */
  #go(changes, focus) {
    this.#focus = focus;
    this.#app.go(changes);
  }

  /** @param {State} state @param {AbortSignal} signal */
  async show(state, signal) {
    const { lab, labText, seed, answers, solve } = state;
    document.title = `${lab || "Labs"}: ckptsim workbench`;
    element("#course").hidden = lab !== "";
    this.#root.hidden = lab === "";
    const request = { name: lab, text: labText, seed: seed || "1", answers, solve };
    if (lab === "" || JSON.stringify(request) !== this.#shown) this.#app.views.prepare(state, null);
    if (lab === "") return;
    if (JSON.stringify(request) !== this.#shown) {
      this.#root.ariaBusy = "true";
      try {
        this.#mount(await ask("lab", request, signal));
        this.#root.dataset.lab = lab;
        if (this.#failed) say("");
        [this.#shown, this.#failed] = [JSON.stringify(request), false];
      } catch (error) {
        if (!signal.aborted) this.#showError(error, lab);
        return;
      } finally {
        this.#root.ariaBusy = null;
      }
    }
    if (this.#draft) await this.#app.views.show(state, this.#draft, signal);
  }

  /** A lab that is in view stays, so that its seed can be mended. @param {unknown} error @param {string} lab */
  #showError(error, lab) {
    say(messageOf(error), "wrong");
    const stays = this.#root.dataset.lab === lab;
    [this.#shown, this.#failed] = ["", true];
    this.#root.hidden = !stays;
    element("#course").hidden = stays;
  }

  /** @param {LabReply} reply its HTML is from the engine's templates, which escape users' text */
  #mount({ html, draft }) {
    this.#root.innerHTML = html;
    this.#draft = draft;
    this.#life.abort();
    this.#life = new AbortController();
    wireTables(this.#root, this.#life.signal);
    element("[data-course]").addEventListener("click", () => {
      this.#app.go({ lab: "", labText: "", ...UNANSWERED });
      element("#course button").focus();
    });
    onSubmit(element("#seed"), ({ seed }) => this.#go({ seed, ...UNANSWERED }, "#seed button"));
    onSubmit(element("#answers"), (answers) => this.#go({ answers, checkpoint: "", step: 0 }, "#score"));
    element("[data-solve]").addEventListener("click", () => this.#go({ solve: true }, "#score"));
    if (this.#focus) element(`#lab ${this.#focus}`).focus();
    this.#focus = "";
  }
}
