// The boxes of subtasks.

import { addShape, rectOf, setAll, setText } from "./dom.js";
import { formatCount, nodeName } from "./format.js";
import { GAUGE_PITCH, GaugeView, gaugesOf } from "./gauges.js";
import { fitting, shortName } from "./names.js";

/** What an activity is called in little room. @type {Record<string, string>} */
const BRIEFLY = {
  backpressured: "backpr.",
  "blocked mid-record": "blocked",
  "firing timers": "timers",
  "taking its snapshot": "snapshot",
  "frozen with its TaskManager": "frozen",
  "flushing its bundle": "flushing",
  "sending its batch": "sending",
  "waiting for calls": "calls",
  "handling buffers": "buffers",
  "holding the checkpoint lock": "holds lock",
};

/** What a phase is called, at length and then in less and less room. @param {TaskNode} node @param {NodeState} state */
export function phaseNames(node, { phase, barriers = 0, acked = 0 }) {
  const read = `${barriers}/${node.inputs}`;
  switch (phase) {
    case "waiting":
      return [node.inputs > 0 ? "no barrier yet" : "no trigger yet", "waiting"];
    case "aligning":
      return [`aligning: ${read} barriers`, `aligning ${read}`, read];
    case "flush":
      return ["flush before the snapshot", "flush first", "flush"];
    case "sync":
      return ["snapshot: sync phase", "sync"];
    case "upload":
      return ["async: storing state", "async"];
    case "file":
      return ["async: awaits in-flight data", "async: waits", "async"];
    case "sent":
      return ["acknowledging", "ack sent"];
    case "acked":
      return ["✓ acknowledged", "✓ acked", "✓"];
    case "restarted":
      return ["restarted: checkpoint gone", "restarted"];
    case "late":
      return ["barriers came too late", "too late"];
    case "declined":
      return ["✕ declined", "✕"];
    default:
      return [`${acked} of ${node.others} acknowledged`, `${acked}/${node.others} acked`, `${acked}/${node.others}`];
  }
}

/** A name may be squeezed so much before it is shortened. */
const MOST_SQUEEZE = 1.2;

/** Shortens the vertex's name, and keeps the index. @param {TaskNode} node @param {string[]} vertices @param {number} ems */
function labelOf(node, vertices, ems) {
  if (node.others) return fitting([nodeName(node), `${formatCount(node.others)} more`], ems);
  return shortName(node.vertex, vertices, ems, `[${node.index}]`);
}

export class NodeView {
  /** @param {Element} parent @param {Take} take @param {Plan} plan @param {number} index */
  constructor(parent, take, plan, index) {
    const [node, box] = [take.nodes[index], plan.nodes[index]];
    this.node = node;
    this.ems = (box.w - 12) / 11;
    this.group = addShape(parent, "g", { tabindex: 0, role: "button", "aria-label": nodeName(node) });
    const x = box.x + box.w / 2;
    addShape(this.group, "rect", { ...rectOf(box), rx: 6, class: "body" });
    addShape(this.group, "rect", {
      x: box.x + 3,
      y: box.y + box.h - 18,
      width: box.w - 6,
      height: 15,
      rx: 4,
      class: "chip",
    });
    const size = box.w < 100 ? 11.5 : 13;
    const name = labelOf(
      node,
      [...new Set(take.nodes.map(({ vertex }) => vertex))],
      (MOST_SQUEEZE * (box.w - 6)) / size,
    );
    const look = { x, y: box.y + (node.others ? 20 : 15), "font-size": size, class: "name" };
    const label = addShape(this.group, "text", look, name);
    if (label instanceof SVGTextElement && label.getComputedTextLength() > box.w - 6) {
      setAll(label, { textLength: box.w - 6, lengthAdjust: "spacingAndGlyphs" });
    }
    this.doing = addShape(this.group, "text", { x, y: box.y + 26.5, class: "doing" });
    this.phase = addShape(this.group, "text", { x, y: box.y + box.h - 6.7, class: "phase" });
    this.gauges = gaugesOf(node, take.frames[0].nodes[index]).map((gauge, i) => {
      const place = { x: box.x + 4, y: box.y + 29 + i * GAUGE_PITCH, w: box.w - 8, h: GAUGE_PITCH };
      return new GaugeView(this.group, place, gauge, plan.gauges[index][i]);
    });
    addShape(this.group, "title", {}, nodeName(node));
  }

  /** @param {NodeState} state @param {boolean} acting */
  show(state, acting) {
    const { others, critical } = this.node;
    const down = state.doing === "down";
    const phase = down ? "down" : (state.phase ?? (state.acked === others ? "acked" : "waiting"));
    const classes = ["node", `is-${phase}`, others && "others", critical && "critical", acting && "acting"];
    setAll(this.group, { class: classes.filter(Boolean).join(" ") });
    const doing = down ? "" : (state.doing ?? "");
    setText(this.doing, fitting([doing, BRIEFLY[doing] ?? doing], this.ems * 1.1));
    setText(this.phase, down ? "down" : fitting(phaseNames(this.node, state), this.ems));
    for (const [i, gauge] of gaugesOf(this.node, state).entries()) this.gauges[i].show(gauge);
  }
}
