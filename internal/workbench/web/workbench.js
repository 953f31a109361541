// The workbench. One State says all that the page shows; a change makes a new one, puts it in
// the address, cancels the work for the old one, and draws the page again.

import { addressOf, builtinDraft, isBuiltin, stateOf } from "./address.js";
import { find, setText } from "./dom.js";
import { ask, messageOf } from "./engine.js";
import { wireOpening, wireSaving } from "./files.js";
import { JobPage } from "./job.js";
import { LabsPage } from "./labs.js";
import { copyText } from "./save.js";
import { element, say, showTab, wireTabs } from "./ui.js";
import { Views } from "./views.js";

export class App {
  #drawing = new AbortController();
  /** Packing an address takes a moment, and addresses must be written in order. */
  #written = Promise.resolve();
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
    this.#wireBar();
    addEventListener("hashchange", () => this.#followAddress());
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
    element("#share").addEventListener("click", async () => {
      await this.#written;
      copyText(element("#share"), location.href);
    });
  }

  /** Starts afresh with another scenario. @param {Draft} draft */
  openDraft(draft) {
    say("");
    this.job.forget();
    this.go({ page: "job", draft, before: null, vertex: "", goal: "", checkpoint: "", step: 0 });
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
    this.#written = this.#written.then(async () => {
      const address = await addressOf(state, this.catalogue);
      if (replace || address === location.hash) history.replaceState(null, "", address);
      else history.pushState(null, "", address);
    });
    return this.#written;
  }

  async #followAddress() {
    const address = location.hash;
    const { state, fault } = await stateOf(address, this.catalogue);
    if (address !== location.hash) return; // Back was pressed again
    say(fault, "wrong");
    this.job.forget();
    this.state = state;
    this.#draw();
  }

  #draw() {
    this.#drawing.abort();
    this.#drawing = new AbortController();
    const { state } = this;
    showTab("page", state.page);
    document.body.dataset.showing = state.page;
    element("#job").hidden = element("#save").hidden = element("#skip").hidden = state.page !== "job";
    element("#labs").hidden = state.page !== "labs";
    this.#builtin.value = state.page === "job" && isBuiltin(this.catalogue, state.draft) ? state.draft.name : "";
    (state.page === "job" ? this.job : this.labs).show(state, this.#drawing.signal);
  }
}

// The note says what to do if this script cannot run.
setText(element("#loading .note"), "");
element("#loading progress").hidden = false;
try {
  /** @type {Catalogue} */
  const catalogue = await ask("catalogue", {});
  const { state, fault } = await stateOf(location.hash, catalogue);
  element("#loading").hidden = true;
  new App(catalogue, state);
  say(fault, "wrong");
} catch (error) {
  setText(element("#loading h1"), "The simulator could not be loaded");
  element("#loading progress").hidden = true;
  setText(element("#loading .note"), messageOf(error));
}
