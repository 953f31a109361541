// What the inspector says about the thing that was clicked.

import { addElement, find, setText } from "./dom.js";
import {
  counted,
  formatCount,
  formatSize,
  formatTime,
  itemName,
  laneName,
  nodeName,
  outcomeOf,
  sumOf,
} from "./format.js";
import { phaseNames } from "./nodes.js";
import { persistedBy } from "./store.js";

/** @typedef {[name: string, value?: string][]} Facts One with no value is a heading. */
/** @typedef {{title: string, facts: Facts}} Card */

const PLACES = {
  output: "in the sender's output queue",
  wire: "on the network",
  input: "in the receiver's input queue",
  reading: "being read by the receiver",
};

/** @param {number} bytes */
function exactly(bytes) {
  return bytes < 1000 ? formatSize(bytes) : `${formatSize(bytes)} (${formatCount(bytes)} B)`;
}

/** @param {Holder} holder @returns {Facts[number]} */
function holderFact({ kind, capacity, records, leaving }) {
  const held =
    capacity > 0 ? `${formatCount(records)} of at most ${counted(capacity, "record")}` : counted(records, "record");
  switch (kind) {
    case "timers":
      return ["Timers", `${formatCount(leaving)} still to fire`];
    case "bundle":
      return ["Bundle", leaving > 0 ? `being flushed: ${counted(leaving, "result")} still to emit` : held];
    case "calls":
      return ["Asynchronous queue", `${held} await their calls`];
    default:
      return ["Batch", leaving > 0 ? `being sent: ${counted(leaving, "record")}` : held];
  }
}

/** @param {TaskNode} node */
function allInputs({ inputs }) {
  return inputs > 1 ? `all its ${counted(inputs, "input")}` : "its one input";
}

/** A barrier's whole wait in its queue, with the figures of the explanation. @param {Take} take @param {Lane} lane @returns {Facts} */
function waitFacts({ nodes }, { wait, to }) {
  if (!wait) return [];
  const read =
    wait.bytes > 0 ? `${formatSize(wait.bytes)} (${counted(wait.records, "record")})` : counted(wait.records, "record");
  return [
    ["The barrier's whole wait in the queue"],
    ["Takes", (wait.cut ? "over " : "") + formatTime(wait.took)],
    ["Behind, in all", `${read}, which ${nodeName(nodes[to])} reads meanwhile from ${allInputs(nodes[to])}`],
  ];
}

/** @param {Take} take @param {Frame} frame @param {number} index @returns {Card} */
function nodeCard({ nodes, checkpoint }, frame, index) {
  const [node, state] = [nodes[index], frame.nodes[index]];
  /** @type {Facts} */
  const facts = [["Checkpoint", phaseNames(node, state)[0]]];
  if (node.others) return { title: nodeName(node), facts };
  facts.push(["Thread", state.doing ?? ""], ["TaskManager", `${node.taskManager}`]);
  if (node.inputs > 0) {
    const { bytes = 0, ahead = 0 } = state.backlog ?? {};
    facts.push(
      ["Queued for it", `${formatSize(bytes)} in ${allInputs(node)}`],
      ["Ahead of its barriers", formatSize(ahead)],
    );
  }
  facts.push(...(state.holders ?? []).map(holderFact));
  if (state.slowdown) facts.push(["Too few cores", `computing takes ${state.slowdown} times as long`]);
  if (node.inputs > 0)
    facts.push(["Barriers read", `${formatCount(state.barriers ?? 0)} of ${formatCount(node.inputs)}`]);
  if (node.critical) facts.push(["Critical path", "yes"]);
  const figures = checkpoint.subtasks.find((s) => s.vertex === node.vertex && s.index === node.index);
  if (!figures) return { title: nodeName(node), facts: [...facts, ["It never acknowledges this checkpoint"]] };
  facts.push(
    ["What it reports in the end"],
    ["End to End Duration", formatTime(figures.end_to_end_ms)],
    ["Start Delay", formatTime(figures.start_delay_ms)],
    ["Alignment Duration", formatTime(figures.alignment_ms)],
    ["Sync Duration", formatTime(figures.sync_ms)],
    ["Async Duration", formatTime(figures.async_ms)],
    ["Full Data Size", formatSize(figures.size_bytes)],
    ["Persisted input", formatSize(figures.persisted_input_bytes)],
    ["Persisted output", formatSize(figures.persisted_output_bytes)],
    ["Barrier", figures.barrier],
  );
  return { title: nodeName(node), facts };
}

/** @param {Item[]} queue */
function contentsOf(queue = []) {
  const data = queue.filter((item) => !item.marker);
  if (data.length === 0) return "no data";
  return `${formatSize(sumOf(data, (item) => item.bytes))} in ${counted(
    sumOf(data, (item) => item.buffers ?? 1),
    "buffer",
  )}`;
}

