// The bars in a subtask's box: the data in all its inputs, and what its operators hold.

import { addShape, rectOf, setAll, setText } from "./dom.js";
import { counted, formatCount, formatSize } from "./format.js";
import { fitting } from "./names.js";

/** The height that a gauge adds to a box. */
export const GAUGE_PITCH = 20;
/** A queue of calls with at most so many places shows each. */
const MOST_PLACES = 24;

/** @param {Holder} holder */
function labelsOf({ kind, capacity, records, leaving }) {
  const [held, left] = [formatCount(records), formatCount(leaving)];
  if (kind === "timers") return [`${counted(leaving, "timer")} to fire`, counted(leaving, "timer"), left];
  if (leaving > 0 && kind === "bundle") return [`bundle: ${left} to flush`, `${left} to flush`, left];
  if (leaving > 0) return [`batch: sending ${left}`, `sending ${left}`, left];
  const of = capacity > 0 ? [`${held} of ${formatCount(capacity)}`, `${held}/${formatCount(capacity)}`] : [held];
  return [...of.map((text) => `${kind}: ${text}`), `${kind} ${held}`, held];
}

/** The inputs get a gauge only if the picture lacks some of them. @param {TaskNode} node @param {NodeState} state @returns {Gauge[]} */
export function gaugesOf(node, { holders = [], backlog = { bytes: 0, ahead: 0 } }) {
  /** @type {Gauge[]} */
  const gauges = holders.map((holder) => {
    const { kind, records, leaving, capacity } = holder;
    return { kind, amount: records, second: leaving, capacity, labels: labelsOf(holder) };
  });
  if (!node.unseen) return gauges;
  const { bytes, ahead } = backlog;
  const [size, word] = ahead > 0 ? [formatSize(ahead), "ahead"] : [formatSize(bytes), "queued"];
  const all = `all ${formatCount(node.inputs)} inputs`;
  const labels = [
    `${all}: ${size} ${word}`,
    `all inputs: ${size} ${word}`,
    `${size} ${word} in all`,
    `${size} ${word}`,
    size,
  ];
  return [{ kind: "backlog", amount: ahead, second: bytes - ahead, capacity: 0, labels }, ...gauges];
}

/**
 * What fills each gauge, by take and node: its capacity, or else the most that such a
 * gauge of that vertex has in any variant, so that a hot subtask stands out.
 * @param {Take[]} takes
 */
export function gaugeScales(takes) {
  /** @type {Map<string, number>} */
  const most = new Map();
  for (const { nodes, frames } of takes) {
    for (const [i, node] of nodes.entries()) {
      for (const { kind, amount, second } of frames.flatMap((frame) => gaugesOf(node, frame.nodes[i]))) {
        most.set(kind + node.vertex, Math.max(most.get(kind + node.vertex) ?? 1, amount + second));
      }
    }
  }
  return takes.map(({ nodes, frames }) =>
    nodes.map((node, i) =>
      gaugesOf(node, frames[0].nodes[i]).map(({ kind, capacity }) => capacity || (most.get(kind + node.vertex) ?? 1)),
    ),
  );
}

export class GaugeView {
  /** @param {Element} parent @param {Box} box @param {Gauge} gauge @param {number} full */
  constructor(parent, box, { kind, capacity }, full) {
    this.bar = { ...box, y: box.y + 11.5, h: 6.5 };
    this.full = full;
    const group = addShape(parent, "g", { class: `gauge ${kind}` });
    this.label = addShape(group, "text", { x: box.x + box.w / 2, y: box.y + 9 });
    addShape(group, "rect", { ...rectOf(this.bar), class: "room" });
    this.amount = addShape(group, "rect", { class: "amount" });
    this.second = addShape(group, "rect", { class: "second" });
    const places = kind === "calls" && capacity <= MOST_PLACES ? capacity : 1;
    const walls = Array.from(
      { length: places - 1 },
      (_, i) => `M${box.x + (box.w * (i + 1)) / places},${this.bar.y}v${this.bar.h}`,
    );
    if (places > 1) addShape(group, "path", { d: walls.join(""), class: "places" });
  }

  /** @param {Gauge} gauge */
  show({ amount, second, labels }) {
    const { bar, full } = this;
    const [first, both] = [amount, amount + second].map((n) => bar.w * Math.min(1, n / full));
    setAll(this.amount, rectOf({ ...bar, w: first }));
    setAll(this.second, rectOf({ ...bar, x: bar.x + first, w: both - first }));
    setText(this.label, fitting(labels, bar.w / 10));
  }
}
