// Figures as internal/text/units prints them, so that the replay and the tables agree.

/** @typedef {[name: string, size: number, limit: number][]} Scales */

/** @type {Scales} */
const TIME_SCALES = [
  ["us", 1e3, 1000],
  ["ms", 1e6, 1000],
  ["s", 1e9, 600],
  ["min", 60e9, 120],
  ["h", 3600e9, 48],
  ["d", 86400e9, Infinity],
];

/** @type {Scales} */
const SIZE_SCALES = [
  ["B", 1, 1000],
  ["KiB", 2 ** 10, 1000],
  ["MiB", 2 ** 20, 1000],
  ["GiB", 2 ** 30, 1000],
  ["TiB", 2 ** 40, Infinity],
];

/** Three significant digits. Go rounds an exact half to even. @param {number} x */
function rounded(x) {
  const tie = /^(\d\.\d[02468])50*(e.*)$/.exec(x.toExponential(30));
  return Number(tie ? `${tie[1]}${tie[2]}` : x.toPrecision(3));
}

/** @param {number} x @param {Scales} scales */
function scaled(x, scales) {
  const [name, size] = scales.find(([, size, limit]) => rounded(x / size) < limit) ?? ["", 1];
  return `${rounded(x / size)} ${name}`;
}

/** @param {number} ms */
export function formatTime(ms) {
  const ns = Math.round(ms * 1000) * 1000;
  return ns === 0 ? "0 ms" : scaled(ns, TIME_SCALES);
}

/** @param {number} bytes */
export function formatSize(bytes) {
  return scaled(bytes, SIZE_SCALES);
}

/** Reads a table's cell back into a number, to sort by. It is NaN for a word. @param {string} text */
export function amountOf(text) {
  if (text === "-") return Infinity; // a subtask that never acknowledged is the slowest
  const [, digits, unit] = /^([\d,.]+) ?(\w*)$/.exec(text) ?? [];
  const [, size = 1] = [...TIME_SCALES, ...SIZE_SCALES].find(([name]) => name === unit) ?? [];
  return Number(digits?.replaceAll(",", "")) * size;
}

/** @param {number} n */
export function formatCount(n) {
  return n.toLocaleString("en-US");
}

/** @param {number} n @param {string} noun */
export function counted(n, noun) {
  return `${formatCount(n)} ${noun}${n === 1 ? "" : "s"}`;
}

/** @param {TaskNode} node */
export function nodeName(node) {
  return node.others ? `${formatCount(node.others)} more of ${node.vertex}` : `${node.vertex}[${node.index}]`;
}

/** @param {Take} take @param {Lane} lane */
export function laneName(take, lane) {
  const [from, to] = [take.nodes[lane.from], take.nodes[lane.to]];
  return lane.others
    ? `${counted(lane.others, "more channel")}, ${from.vertex} → ${to.vertex}`
    : `${nodeName(from)} → ${nodeName(to)}`;
}

/** @param {Item} item */
export function itemName({ marker, checkpoint, buffers }) {
  if (marker === "barrier") return `Barrier ${checkpoint}`;
  if (marker) return marker === "cancel" ? "Cancel marker" : "End of recovered data";
  return buffers ? counted(buffers, "buffer") : "Buffer";
}

/** @param {Checkpoint} checkpoint */
export function outcomeOf(checkpoint) {
  if (checkpoint.status === "failed") return checkpoint.failure_reason.replace("job-failed", "lost with the job");
  return checkpoint.status === "completed" ? "completed" : "unfinished";
}

/** @template T @param {T[]} items @param {(item: T) => number} of */
export function sumOf(items, of) {
  return items.reduce((sum, item) => sum + of(item), 0);
}
