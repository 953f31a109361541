// The replay's state: which checkpoint, where in it, and what is being inspected.

import { Clock } from "./clock.js";
import { find, setText } from "./dom.js";
import { formatCount, formatTime } from "./format.js";
import { describe } from "./inspect.js";
import { planPanels } from "./layout.js";
import { Panel } from "./panel.js";
import { drawTimeline } from "./timeline.js";

/** A move is reported once the replay has rested so long, since browsers refuse a flood of addresses. */
const SETTLING_MS = 120;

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
  /** What the drawings were planned for, as JSON. */
  #room = "";
  #reporting = 0;
  /** Hears where the user has left the replay. @type {(place: Place) => void} */
  onMove = () => {};
  /** Hears which checkpoint is shown. @type {(id: string) => void} */
  onLoad = () => {};

  /** @param {HTMLElement} root @param {AbortSignal} signal ends it */
  constructor(root, signal) {
    this.root = root;
    this.panels = [...root.querySelectorAll("article")].map((element) => new Panel(element));
    this.choice = find(root, "#checkpoint", HTMLSelectElement);
    this.speed = find(root, "#speed", HTMLSelectElement);
    this.scrubber = find(root, "#scrubber", HTMLInputElement);
    this.timeline = find(root, ".timeline", HTMLElement);
    this.inspector = find(root, "#inspector", HTMLElement);
    this.notice = find(root, "#absent", HTMLElement);
    this.opening = find(this.choice, "[selected]", HTMLOptionElement).value; // after a reload, Firefox restores the pick
    const observer = new ResizeObserver(() => requestAnimationFrame(() => this.#resize()));
    observer.observe(this.timeline);
    signal.addEventListener("abort", () => {
      observer.disconnect();
      this.stop();
      this.#loads++;
    });
  }

  /** Goes where an address says, or for no checkpoint to where the page opens. @param {Place} place */
  async open({ checkpoint, step }) {
    const listed = [...this.choice.options].some(({ value }) => value === checkpoint);
    const absent = checkpoint !== "" && !listed;
    const exists = /^[1-9]\d*$/.test(checkpoint) && Number(checkpoint) <= Number(this.root.dataset.triggered);
    const lack = exists
      ? `This page leaves checkpoint ${checkpoint} out; “ckptsim report --checkpoint ${checkpoint}” puts it in.`
      : `There is no checkpoint “${checkpoint.slice(0, 20)}”.`;
    this.choice.value = listed ? checkpoint : this.opening;
    setText(this.notice, `${lack} The replay shows checkpoint ${this.choice.value}.`);
    this.notice.hidden = !absent;
    await this.#load(absent ? 0 : step);
  }

  /** Opens a checkpoint that the user has picked. @param {string} checkpoint */
  async choose(checkpoint) {
    await this.open({ checkpoint, step: 0 });
    if (this.root.dataset.checkpoint === checkpoint) this.onMove(this.place());
  }

  /** @returns {Place} */
  place() {
    return { checkpoint: this.choice.value, step: this.clock?.stepAt(this.position) ?? 1 };
  }

  /** @param {number} step counted from 1; with 0 it opens at a telling one */
  async #load(step) {
    const [id, turn] = [this.choice.value, ++this.#loads];
    clearTimeout(this.#reporting); // that move was in the checkpoint before
    delete this.root.dataset.checkpoint;
    /** @type {string[]} */
    const packed = JSON.parse(find(document, `#scene-${id}`, HTMLScriptElement).text);
    const takes = await Promise.all(packed.map(unpack));
    if (turn !== this.#loads) return; // a later choice has overtaken it

    this.clock = new Clock(takes);
    this.#chosen = undefined;
    this.#room = "";
    const asked = this.clock.positionOf(step);
    this.position = asked ?? this.clock.poster().stop;
    this.#resize();
    this.stop();
    this.#atPoster = asked === undefined;
    this.root.dataset.checkpoint = id;
    this.onLoad(id);
  }

  /** Plans the drawings for the room that a panel has, so that their text keeps its size. */
  #resize() {
    if (!this.clock) return;
    drawTimeline(this.timeline, this.clock);
    const room = { pixels: this.panels[0].svg.clientWidth, presenting: document.fullscreenElement === this.root };
    if (JSON.stringify(room) === this.#room) return;
    this.#room = JSON.stringify(room);
    this.root.style.removeProperty("--caption-height");
    const present = this.clock.takes.filter((take) => take !== null);
    // A long count of acknowledgements leaves no room for a name beside it.
    if (present.some((take) => take.subtasks >= 100)) find(this.root, ".panels", HTMLElement).classList.add("crowded");
    const plans = planPanels(present, room);
    for (const [i, take] of this.clock.takes.entries()) {
      if (take) this.panels[i].load(take, plans[present.indexOf(take)]);
      else this.panels[i].empty(this.choice.value);
    }
    for (const entry of this.root.querySelectorAll("[data-gauge]")) {
      entry.toggleAttribute("hidden", !this.root.querySelector(`article .gauge.${entry.getAttribute("data-gauge")}`));
    }
    const tallest = Math.max(...this.panels.map((panel) => panel.tallestCaption()));
    this.root.style.setProperty("--caption-height", `${tallest}px`);
    this.draw();
    for (const panel of this.panels) panel.followAction();
  }

  /** @param {number} position */
  seek(position) {
    this.position = Math.max(0, Math.min(this.clock?.length ?? 0, position));
    this.#atPoster = false;
    this.pause();
  }

  /** Pauses for a reason that is not the user's move, so nobody is told. */
  stop() {
    cancelAnimationFrame(this.#animation);
    clearTimeout(this.#reporting);
    this.playing = false;
    this.#goal = Infinity;
    this.draw();
  }

  pause() {
    this.stop();
    this.#reporting = setTimeout(() => this.onMove(this.place()), SETTLING_MS);
  }

  toggle() {
    if (!this.clock || this.playing) return this.pause();
    if (this.#atPoster || this.position >= this.clock.length) this.seek(0);
    this.playing = true;
    this.#comeIntoSight();
    this.#run(this.clock.length);
  }

  /** Scrolls to the replay if it starts low on the screen, or has left it. Someone who is looking at a lower panel stays there. */
  #comeIntoSight() {
    const { top, bottom } = this.root.getBoundingClientRect();
    const panels = find(this.root, ".panels", HTMLElement).getBoundingClientRect();
    if ((top > 1 && panels.bottom > innerHeight) || (top < 0 && bottom < innerHeight / 2)) this.root.scrollIntoView();
  }

  /** Goes to the next step and acts it out, or back to the one before. @param {1 | -1} way */
  step(way) {
    if (!this.clock) return;
    this.#comeIntoSight();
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

  /**
   * Moves the focus from a buffer or a barrier to its neighbour. It is false for any other element.
   * @param {Element} element @param {1 | -1} way 1 is towards the sender
   */
  focusAlong(element, way) {
    return this.panels.some(({ stage }) => stage?.focusAlong(element, way));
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
    const { stage, shot } = this.#chosen?.panel ?? {};
    if (this.#chosen && !(shot && stage?.shows(this.#chosen.target, shot.frame))) this.#chosen = undefined;
    this.inspector.hidden = !this.#chosen;
    if (!this.#chosen) return;
    const { panel, target } = this.#chosen;
    if (stage && shot) describe(this.inspector, stage, shot.frame, target);
    setText(find(this.inspector, ".variant", HTMLElement), panel.name);
    // It keeps clear of the panel that it is about.
    this.inspector.classList.toggle("left", panel.root.getBoundingClientRect().right > innerWidth - 380);
  }
}
