// The replay's state: which checkpoint, where in it, and what is being inspected.

import { Clock } from "./clock.js";
import { find, setText } from "./dom.js";
import { formatCount, formatTime } from "./format.js";
import { describe } from "./inspect.js";
import { planPanels } from "./layout.js";
import { Panel } from "./panel.js";
import { drawTimeline } from "./timeline.js";

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {string} packed gzipped JSON in base64 @returns {Promise<Take | null>} */
async function unpack(packed) {
  if (packed === "") return null;
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** @param {number} pace simulated time for each unit of playing time */
function paceName(pace) {
  const factor = formatCount(Number(Math.max(pace, 1 / pace).toPrecision(2)));
  if (factor === "1") return "in real time";
  return pace < 1 ? `${factor}× slower than life` : `${factor}× faster than life`;
}

export class Player {
  position = 0;
  playing = false;
  /** It opens on a telling moment, but the first play starts at the trigger. */
  #atPoster = false;
  /** Where the motion of a single step ends. */
  #goal = Infinity;
  #animation = 0;
  #loads = 0;
  /** @type {Clock | undefined} */
  clock;
  /** @type {{panel: Panel, target: Target} | undefined} */
  #chosen;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.panels = [...root.querySelectorAll("article")].map((element) => new Panel(element));
    this.choice = find(root, "#checkpoint", HTMLSelectElement);
    this.speed = find(root, "#speed", HTMLSelectElement);
    this.scrubber = find(root, "#scrubber", HTMLInputElement);
    this.timeline = find(root, ".timeline", HTMLElement);
    this.inspector = find(root, "#inspector", HTMLElement);
    new ResizeObserver(() => this.clock && drawTimeline(this.timeline, this.clock)).observe(this.timeline);
  }

  /** Opens the chosen checkpoint. @param {number} [step] counted from 1 */
  async load(step) {
    const [id, turn] = [this.choice.value, ++this.#loads];
    delete this.root.dataset.checkpoint;
    /** @type {string[]} */
    const packed = JSON.parse(find(document, `#scene-${id}`, HTMLScriptElement).text);
    const takes = await Promise.all(packed.map(unpack));
    if (turn !== this.#loads) return; // a later choice has overtaken it

    const present = takes.filter((take) => take !== null);
    const plans = planPanels(present);
    for (const [i, take] of takes.entries()) {
      if (take) this.panels[i].load(take, plans[present.indexOf(take)]);
      else this.panels[i].empty(id);
    }
    this.clock = new Clock(takes);
    this.#chosen = undefined;
    drawTimeline(this.timeline, this.clock);
    const asked = this.clock.moments[(step ?? 0) - 1];
    this.seek((asked ?? this.clock.poster()).stop);
    this.#atPoster = !asked;
    this.root.dataset.checkpoint = id;
  }

  /** @param {number} position */
  seek(position) {
    this.position = Math.max(0, Math.min(this.clock?.length ?? 0, position));
    this.#atPoster = false;
    this.pause();
  }

  pause() {
    cancelAnimationFrame(this.#animation);
    this.playing = false;
    this.#goal = Infinity;
    this.draw();
  }

  toggle() {
    if (!this.clock || this.playing) return this.pause();
    if (this.#atPoster || this.position >= this.clock.length) this.seek(0);
    this.playing = true;
    this.#run(this.clock.length);
  }

  /** Goes to the next barrier event and acts it out, or back to the one before. @param {1 | -1} way */
  step(way) {
    if (!this.clock) return;
    const { moments, length } = this.clock;
    const from = this.playing || this.#goal === Infinity ? this.position : this.#goal;
    if (way < 0) return this.seek(moments.findLast(({ stop }) => stop < from - 1e-6)?.stop ?? 0);
    const next = moments.find(({ stop }) => stop > from + 1e-6);
    if (!next || reducedMotion.matches) return this.seek(next?.stop ?? length);
    this.seek(Math.max(from, next.start));
    this.#run(next.stop);
  }

  /** @param {number} goal */
  #run(goal) {
    cancelAnimationFrame(this.#animation);
    this.#goal = goal;
    let before = performance.now();
    const tick = () => {
      const now = performance.now();
      // A tab that was hidden goes on where it was.
      const seconds = Math.min(0.25, (now - before) / 1000);
      this.position = Math.min(goal, this.position + seconds * Number(this.speed.value));
      before = now;
      if (this.position >= goal) return this.pause();
      this.draw();
      this.#animation = requestAnimationFrame(tick);
    };
    tick();
  }

  /** Inspects what an element shows, or nothing. @param {EventTarget | null} element */
  inspect(element) {
    this.#chosen = undefined;
    for (let at = element; at instanceof Element && !this.#chosen; at = at.parentElement) {
      for (const panel of this.panels) {
        const target = panel.stage?.targets.get(at);
        if (target) this.#chosen = { panel, target };
      }
    }
    if (this.#chosen) this.pause();
    else this.draw();
  }

  draw() {
    const { clock, position, root } = this;
    if (!clock) return;
    const time = clock.timeAt(position);
    const longest = Math.max(...clock.takes.map((take) => take?.checkpoint.duration_ms ?? 0));
    for (const panel of this.panels) {
      const chosen = this.#chosen?.panel === panel ? this.#chosen.target : undefined;
      if (panel.stage) panel.show(clock.shot(panel.stage.take, position, reducedMotion.matches), time, longest, chosen);
      // A screen reader could not keep up with the captions at full play.
      panel.caption.ariaLive = this.playing ? "off" : "polite";
    }

    const step = `step ${clock.indexAt(position) + 1} of ${clock.moments.length}`;
    const pace = clock.isStanding(position) ? step : paceName(clock.pace * Number(this.speed.value));
    root.dataset.motion = this.playing ? "playing" : this.#goal === Infinity ? "paused" : "stepping";
    setText(find(root, "#play span", HTMLElement), this.playing ? "Pause" : "Play");
    setText(find(root, "#time", HTMLElement), formatTime(time));
    setText(find(root, "#pace", HTMLElement), pace);
    this.scrubber.valueAsNumber = (position / clock.length) * Number(this.scrubber.max);
    this.scrubber.ariaValueText = `${formatTime(time)} after the trigger, ${step}`;
    this.timeline.style.setProperty("--share", String(position / clock.length));
    this.#drawInspector();
  }

  #drawInspector() {
    this.inspector.hidden = !this.#chosen;
    if (!this.#chosen) return;
    const { panel, target } = this.#chosen;
    if (panel.stage && panel.shot) describe(this.inspector, panel.stage, panel.shot.frame, target);
    setText(find(this.inspector, ".variant", HTMLElement), panel.name);
    // It keeps clear of the panel that it is about.
    this.inspector.classList.toggle("left", panel.root.getBoundingClientRect().right > innerWidth - 380);
  }
}
