// Where things lie in a panel. Data flows down: each vertex is a row of subtasks, with its
// output queues hanging under it and its input queues standing on it.

import { sumOf } from "./format.js";
import { GAUGE_PITCH, gaugeScales } from "./gauges.js";

/** A drawing is between so many units wide. A unit is a pixel where that fits, and more on a large screen. */
const [NARROWEST, WIDEST] = [230, 400];
/** In full screen a unit is at least so many pixels, for the back of the room. */
const PRESENTING_SCALE = 1.3;
const NARROWEST_NODE = 62;
const MARGIN = 6;
const NODE_HEIGHT = 48;
const NODE_GAP = 8;
const WIRE_HEIGHT = 40;
const BUFFER_HEIGHT = 15;
const MARKER_HEIGHT = 12;
const THINNEST = 3;
const TALLY_HEIGHT = 84;
/** The room beside a lane for its barrier's label. */
const LABEL_WIDTH = 46;

/** @type {Zone[]} from the receiver back to the sender */
export const ZONES = ["reading", "input", "wire", "output"];

/** @param {Item} item @param {number} scale */
function heightOf(item, scale) {
  return item.marker ? MARKER_HEIGHT : Math.max(THINNEST, item.bytes * scale);
}

/** @param {Take[]} takes @param {(take: Take, lane: Lane, state: LaneState) => void} visit */
function eachLaneState(takes, visit) {
  for (const take of takes) {
    for (const frame of take.frames) {
      for (const [i, state] of frame.lanes.entries()) visit(take, take.lanes[i], state);
    }
  }
}

/** The sizes that all panels share, so that their queues can be compared by eye. @param {Take[]} takes @param {Room} room */
function measure(takes, { pixels, presenting }) {
  const rows = 1 + Math.max(...takes.flatMap((take) => take.nodes.map((node) => node.row)));
  const tallest = (rows > 2 ? 104 : 150) * (presenting ? 0.55 : 1);
  const inRow = takes.flatMap(({ nodes }) => nodes.map(({ row }) => nodes.filter((node) => node.row === row).length));
  const wanted = pixels / (presenting ? PRESENTING_SCALE : 1);
  const width = Math.min(WIDEST, Math.max(NARROWEST, NARROWEST_NODE * Math.max(...inRow), wanted));
  let scale = BUFFER_HEIGHT / Math.max(...takes.map((take) => take.segmentSize));
  eachLaneState(takes, (_take, _lane, { output = [], input = [] }) => {
    scale = Math.min(scale, ...[output, input].map((queue) => tallest / sumOf(queue, (item) => item.bytes)));
  });

  const [outputs, inputs] = [Array(rows).fill(0), Array(rows).fill(0)];
  /** @param {Item[]} queue */
  const roomFor = (queue) =>
    Math.min(
      tallest + MARKER_HEIGHT,
      sumOf(queue, (item) => heightOf(item, scale)),
    ) + 4;
  eachLaneState(takes, ({ nodes }, lane, { output = [], input = [] }) => {
    const [from, to] = [nodes[lane.from].row, nodes[lane.to].row];
    outputs[from] = Math.max(outputs[from], roomFor(output), lane.others ? TALLY_HEIGHT : 32);
    if (lane.remote || input.length > 0) inputs[to] = Math.max(inputs[to], roomFor(input), 20);
  });
  return { width, rows, scale, outputs, inputs };
}

/** @param {Take} take @param {number[]} tops by row @param {number[]} heights by row @param {number} width */
function placeNodes({ nodes }, tops, heights, width) {
  /** @type {Box[]} */
  const boxes = [];
  for (const [row, y] of tops.entries()) {
    const members = nodes.filter((node) => node.row === row);
    const w = Math.min(260, (width - 2 * MARGIN - NODE_GAP * (members.length - 1)) / members.length);
    const left = (width - members.length * (w + NODE_GAP) + NODE_GAP) / 2;
    for (const [i, node] of members.entries()) {
      boxes[nodes.indexOf(node)] = { x: left + i * (w + NODE_GAP), y, w, h: heights[row] };
    }
  }
  return boxes;
}

/** Shares a node's width among its lanes. @param {Take} take @param {Box[]} nodes @param {"from" | "to"} end */
function slotsOf({ lanes }, nodes, end) {
  const far = end === "from" ? "to" : "from";
  /** @param {Lane} lane */
  const weight = (lane) => (lane.others ? 3 : 1);
  return lanes.map((lane) => {
    const peers = lanes.filter((other) => other[end] === lane[end]).sort((a, b) => nodes[a[far]].x - nodes[b[far]].x);
    const unit = nodes[lane[end]].w / sumOf(peers, weight);
    const before = sumOf(peers.slice(0, peers.indexOf(lane)), weight);
    return { x: nodes[lane[end]].x + before * unit, w: weight(lane) * unit };
  });
}

