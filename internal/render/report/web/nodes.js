// The boxes of subtasks.

import { addShape, rectOf, setAll, setText } from "./dom.js";
import { formatCount, nodeName } from "./format.js";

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

/** It measures in the reader's own font, since some are a fifth wider than others. */
const ruler = document.createElement("canvas").getContext("2d");
const RULER_PX = 100;
if (ruler) ruler.font = `600 ${RULER_PX}px ${getComputedStyle(document.body).fontFamily}`;

/** How wide a text is at most, in ems. @param {string} text */
function emsOf(text) {
  return ruler ? ruler.measureText(text).width / RULER_PX : text.length;
}

/** The first of some wordings that fits. @param {string[]} texts @param {number} ems */
export function fitting(texts, ems) {
  return texts.find((text) => emsOf(text) <= ems) ?? texts[texts.length - 1];
}

/** A name may be squeezed so much before it is shortened. */
const MOST_SQUEEZE = 1.2;

/** Shortens the vertex's name, and keeps the index. @param {TaskNode} node @param {number} ems */
function labelOf(node, ems) {
  if (node.others) return fitting([nodeName(node), `${formatCount(node.others)} more`], ems);
  const letters = [...node.vertex];
  const shorter = letters.slice(1).map((_, i) => `${letters.slice(0, -1 - i).join("")}…[${node.index}]`);
  return fitting([nodeName(node), ...shorter], ems);
}

export class NodeView {
  /** @param {Element} parent @param {TaskNode} node @param {Box} box */
  constructor(parent, node, box) {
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
    const name = labelOf(node, (MOST_SQUEEZE * (box.w - 6)) / size);
    const look = { x, y: box.y + (node.others ? 20 : 15), "font-size": size, class: "name" };
    const label = addShape(this.group, "text", look, name);
    if (label instanceof SVGTextElement && label.getComputedTextLength() > box.w - 6) {
      setAll(label, { textLength: box.w - 6, lengthAdjust: "spacingAndGlyphs" });
    }
    this.doing = addShape(this.group, "text", { x, y: box.y + 26.5, class: "doing" });
    this.phase = addShape(this.group, "text", { x, y: box.y + box.h - 6.7, class: "phase" });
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
  }
}
