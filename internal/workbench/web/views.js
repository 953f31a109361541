// The report's own sections, and its advice, for the draft of the moment.

import { find, setText } from "./dom.js";
import { askText, messageOf } from "./engine.js";
import { accept, offer } from "./fields.js";
import { wireSections } from "./sections.js";
import { element, onSubmit, showTab, wireTabs } from "./ui.js";

/** @type {Record<string, string>} */
const WHILE_BUSY = {
  replay: "Filming the checkpoints…",
  why: "Following the barriers…",
  advice: "Trying changes…",
  plots: "Drawing the plots…",
  tables: "Simulating…",
  real: "Looking back, and ahead…",
};

export class Views {
  #root = element("#views");
  #content = element("#view");
  #status = element("#view-status");
  #against = find(document, "#against", HTMLSelectElement);
  #goal = find(document, "#goal input", HTMLInputElement);
  /** What is shown, as its request. */
  #shown = "";
  #life = new AbortController();
  /** @type {import("./player.js").Player | undefined} */
  #player;
  #go;
  #moved;

  /** @param {Go} go @param {(place: Place) => Promise<void>} moved @param {(overrides: string[]) => void} apply */
  constructor(go, moved, apply) {
    this.#go = go;
    this.#moved = moved;
    wireTabs("view", go);
    this.#against.addEventListener("change", () => go({ against: this.#against.value, checkpoint: "", step: 0 }));
    onSubmit(element("#goal"), ({ goal }) => {
      accept(this.#goal, goal);
      go({ goal });
    });
    this.#content.addEventListener("click", (event) => {
      const pressed = event.target instanceof Element ? event.target.closest("a, [data-apply]") : null;
      if (pressed instanceof HTMLAnchorElement) {
        event.preventDefault(); // the part of the address after # is the state's
        document.querySelector(pressed.hash)?.scrollIntoView();
      } else if (pressed) apply(JSON.parse(pressed.nextElementSibling?.textContent ?? "[]"));
    });
  }

  /** Shows the tabs at once, and dims what is out of date. @param {State} state @param {Draft | null} draft */
  prepare(state, draft) {
    const inLab = state.page === "labs";
    const view = inLab && ["advice", "real"].includes(state.view) ? "replay" : state.view;
    this.#root.hidden = !draft;
    showTab("view", view);
    element("[data-view=advice]").hidden = inLab;
    if (inLab) element("[data-view=real]").hidden = true;
    element("#to-workbench").hidden = !inLab;
    element("#against-choice").hidden = inLab || !state.before || view === "advice" || view === "real";
    element("#goal").hidden = view !== "advice";
    this.#against.value = state.against;
    offer(this.#goal, state.goal);

    const before = inLab || state.against !== "before" || view === "real" ? null : state.before;
    const request = view === "advice" ? { draft, goal: state.goal } : { draft, before, section: view };
    const listed = [...(this.#player?.choice.options ?? [])].some(({ value }) => value === state.checkpoint);
    const fresh = JSON.stringify(request) === this.#shown && (view !== "replay" || listed || !state.checkpoint);
    this.#root.classList.toggle("stale", !fresh);
    this.#content.inert = !fresh;
    this.#status.className = fresh ? "" : "busy";
    setText(this.#status, fresh ? "" : WHILE_BUSY[view]);
    if (!fresh) this.#player?.stop();
    return { view, request, fresh };
  }

  clear() {
    this.#life.abort();
    this.#content.replaceChildren();
    [this.#shown, this.#player] = ["", undefined];
  }

  /** Leaves what is there, dimmed, and says why. @param {string} why */
  giveUp(why) {
    this.#status.className = "notice wrong";
    setText(this.#status, why);
  }

  /** @param {State} state @param {Draft} draft @param {AbortSignal} signal */
  async show(state, draft, signal) {
    const { view, request, fresh } = this.prepare(state, draft);
    if (!fresh) {
      const asked =
        view === "replay" && /^\d{1,15}$/.test(state.checkpoint) ? { checkpoint: Number(state.checkpoint) } : {};
      /** @type {OnProgress} */
      const showProgress = (text) => setText(this.#status, `${WHILE_BUSY[view]} ${text}`);
      try {
        this.#mount(
          await askText(view === "advice" ? "advice" : "section", { ...request, ...asked }, signal, showProgress),
        );
      } catch (error) {
        if (!signal.aborted) this.giveUp(messageOf(error));
        return;
      }
      this.#shown = JSON.stringify(request);
      this.prepare({ ...state, checkpoint: "" }, draft);
    }
    const place = this.#player?.clock && this.#player.place();
    const elsewhere = state.checkpoint && (place?.checkpoint !== state.checkpoint || place.step !== state.step);
    if (!place || elsewhere || (!state.checkpoint && place.checkpoint !== this.#player?.opening))
      await this.#player?.open(state);
  }

  /** @param {string} html from the engine's templates, which escape users' text */
  #mount(html) {
    this.#life.abort();
    this.#life = new AbortController();
    this.#content.innerHTML =
      html || '<p class="notice">No checkpoint was triggered, so there is nothing to explain.</p>';
    this.#player = wireSections(this.#content, {
      signal: this.#life.signal,
      moved: this.#moved,
      watch: (checkpoint) => {
        this.#go({ view: "replay", checkpoint, step: 0 });
        element("[data-view=replay]").focus();
      },
    });
  }
}