/** @param {Take} take @param {Box[]} nodes @param {ReturnType<typeof measure>} sizes @returns {LanePlan[]} */
function placeLanes(take, nodes, { outputs, inputs }) {
  const [leaving, entering] = [slotsOf(take, nodes, "from"), slotsOf(take, nodes, "to")];
  const slots = [...leaving, ...entering].filter((_, i) => !take.lanes[i % take.lanes.length].others);
  const narrowest = Math.min(...slots.map((slot) => slot.w));
  const roomy = narrowest >= LABEL_WIDTH + 42;
  return take.lanes.map((lane, i) => {
    const [from, to] = [nodes[lane.from], nodes[lane.to]];
    /** @param {{x: number, w: number}} slot */
    const across = (slot) => {
      if (lane.others) return { x: slot.x + 2, w: slot.w - 4 };
      const w = Math.min(32, roomy ? narrowest - LABEL_WIDTH - 20 : narrowest * 0.66);
      return { x: slot.x + (slot.w - w - (roomy ? LABEL_WIDTH - 6 : 0)) / 2, w };
    };
    const output = { ...across(leaving[i]), y: from.y + from.h, h: outputs[take.nodes[lane.from].row] };
    const reading = { ...across(entering[i]), y: to.y - BUFFER_HEIGHT - 2, h: BUFFER_HEIGHT + 2 };
    const h = inputs[take.nodes[lane.to].row];
    const input = { ...reading, y: reading.y - h, h };
    // What is on the network stands over its own input queue, since channels cross halfway.
    const wire = { ...reading, y: input.y - 22, h: 18 };
    return { output, wire, input, reading, roomy, pitch: narrowest };
  });
}

/** Lays chunks out like words in a paragraph. @param {Chunk[]} chunks @param {number} scale @param {number} top @param {number} width */
function placeChunks(chunks, scale, top, width) {
  const left = MARGIN + 10;
  let [x, y] = [left, top];
  return chunks.map((chunk) => {
    const w = Math.max(4, Math.min(60, chunk.bytes * scale));
    if (x + w > width - left) [x, y] = [left, y + 15];
    x += w;
    return { x: x - w, y, w: w - 1.5, h: 13 };
  });
}

/** @param {Take[]} takes @param {Room} room @returns {Plan[]} */
export function planPanels(takes, room) {
  const sizes = measure(takes, room);
  const { width } = sizes;
  const gauges = gaugeScales(takes);
  const heights = Array(sizes.rows).fill(NODE_HEIGHT);
  for (const [i, { nodes }] of takes.entries()) {
    for (const [n, { row }] of nodes.entries()) {
      heights[row] = Math.max(heights[row], NODE_HEIGHT + GAUGE_PITCH * gauges[i][n].length);
    }
  }
  const tops = [3];
  for (let row = 1; row < sizes.rows; row++) {
    const between = sizes.outputs[row - 1] + WIRE_HEIGHT + sizes.inputs[row] + BUFFER_HEIGHT + 2;
    tops.push(tops[row - 1] + heights[row - 1] + between);
  }
  const y = tops[sizes.rows - 1] + heights[sizes.rows - 1] + 12;
  const mostStored = Math.max(...takes.map((take) => sumOf(take.chunks, (chunk) => chunk.bytes)));
  const chunkScale = Math.min(18 / Math.max(...takes.map((take) => take.segmentSize)), (2 * width - 120) / mostStored);
  const chunks = takes.map((take) => placeChunks(take.chunks, chunkScale, y + 26, width));
  const undrawn = takes.some((take) => take.frames.at(-1)?.undrawnChunks || take.uncounted);
  const bottom = Math.max(y + 26, ...chunks.flat().map((box) => box.y)) + 21 + (undrawn ? 19 : 0);
  const store = { x: MARGIN, y, w: width - 2 * MARGIN, h: bottom - y };

  return takes.map((take, i) => {
    const nodes = placeNodes(take, tops, heights, width);
    const lanes = placeLanes(take, nodes, sizes);
    return { width, height: bottom + 3, scale: sizes.scale, nodes, lanes, store, chunks: chunks[i], gauges: gauges[i] };
  });
}

/** Stacks each queue of a frame up from its exit. @param {Plan} plan @param {Frame} frame */
export function spritesOf(plan, frame) {
  return frame.lanes.map((state, lane) => {
    /** @type {Sprite[]} */
    const sprites = [];
    let ahead = 0;
    for (const zone of ZONES) {
      const [box, queue] = [plan.lanes[lane][zone], state[zone] ?? []];
      const squeeze = Math.min(1, (box.h - 2) / sumOf(queue, (item) => heightOf(item, plan.scale)));
      let y = box.y + box.h - 1;
      for (const item of queue) {
        const h = heightOf(item, plan.scale) * squeeze;
        y -= h;
        sprites.push({ x: box.x, y, w: box.w, h, lane, zone, item, ahead, opacity: 1 });
        ahead += item.bytes;
      }
    }
    return sprites;
  });
}
