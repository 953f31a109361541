// The workbench. One State says all that the page shows; a change makes a new one, puts it in
// the address, cancels the work for the old one, and draws the page again.

import { addressOf, builtinDraft, isBuiltin, stateOf } from "./address.js";
import { find, setText } from "./dom.js";
import { ask, cancelWork, messageOf } from "./engine.js";
import { wireOpening, wireSaving } from "./files.js";
import { JobPage } from "./job.js";
import { adopt, LabsPage } from "./labs.js";
import { ReadingPage } from "./reading.js";
import { keepOnLeaving, retype, whatWasLeft } from "./resume.js";
import { wireLinks } from "./share.js";
import { element, say, showTab, wireTabs } from "./ui.js";
import { Views } from "./views.js";

/** These buttons change the page under the pointer, so the second half of a double click would press another. */
const PRESSED_ONCE = "#events button, #controls [type=submit], [data-apply], [data-beside], #labs button";

export class App {
  #drawing = new AbortController();
  /** What the engine works on. */
  #subject = "";
  /** Packing an address takes a moment, and addresses must be written in order. */
  addressWritten = Promise.resolve();
  #builtin = find(document, "#builtin", HTMLSelectElement);

  /** @type {Go} */
  go = (changes, replace = false) => {
    this.#remember(changes, replace);
    this.#draw();
  };

  /** @param {Catalogue} catalogue @param {State} state */
  constructor(catalogue, state) {
    this.catalogue = catalogue;
    this.state = state;
    this.views = new Views(
      this.go,
      (place) => this.#remember(place, place.checkpoint === this.state.checkpoint),
      (overrides) => this.#applyAdvice(overrides),
    );
    this.job = new JobPage(this);
    this.labs = new LabsPage(this);
    this.reading = new ReadingPage(this);
    this.#wireBar();
    addEventListener("hashchange", () => this.#followAddress());
    /** @param {MouseEvent} click */
    const ignoreSecond = (click) => {
      if (click.detail < 2 || !(click.target instanceof Element) || !click.target.closest(PRESSED_ONCE)) return;
      click.preventDefault();
      click.stopPropagation();
    };
    addEventListener("click", ignoreSecond, { capture: true });
    keepOnLeaving(() => {
      this.job.editor.flush();
      return this.state;
    });
    this.#draw();
  }

  #wireBar() {
    wireTabs("page", (changes) => this.go({ ...changes, checkpoint: "", step: 0 }));
    wireOpening(this);
    wireSaving(this);
    const own = Object.assign(new Option("Scenarios…", ""), { disabled: true });
    this.#builtin.append(own, ...Object.keys(this.catalogue.scenarios).map((name) => new Option(name, name)));
    this.#builtin.addEventListener("change", () => this.openDraft(builtinDraft(this.catalogue, this.#builtin.value)));
    element("#skip").addEventListener("click", () => element("[data-editor][aria-pressed=true]").focus());
    element("#dismiss").addEventListener("click", () => say(""));
    wireLinks(this);
  }

  /** Starts afresh with another scenario. @param {Draft} draft */
  openDraft(draft) {
    say("");
    this.job.editor.flush(); // so that Back brings it all back
    this.job.forget();
    this.job.clear(draft.name);
    const view = this.state.view === "real" ? "replay" : this.state.view;
    this.go({ page: "job", draft, before: null, vertex: "", goal: "", view, checkpoint: "", step: 0 });
  }

  /** Writes a real job's history into the scenario, and shows the two. @param {object} real */
  async putBeside(real) {
    await this.job.edit({ real });
    this.go({ page: "job", view: "real", before: null }, true);
  }

  /** @param {string[]} overrides */
  async #applyAdvice(overrides) {
    try {
      await this.job.edit({ overrides });
      this.go({ view: "replay", against: "before" }, true);
      element("#headline").focus();
      scrollTo(0, 0);
    } catch (error) {
      say(messageOf(error), "wrong");
    }
  }

  /** @param {Partial<State>} changes @param {boolean} replace */
  #remember(changes, replace) {
    const state = { ...this.state, ...changes };
    this.state = state;
    this.addressWritten = this.addressWritten.then(async () => {
      const address = await addressOf(state, this.catalogue);
      if (replace || address === location.hash) history.replaceState(null, "", address);
      else history.pushState(null, "", address);
    });
    return this.addressWritten;
  }

  async #followAddress() {
    if (this.job.editor.flush()) return; // Back would lose what has just been typed, so that takes its place first
    const address = location.hash;
    const { state, given, fault } = await stateOf(address, this.catalogue, this.state);
    if (address !== location.hash) return; // Back was pressed again
    say(fault, "wrong");
    this.job.forget();
    adopt(state, given);
    this.state = state;
    this.#draw();
  }

  #draw() {
    this.#drawing.abort();
    this.#drawing = new AbortController();
    const { state } = this;
    const subject = JSON.stringify([state.page, state.draft, state.goal, state.lab, state.seed]);
    if (subject !== this.#subject) cancelWork();
    if (subject !== this.#subject && element("#message").className === "passing") say("");
    this.#subject = subject;
    showTab("page", state.page);
    element("[data-page=history]").hidden = state.jobs.length === 0;
    document.body.dataset.showing = state.page;
    element("#job").hidden = element("#save").hidden = element("#skip").hidden = state.page !== "job";
    element("#labs").hidden = state.page !== "labs";
    this.#builtin.value = state.page === "job" && isBuiltin(this.catalogue, state.draft) ? state.draft.name : "";
    const page = { job: this.job, labs: this.labs }[state.page] ?? this.reading;
    element("#reading").hidden = page !== this.reading;
    if (page === this.reading) this.views.prepare(state, null);
    page.show(state, this.#drawing.signal);
  }
}

// The note says what to do if this script cannot run.
setText(element("#loading .note"), "");
element("#loading progress").hidden = false;
try {
  /** @type {Catalogue} */
  const catalogue = await ask("catalogue", {});
  const left = whatWasLeft();
  const { state, given, fault } = await stateOf(location.hash, catalogue);
  element("#loading").hidden = true;
  adopt(state, given);
  const app = new App(catalogue, { ...state, ...left?.state });
  say(fault, "wrong");
  if (left) {
    if (!fault) app.go({}, true); // the address may have lagged behind
    app.job.formShown.then(() => retype(left.typed));
  }
} catch (error) {
  setText(element("#loading h1"), "The simulator could not be loaded");
  element("#loading progress").hidden = true;
  setText(element("#loading .note"), messageOf(error));
}
