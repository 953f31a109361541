// The job's graph, coloured as in Flink's web UI: red is busy, black is backpressured and blue is idle.

import { addElement, addShape, setText } from "./dom.js";
import { formatCount } from "./format.js";
import { addButton, element } from "./ui.js";

/** Each vertex stands one column after its last input, and a source just before its first reader. @param {VertexForm[]} vertices */
function columnsOf(vertices) {
  const byName = new Map(vertices.map((vertex) => [vertex.name, vertex]));
  /** @type {Map<string, number>} */
  const depths = new Map();
  /** @param {string} name @returns {number} */
  const depthOf = (name) => {
    const depth =
      depths.get(name) ?? Math.max(0, ...(byName.get(name)?.inputs ?? []).map(({ from }) => depthOf(from) + 1));
    depths.set(name, depth);
    return depth;
  };
  /** @type {VertexForm[][]} */
  const columns = [];
  for (const vertex of vertices) {
    const readers = vertices.filter(({ inputs }) => inputs.some(({ from }) => from === vertex.name));
    const isFeeder = vertex.inputs.length === 0 && readers.length > 0;
    const column = isFeeder ? Math.min(...readers.map(({ name }) => depthOf(name))) - 1 : depthOf(vertex.name);
    columns[column] = [...(columns[column] ?? []), vertex];
  }
  return columns;
}

/** @param {number} share */
function percent(share) {
  return `${Math.round(100 * share)}%`;
}

/** The part of a path from one box to just before another, without its first letter. @param {HTMLElement} a @param {HTMLElement} b */
function curve(a, b) {
  const [x1, y1] = [a.offsetLeft + a.offsetWidth, a.offsetTop + a.offsetHeight / 2];
  const [x2, y2] = [b.offsetLeft - 5, b.offsetTop + b.offsetHeight / 2];
  const middle = (x1 + x2) / 2;
  return `${x1},${y1}C${middle},${y1} ${middle},${y2} ${x2},${y2}`;
}

export class Graph {
  #root = element("#graph");
  /** @type {Map<string, HTMLElement>} */
  #boxes = new Map();
  /** @type {VertexForm[]} */
  #vertices = [];
  #shape = "";
  /** The gaps that an edge passes through in the columns between its ends, by `from to`. @type {Map<string, HTMLElement[]>} */
  #gaps = new Map();
  #onChoose;

  /** @param {(vertex: string) => void} onChoose */
  constructor(onChoose) {
    this.#onChoose = onChoose;
    new ResizeObserver(() => this.#drawEdges()).observe(this.#root);
    matchMedia("print").addEventListener("change", () => this.#drawEdges()); // the observer hears nothing of paper
  }

  /** @param {VertexForm[]} vertices @param {string} chosen */
  show(vertices, chosen) {
    this.#vertices = vertices;
    const shape = JSON.stringify(vertices.map(({ name, inputs }) => [name, inputs]));
    if (shape !== this.#shape) this.#build();
    this.#shape = shape;
    for (const { name, label, parallelism } of vertices) {
      const box = this.#boxes.get(name);
      if (!box) continue;
      box.ariaPressed = String(name === chosen);
      box.title = label;
      setText(box.children[1], `parallelism ${formatCount(parallelism)}`);
    }
    this.#drawEdges();
  }

  /** The shares are means over a vertex's subtasks. @param {Outcome} outcome */
  colour({ loads, bottleneck, wasDown }) {
    element("#was-down").hidden = !wasDown;
    for (const [name, box] of this.#boxes) {
      const { busy, backpressured, idle } = loads[name];
      box.style.setProperty("--busy", percent(busy / (busy + idle || 1)));
      box.style.setProperty("--backpressured", percent(backpressured));
      box.classList.toggle("dark", backpressured > 0.4);
      box.classList.add("measured");
      setText(box.children[2], `busy ${percent(busy)}`);
      setText(box.children[3], `backpressured ${percent(backpressured)}`);
      box.dataset.bottleneck = bottleneck.startsWith(`${name}[`)
        ? `${bottleneck.slice(name.length)} sets the pace`
        : "";
    }
    const pace = this.#root.querySelector('[data-bottleneck^="["]');
    if (pace instanceof HTMLElement) {
      const view = this.#root.parentElement;
      view?.scrollTo(pace.offsetLeft - (view.clientWidth - pace.offsetWidth) / 2, view.scrollTop);
    }
  }

  #build() {
    this.#root.replaceChildren(document.createElementNS("http://www.w3.org/2000/svg", "svg"));
    this.#boxes.clear();
    for (const vertices of columnsOf(this.#vertices)) {
      const column = addElement(this.#root, "div");
      for (const { name } of vertices ?? []) {
        const box = addButton(column, "vertex", "", () => this.#onChoose(name));
        addElement(box, "strong", "", name);
        for (let line = 0; line < 3; line++) addElement(box, "span", "", "\u00a0");
        this.#boxes.set(name, box);
      }
    }
    this.#root.style.setProperty("--columns", String(this.#root.children.length - 1));
    this.#addGaps();
  }

  /** Without them, a long edge would run behind a vertex, and seem to start there. */
  #addGaps() {
    this.#gaps.clear();
    for (const { name, inputs } of this.#vertices) {
      for (const { from } of inputs) {
        const gaps = [];
        const last = this.#boxes.get(name)?.parentElement;
        let column = this.#boxes.get(from)?.parentElement?.nextElementSibling;
        for (; column && column !== last; column = column.nextElementSibling) gaps.push(addElement(column, "div"));
        this.#gaps.set(`${from} ${name}`, gaps);
      }
    }
  }

  #drawEdges() {
    const svg = this.#root.querySelector("svg");
    svg?.replaceChildren();
    for (const { name, inputs } of this.#vertices) {
      for (const { from, partition } of inputs) {
        const [a, b] = [this.#boxes.get(from), this.#boxes.get(name)];
        if (!svg || !a || !b) continue;
        const stops = [a, ...(this.#gaps.get(`${from} ${name}`) ?? []), b];
        const hops = stops.slice(1).map((to, i) => curve(stops[i], to));
        const d = `M${hops.join("L")}m-7,-4l7,4l-7,4`;
        addShape(addShape(svg, "path", { d }), "title", {}, `${from} to ${name}: ${partition}`);
      }
    }
  }
}
