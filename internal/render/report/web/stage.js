// One variant's drawing: the job, with each buffer and barrier where the trace has it.

import { Layer, rectOf, setAll } from "./dom.js";
import { formatSize, itemName, laneName } from "./format.js";
import { LaneView } from "./lanes.js";
import { blend, sameItem, swingOf } from "./motion.js";
import { NodeView } from "./nodes.js";
import { StoreView } from "./store.js";

/** A bar across the lane that points downstream. @param {Box} box */
function barrierShape({ x, y, w, h }) {
  const [over, bottom] = [Math.min(5, w / 5), y + h * 0.66];
  return `M${x - over},${y + 1}H${x + w + over}V${bottom}H${x + w * 0.7}L${x + w / 2},${y + h + 1}L${x + w * 0.3},${bottom}H${x - over}Z`;
}

export class Stage {
  /** What a click on an element inspects. @type {WeakMap<Element, Target>} */
  targets = new WeakMap();
  /** @type {Sprite[]} */
  sprites = [];
  /** @type {WeakMap<Sprite, Element>} */
  #elements = new WeakMap();

  /** @param {SVGSVGElement} svg @param {Take} take @param {Plan} plan */
  constructor(svg, take, plan) {
    this.take = take;
    this.plan = plan;
    svg.replaceChildren();
    setAll(svg, { viewBox: `0 0 ${plan.width} ${plan.height}` });
    this.lanes = take.lanes.map((lane, i) => new LaneView(svg, take, lane, plan.lanes[i]));
    this.buffers = new Layer(svg, "rect");
    this.nodes = take.nodes.map((_, i) => new NodeView(svg, take, plan, i));
    this.arrows = new Layer(svg, "path");
    this.markers = new Layer(svg, "path");
    this.labels = new Layer(svg, "text");
    this.store = new StoreView(svg, take, plan, this.targets);
    for (const [index, { group }] of this.lanes.entries()) this.targets.set(group, { kind: "lane", index });
    for (const [index, { group }] of this.nodes.entries()) this.targets.set(group, { kind: "node", index });
  }

  /** @param {Shot} shot @param {Target | undefined} chosen */
  show(shot, chosen) {
    const { frame, step, fresh } = shot;
    for (const [i, lane] of this.lanes.entries()) lane.show(frame.lanes[i]);
    for (const [i, node] of this.nodes.entries()) node.show(frame.nodes[i], fresh && !!step?.nodes?.includes(i));
    this.sprites = blend(this.plan, shot);
    const picked = chosen?.kind === "item" ? this.follow(chosen.sprite) : undefined;
    for (const sprite of this.sprites) this.#drawSprite(sprite, sprite === picked);
    this.#annotate(step);
    this.store.show(shot, this.sprites);
    for (const layer of [this.buffers, this.markers, this.arrows, this.labels]) layer.finish();
  }

  /** Where an item is now, if it is still in its channel. @param {Sprite} old */
  follow(old) {
    return this.sprites.find(({ lane, item }) => lane === old.lane && sameItem(item, old.item));
  }

  /** Whether something that was clicked is still in the picture. @param {Target} target @param {Frame} frame */
  shows(target, frame) {
    if (target.kind === "item") return this.follow(target.sprite) !== undefined;
    return target.kind !== "chunk" || target.index < frame.chunks;
  }

  /** It is false if the element is not one of this stage's items. @param {Element} element @param {1 | -1} way */
  focusAlong(element, way) {
    const target = this.targets.get(element);
    if (target?.kind !== "item") return false;
    const queue = this.sprites.filter(({ lane }) => lane === target.sprite.lane);
    const next = this.#elements.get(queue[queue.indexOf(target.sprite) + way]);
    if (next instanceof SVGElement) next.focus();
    return true;
  }

  /** @param {Item} item */
  #isOurs(item) {
    return item.marker === "barrier" && item.checkpoint === this.take.checkpoint.id;
  }

  /** @param {Sprite} sprite @param {boolean} picked */
  #drawSprite(sprite, picked) {
    const { item, opacity } = sprite;
    const classes = item.marker
      ? ["marker", this.#isOurs(item) ? "barrier" : "foreign"]
      : ["buffer", item.later && "later", item.persisted && "persisted", item.open && "open"];
    // Tab stops at each barrier and at the first buffer of a channel. The arrow keys reach the rest.
    const first = this.sprites.find((other) => other.lane === sprite.lane && !other.item.marker);
    const look = {
      opacity,
      class: [...classes, picked && "picked"].filter(Boolean).join(" "),
      tabindex: item.marker || sprite === first ? 0 : -1,
      role: "button",
      "aria-label": `${itemName(item)}, ${laneName(this.take, this.take.lanes[sprite.lane])}`,
    };
    const gap = Math.min(2, sprite.h / 3);
    const element = item.marker
      ? this.markers.draw({ ...look, d: barrierShape(sprite) })
      : this.buffers.draw({ ...look, ...rectOf({ ...sprite, y: sprite.y + gap / 2, h: sprite.h - gap }), rx: 1.5 });
    this.targets.set(element, { kind: "item", sprite });
    this.#elements.set(sprite, element);
  }

  /** Says what each barrier has jumped or waits behind; in a crowd, only the most. @param {Step | undefined} step */
  #annotate(step) {
    const notes = [];
    for (const sprite of this.sprites.filter(({ item }) => this.#isOurs(item))) {
      const jump = step?.jumps?.find(({ lane }) => lane === sprite.lane);
      if (jump) this.#drawJump(sprite.lane, jump.input ? "input" : "output");
      if (jump) notes.push({ sprite, bytes: jump.bytes, word: "jumped" });
      else if (sprite.ahead > 0 && sprite.item.style !== "unaligned") {
        notes.push({ sprite, bytes: sprite.ahead, word: "ahead" });
      }
    }
    notes.sort((a, b) => b.bytes - a.bytes);
    for (const [i, { sprite, bytes, word }] of notes.entries()) {
      const { roomy, pitch, output } = this.plan.lanes[sprite.lane];
      if (roomy) {
        const look = { x: sprite.x + sprite.w + 7, "text-anchor": "start" };
        const y = sprite.y + (word === "jumped" ? -3 : 9);
        this.labels.draw({ ...look, y, class: "label strong" }, formatSize(bytes));
        this.labels.draw({ ...look, y: y + 11, class: "label" }, word);
      } else if (word === "ahead" && (i === 0 || pitch >= 56)) {
        // Above the barrier, unless the sender's box is in the way.
        const y = sprite.zone === "output" && sprite.y - output.y < 12 ? sprite.y + sprite.h + 11 : sprite.y - 2;
        const look = { x: sprite.x + sprite.w / 2, y, "text-anchor": "middle" };
        this.labels.draw({ ...look, class: "label strong" }, formatSize(bytes));
      }
    }
  }

  /** An arrow around the overtaken buffers, which tells the jump in a still picture. @param {number} lane @param {Zone} zone */
  #drawJump(lane, zone) {
    const box = this.plan.lanes[lane][zone];
    const passed = this.sprites.filter((s) => s.lane === lane && s.zone === zone && !s.item.marker && !s.item.later);
    const [x, bottom] = [box.x - 4, box.y + box.h - 13];
    const top = Math.min(bottom - 12, ...passed.map((sprite) => sprite.y));
    const out = x - swingOf(box);
    this.arrows.draw({ class: "jump", d: `M${x},${top}C${out},${top + 2} ${out},${bottom - 8} ${x - 2},${bottom}` });
  }
}
