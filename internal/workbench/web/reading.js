// The pages that are only read: the primer, and what real jobs did.

import { setText } from "./dom.js";
import { askText, messageOf } from "./engine.js";
import { wireSections } from "./sections.js";
import { element, elements, say } from "./ui.js";

export class ReadingPage {
  #root = element("#reading");
  #life = new AbortController();
  #app;

  /** @param {import("./workbench.js").App} app */
  constructor(app) {
    this.#app = app;
  }

  /** @param {State} state @param {AbortSignal} signal */
  async show({ page, jobs, draft }, signal) {
    document.title = `${page === "primer" ? "Primer" : "Real jobs"}: ckptsim workbench`;
    this.#life.abort();
    this.#life = new AbortController();
    this.#root.replaceChildren();
    try {
      // The HTML is from the engine's templates, which escape users' text.
      this.#root.innerHTML = await askText(page, page === "history" ? { jobs } : {}, signal);
    } catch (error) {
      if (!signal.aborted) say(messageOf(error), "wrong");
      return;
    }
    wireSections(this.#root, { signal: this.#life.signal, moved: () => {}, watch: () => {} });
    for (const [i, button] of elements(this.#root, "[data-beside]").entries()) {
      setText(button, `Put it beside the simulation of ${draft.name}`);
      button.addEventListener("click", () =>
        this.#app.putBeside(jobs[i]).catch((error) => say(messageOf(error), "wrong")),
      );
    }
  }
}
