// Checkpoint storage, into which copies of the persisted buffers fly.

import { addShape, Layer, rectOf, setAll, setText } from "./dom.js";
import { counted, formatSize, sumOf } from "./format.js";
import { boxBetween, eased, overlap } from "./motion.js";

/** In-flight bytes so far; in the end, Flink's count, with its headers. @param {Take} take @param {Frame} frame */
export function persistedBy({ chunks, undrawn }, frame) {
  return frame.ended
    ? sumOf(chunks, (chunk) => chunk.stored) + undrawn
    : sumOf(chunks.slice(0, frame.chunks), (chunk) => chunk.bytes) + frame.undrawnBytes;
}

export class StoreView {
  /** @param {Element} parent @param {Take} take @param {Plan} plan @param {WeakMap<Element, Target>} targets */
  constructor(parent, take, plan, targets) {
    this.take = take;
    this.plan = plan;
    this.targets = targets;
    const { x, y, w, h } = plan.store;
    this.group = addShape(parent, "g", {
      class: "store",
      tabindex: 0,
      role: "button",
      "aria-label": "Checkpoint storage",
    });
    targets.set(this.group, { kind: "store" });
    addShape(this.group, "rect", { ...rectOf(plan.store), rx: 6, class: "body" });
    addShape(
      this.group,
      "text",
      { x: x + 10, y: y + 18, class: "name" },
      w < 280 ? "In-flight data" : "Persisted in-flight data",
    );
    this.total = addShape(this.group, "text", { x: x + w - 10, y: y + 18, class: "total" });
    this.note = addShape(this.group, "text", { x: x + 10, y: y + 37, class: "note" });
    this.undrawn = addShape(this.group, "text", { x: x + 10, y: y + h - 9, class: "note undrawn" });
    this.chunks = new Layer(parent, "rect");
  }

  /** @param {Shot} shot @param {Sprite[]} sprites */
  show({ from, to, share, frame, fresh }, sprites) {
    const { chunks, checkpoint, undrawn, uncounted } = this.take;
    const flight = fresh && from !== to ? eased((share - 0.5) * 2) : 1;
    for (const [i, chunk] of chunks.slice(0, frame.chunks).entries()) {
      const origin = i >= from.chunks && sprites.find(({ lane, item }) => lane === chunk.lane && overlap(item, chunk));
      const box = origin ? boxBetween(origin, this.plan.chunks[i], flight) : this.plan.chunks[i];
      const lost = frame.ended && chunk.stored === 0 && chunk.bytes > 0;
      const element = this.chunks.draw({
        ...rectOf(box),
        rx: 1.5,
        class: `chunk buffer ${lost ? "lost" : "persisted"}`,
        "data-bytes": frame.ended ? chunk.stored : chunk.bytes,
      });
      this.targets.set(element, { kind: "chunk", index: i });
    }
    this.chunks.finish();

    setText(this.total, formatSize(persistedBy(this.take, frame)));
    const onlyState = checkpoint.status === "completed" && checkpoint.size_bytes > 0;
    const none = onlyState ? `None: only ${formatSize(checkpoint.size_bytes)} of state.` : "None.";
    const empty = frame.ended ? none : "None so far.";
    setText(this.note, frame.chunks + frame.undrawnChunks > 0 ? "" : empty);
    const rest = frame.ended ? undrawn : frame.undrawnBytes;
    setAll(this.undrawn, { "data-bytes": rest });
    const more = `+ ${formatSize(rest)} in ${counted(frame.undrawnChunks, "buffer")} not drawn`;
    const dropped = `${formatSize(uncounted)} more was never acknowledged`;
    if (frame.ended && uncounted > 0) setText(this.undrawn, dropped);
    else setText(this.undrawn, frame.undrawnChunks > 0 ? more : "");
  }
}
