// The channels: their tubes, and what stands for those that are not drawn.

import { addShape, rectOf, setAll, setText } from "./dom.js";
import { counted, formatCount, formatSize, laneName } from "./format.js";
import { fitting } from "./names.js";

/** The line from the output queue to the receiver. @param {LanePlan} plan */
function pathOf({ output, input, reading }) {
  const [x1, y1] = [output.x + output.w / 2, output.y + output.h];
  const [x2, y2] = [input.x + input.w / 2, input.y];
  return `M${x1},${y1}C${x1},${y1 + 24} ${x2},${y2 - 24} ${x2},${y2}V${reading.y + reading.h}`;
}

export class LaneView {
  /** @param {Element} parent @param {Take} take @param {Lane} lane @param {LanePlan} plan */
  constructor(parent, take, lane, plan) {
    this.lane = lane;
    this.plan = plan;
    this.group = addShape(parent, "g", {
      tabindex: 0,
      role: "button",
      "aria-label": `Channel ${laneName(take, lane)}`,
    });
    const { output, input, reading } = plan;
    addShape(this.group, "path", { d: pathOf(plan), class: "reach" });
    addShape(this.group, "path", { d: pathOf(plan), class: "wire" });
    /** @param {Box} box */
    const tube = ({ x, y, w, h }) =>
      addShape(this.group, "rect", { ...rectOf({ x: x - 2, y: y - 3, w: w + 4, h: h + 5 }), rx: 3, class: "tube" });
    tube(output);
    if (!lane.others) tube(lane.remote ? { ...input, h: input.h + reading.h } : { ...reading, y: reading.y + 3 });

    const [x, y] = [output.x + output.w / 2, output.y + output.h];
    const centre = output.y + output.h / 2;
    this.lines = (lane.others ? [-26, -12, 4, 18, 32] : []).map((dy) =>
      addShape(this.group, "text", { x, y: centre + dy, class: "tally" }),
    );
    const gate = addShape(this.group, "g", { class: "gate", transform: `translate(${x} ${y + 9})` });
    addShape(gate, "circle", { r: 7 });
    addShape(gate, "path", { d: "M-4,0H4" });
    if (plan.roomy) addShape(gate, "text", { x: 11, y: 2 }, "blocked");
  }

  /** @param {LaneState} state */
  show({ blocked, tally = { sent: 0, read: 0, blocked: 0, persisted: 0 } }) {
    const { others = 0, remote, queued = 0 } = this.lane;
    const classes = ["lane", others && "others", remote && "remote", blocked && "blocked"];
    setAll(this.group, { class: classes.filter(Boolean).join(" ") });
    if (!others) return;
    const [waiting, read, persisted] = [tally.sent - tally.read, formatCount(tally.read), formatSize(tally.persisted)];
    const lines = [
      [counted(others, "more channel"), `${formatCount(others)} more`],
      [`held ${formatSize(queued)}`, formatSize(queued)],
      [
        `${counted(waiting, "barrier")} on the way`,
        `${formatCount(waiting)} on the way`,
        `${formatCount(waiting)} unread`,
      ],
      [`${counted(tally.read, "barrier")} read`, `${read} read`],
      tally.persisted > 0 ? [`${persisted} persisted`, persisted] : [""],
    ];
    for (const [i, line] of this.lines.entries()) setText(line, fitting(lines[i], this.plan.output.w / 10));
  }
}
