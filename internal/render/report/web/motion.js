// Slides what two frames have in common from the one to the other. It only fills in between
// recorded frames, and decides nothing.

import { spritesOf } from "./layout.js";

/** @param {number} a @param {number} b @param {number} share */
function between(a, b, share) {
  return a + (b - a) * share;
}

/** @param {number} share */
export function eased(share) {
  const p = Math.max(0, Math.min(1, share));
  return p * p * (3 - 2 * p);
}

/** @param {Box} a @param {Box} b @param {number} share @returns {Box} */
export function boxBetween(a, b, share) {
  const [y, w, h] = [between(a.y, b.y, share), between(a.w, b.w, share), between(a.h, b.h, share)];
  return { x: between(a.x, b.x, eased(share)), y, w, h };
}

/** @param {{pos: number, bytes: number}} a @param {{pos: number, bytes: number}} b */
export function overlap(a, b) {
  return a.pos < b.pos + b.bytes && b.pos < a.pos + a.bytes;
}

/** @param {Item} a @param {Item} b */
export function sameItem(a, b) {
  return a.marker || b.marker ? a.marker === b.marker && a.checkpoint === b.checkpoint : overlap(a, b);
}

/** How far a barrier swings out as it passes the buffers. @param {Box} lane */
export function swingOf(lane) {
  return Math.min(15, lane.w * 0.5);
}

/** @param {Plan} plan @param {Shot} shot @returns {Sprite[]} */
export function blend(plan, { from, to, share, frame, step, fresh }) {
  const after = spritesOf(plan, to);
  if (from === to) return after.flat();
  const moved = fresh ? eased(share * (step?.jumps ? 1.5 : 1)) : share;

  return spritesOf(plan, from).flatMap((before, lane) => {
    const { output, reading } = plan.lanes[lane];
    const jumps = fresh && step?.jumps?.some((jump) => jump.lane === lane);
    const staying = after[lane].map((sprite) => {
      const old = before.find((other) => sameItem(other.item, sprite.item));
      const start =
        old ?? (sprite.item.marker ? { ...output, h: sprite.h } : { ...sprite, h: 0, y: sprite.y + sprite.h });
      const box = boxBetween(start, sprite, moved);
      if (jumps && sprite.item.marker) box.x -= Math.sin(Math.PI * moved) * swingOf(sprite);
      return { ...(old && frame === from ? old : sprite), ...box };
    });
    const leaving = before
      .filter((sprite) => !after[lane].some((other) => sameItem(other.item, sprite.item)))
      .map((sprite) => {
        const end = sprite.item.marker
          ? { ...reading, y: reading.y + 4, h: sprite.h }
          : { ...sprite, h: 0, y: sprite.y + sprite.h };
        return {
          ...sprite,
          ...boxBetween(sprite, end, moved),
          opacity: sprite.item.marker ? 1 - moved ** 8 : 1 - moved,
        };
      });
    return [...leaving, ...staying];
  });
}
