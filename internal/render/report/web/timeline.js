// The strip under the controls: a bar for each variant, with a mark at each of its steps.

import { addElement, find, setText } from "./dom.js";
import { formatTime } from "./format.js";
import { shortName } from "./names.js";

/** The pixels that a label on the axis needs. */
const LABEL_ROOM = 62;
/** The room for a variant's name. */
const NAME_EMS = 10;

/** @param {HTMLElement} root @param {import("./clock.js").Clock} clock */
export function drawTimeline(root, clock) {
  const tags = [...root.querySelectorAll(".names span")];
  const names = tags.map((tag) => tag.getAttribute("title") ?? "");
  for (const [i, tag] of tags.entries()) setText(tag, shortName(names[i], names, NAME_EMS));
  /** @param {number} position */
  const percent = (position) => `${(100 * position) / clock.length}%`;
  for (const [variant, track] of [...root.querySelectorAll(".track")].entries()) {
    track.replaceChildren();
    const frames = clock.takes[variant]?.frames ?? [];
    const own = clock.moments.filter((moment) => moment.frames.has(variant));
    /** @param {import("./clock.js").Moment} moment */
    const frameOf = (moment) => frames[moment.frames.get(variant) ?? 0];
    addElement(track, "span", "bar").style.width = percent(own.find((moment) => frameOf(moment).ended)?.stop ?? 0);
    for (const moment of own) {
      const { step } = frameOf(moment);
      const kind = step?.jumps ? "jump" : step?.kind;
      addElement(track, "span", `mark ${kind}`).style.left = percent(moment.stop);
    }
  }

  const axis = find(root, ".axis", HTMLElement);
  axis.replaceChildren();
  const labels = Math.max(2, Math.floor(axis.clientWidth / LABEL_ROOM / 1.4));
  let last = "";
  for (let i = 0; i <= labels; i++) {
    const position = (clock.length * i) / labels;
    const text = formatTime(clock.timeAt(position));
    if (text !== last) addElement(axis, "span", i === labels ? "last" : "", text).style.left = percent(position);
    last = text;
  }
}