/** @param {Take} take @param {Frame} frame @param {number} index @param {Sprite[]} sprites @returns {Card} */
function laneCard(take, frame, index, sprites) {
  const [lane, state] = [take.lanes[index], frame.lanes[index]];
  /** @type {Facts} */
  const facts = lane.forced ? [["Edge", "Flink keeps it aligned"]] : [];
  if (lane.others) {
    const { sent = 0, read = 0, blocked = 0, persisted = 0 } = state.tally ?? {};
    facts.push(
      ["Data at the trigger", formatSize(lane.queued ?? 0)],
      ["Barriers sent", formatCount(sent)],
      ["Barriers read", formatCount(read)],
      ["Channels blocked", `${formatCount(blocked)}; each is, from when its barrier leaves the sender`],
      ["Persisted", formatSize(persisted)],
    );
    return { title: laneName(take, lane), facts };
  }
  facts.push(
    ["Channel", lane.remote ? `remote; the sender has ${counted(state.credit ?? 0, "credit")}` : "local"],
    ["Blocked", state.blocked ? "yes, until the receiver has aligned" : "no"],
    ["Output queue", contentsOf(state.output)],
  );
  if (lane.remote) facts.push(["On the network", contentsOf(state.wire)], ["Input queue", contentsOf(state.input)]);
  facts.push(["Being read", contentsOf(state.reading)]);
  for (const { item, ahead } of sprites.filter((s) => s.lane === index && s.item.marker === "barrier")) {
    facts.push([`Barrier ${item.checkpoint}`, `behind ${formatSize(ahead)} in its channel`]);
  }
  const chunks = take.chunks.slice(0, frame.chunks).filter((chunk) => chunk.lane === index);
  facts.push(["Persisted", contentsOf(chunks)], ...waitFacts(take, lane));
  return { title: laneName(take, lane), facts };
}

/** @param {Take} take @param {Sprite} sprite @returns {Card} */
function itemCard(take, { item, lane, zone, ahead }) {
  /** @type {Facts} */
  const facts = [
    ["Channel", laneName(take, take.lanes[lane])],
    ["Place", PLACES[zone]],
    ["Data ahead", `${formatSize(ahead)} in its channel`],
  ];
  if (item.marker === "barrier") {
    facts.push(["Style", item.style], ["Purpose", "the checkpoint holds the effect of every record ahead of it"]);
    if (item.checkpoint === take.checkpoint.id) facts.push(...waitFacts(take, take.lanes[lane]));
  }
  if (item.marker) return { title: itemName(item), facts };
  facts.push(
    ["Size", exactly(item.bytes) + (item.open ? ", still filling" : "")],
    ["Written", item.later ? "after the sender's snapshot" : "before the sender's snapshot"],
    ["Persisted", item.persisted ? "yes; the copy is stored, and the data flows on" : "no"],
  );
  return { title: itemName(item), facts };
}

/** @param {Take} take @param {Chunk} chunk @returns {Card} */
function chunkCard(take, chunk) {
  const lane = take.lanes[chunk.lane];
  /** @type {Facts} */
  const facts = [
    ["Channel", laneName(take, lane)],
    [
      "Persisted by",
      `${nodeName(take.nodes[chunk.input ? lane.to : lane.from])}, as ${chunk.input ? "input" : "output"}`,
    ],
    ["Data", exactly(chunk.bytes)],
    ["In the checkpoint", chunk.stored > 0 ? `${exactly(chunk.stored)}, with headers` : "nothing"],
  ];
  return { title: "Persisted buffer", facts };
}

/** @param {Take} take @param {Frame} frame @returns {Card} */
function storeCard(take, frame) {
  const { checkpoint } = take;
  /** @type {Facts} */
  const facts = [
    ["In-flight data so far", formatSize(persistedBy(take, frame))],
    ["Buffers", formatCount(frame.chunks + frame.undrawnChunks)],
    ["In the end"],
    ["Status", outcomeOf(checkpoint)],
    ["End to End Duration", formatTime(checkpoint.duration_ms)],
    ["Full Data Size", exactly(checkpoint.size_bytes)],
    ["Persisted in-flight data", exactly(checkpoint.persisted_bytes)],
  ];
  if (take.uncounted > 0)
    facts.push(["Not counted", `${formatSize(take.uncounted)}, of subtasks that never acknowledged`]);
  return { title: `Storage of ${checkpoint.type} ${checkpoint.id}`, facts };
}

/** @param {import("./stage.js").Stage} stage @param {Frame} frame @param {Target} target */
function cardOf(stage, frame, target) {
  const { take, sprites } = stage;
  switch (target.kind) {
    case "node":
      return nodeCard(take, frame, target.index);
    case "lane":
      return laneCard(take, frame, target.index, sprites);
    case "item":
      return itemCard(take, stage.follow(target.sprite) ?? target.sprite);
    case "chunk":
      return chunkCard(take, take.chunks[target.index]);
    default:
      return storeCard(take, frame);
  }
}

/** @param {HTMLElement} inspector @param {import("./stage.js").Stage} stage @param {Frame} frame @param {Target} target */
export function describe(inspector, stage, frame, target) {
  const { title, facts } = cardOf(stage, frame, target);
  setText(find(inspector, "h3", HTMLElement), title);
  const list = find(inspector, "tbody", HTMLElement);
  list.replaceChildren();
  for (const [name, value] of facts) {
    const row = addElement(list, "tr", value === undefined ? "section" : "");
    addElement(row, "th", "", name).setAttribute("colspan", value === undefined ? "2" : "1");
    if (value !== undefined) addElement(row, "td", "", value);
  }
}
