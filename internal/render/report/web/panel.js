// A variant's column: its stopwatch, its caption and its stage.

import { find, setText } from "./dom.js";
import { formatCount, formatTime, outcomeOf } from "./format.js";
import { Stage } from "./stage.js";

export class Panel {
  /** @type {Stage | undefined} */
  stage;
  /** @type {Shot | undefined} */
  shot;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.name = find(root, "h3", HTMLElement).textContent ?? "";
    this.elapsed = find(root, ".elapsed", HTMLElement);
    this.status = find(root, ".status", HTMLElement);
    this.bar = find(root, ".true-scale", HTMLElement);
    this.caption = find(root, ".caption", HTMLElement);
    this.omitted = find(root, ".omitted", HTMLElement);
    this.svg = find(root, "svg", SVGSVGElement);
  }

  /** @param {Take} take @param {Plan} plan */
  load(take, plan) {
    this.stage = new Stage(this.svg, take, plan);
    const drawn = take.nodes.filter((node) => !node.others).length;
    const vertices =
      take.hiddenVertices > 0 ? ` It leaves out ${formatCount(take.hiddenVertices)} of the vertices.` : "";
    const note = `Drawn: ${drawn} of ${formatCount(take.subtasks)} subtasks, around the critical path.${vertices}`;
    setText(this.omitted, drawn < take.subtasks ? note : "");
  }

  /** @param {string} id of the checkpoint that the variant lacks */
  empty(id) {
    this.stage = this.shot = undefined;
    this.svg.replaceChildren();
    this.root.dataset.state = "absent";
    for (const element of [this.elapsed, this.status, this.omitted]) setText(element, "");
    setText(this.caption, `This variant never gets to checkpoint ${id}.`);
    this.caption.classList.remove("fresh");
  }

  /** @param {Shot} shot @param {number} time @param {number} longest @param {Target | undefined} chosen */
  show(shot, time, longest, chosen) {
    if (!this.stage) return;
    const isNewStep = shot.step !== this.shot?.step;
    this.shot = shot;
    const { checkpoint, subtasks } = this.stage.take;
    const { ended, acked } = shot.frame;
    const elapsed = ended ? checkpoint.duration_ms : Math.min(time, checkpoint.duration_ms);
    const mark = { completed: "✓", failed: "✕", in_progress: "…" }[checkpoint.status];
    this.root.dataset.state = ended ? checkpoint.status : "running";
    setText(this.elapsed, formatTime(elapsed));
    setText(
      this.status,
      ended ? `${mark} ${outcomeOf(checkpoint)}` : `${formatCount(acked)} of ${formatCount(subtasks)} acknowledged`,
    );
    this.bar.style.setProperty("--share", String(elapsed / longest));
    this.#say((!shot.fresh && shot.frame.waiting) || (shot.step?.caption ?? ""));
    this.caption.classList.toggle("fresh", shot.fresh);
    this.stage.show(shot, chosen);
    if (isNewStep) this.followAction();
  }

  /** A figure stays on one line with its unit. @param {string} caption */
  #say(caption) {
    setText(this.caption, caption.replace(/(\d) (?=([KMGT]i)?B\b|[mu]?s\b)/g, "$1\u00a0"));
  }

  /** The pixels that its longest captions need. With that room kept free, the drawing does not move from step to step. */
  tallestCaption() {
    const captions = this.stage?.take.frames.flatMap(({ step, waiting }) => step?.caption ?? waiting ?? []) ?? [];
    const longest = captions.sort((a, b) => b.length - a.length).slice(0, 3);
    const heights = longest.map((caption) => {
      this.#say(caption);
      return this.caption.getBoundingClientRect().height;
    });
    return Math.max(0, ...heights);
  }

  /** Scrolls to the subtask that acts, if the drawing is taller than its room, as in full screen. */
  followAction() {
    const [room, node] = [this.svg.parentElement, this.stage?.nodes[this.shot?.step?.nodes?.[0] ?? -1]];
    if (!room || !node) return;
    const fromTop = node.group.getBoundingClientRect().top - this.svg.getBoundingClientRect().top;
    room.scrollTo(0, fromTop - room.clientHeight / 3);
  }
}
