// One clock for all variants. It stands still at each step, which is what makes
// a checkpoint of 15 ms as watchable as one of 3 s, and runs evenly between them.
// A position is in seconds of playing; a time is in simulated milliseconds since the trigger.

import { sumOf } from "./format.js";

/** The seconds that the scene's whole simulated time takes, and the most that its events take. */
const RUNNING_SECONDS = 10;
const STANDING_SECONDS = 28;
/** Steps of different variants within so many milliseconds play together. */
const SAME_MOMENT = 0.1;
const STEP_DECIMALS = 5;

/**
 * @typedef {object} Moment
 * @property {number} time
 * @property {Map<number, number>} frames by variant, the frame of its step
 * @property {number} start the position where its motion begins,
 * @property {number} stop where that is done,
 * @property {number} end and where the clock runs on
 */

/** @param {Step | undefined} step */
function secondsFor(step) {
  if (step?.jumps || step?.kind === "wait") return 2.8;
  return ["ack", "persist", "arrive", "trigger"].includes(step?.kind ?? "") ? 0.7 : 1.5;
}

/** @param {(Take | null)[]} takes */
function momentsOf(takes) {
  const steps = takes.flatMap((take, variant) => {
    const frames = [...(take?.frames.entries() ?? [])].filter(([, frame]) => frame.step);
    return frames.map(([index, { at }], nth) => ({
      variant,
      index,
      at,
      turn: nth - frames.findIndex(([, other]) => other.at === at),
    }));
  });
  steps.sort((a, b) => a.at - b.at || a.turn - b.turn);

  /** @type {Moment[]} */
  const moments = [];
  let opened = 0;
  for (const { variant, index, at } of steps) {
    let moment = moments.at(-1);
    if (!moment || moment.frames.has(variant) || at - opened > SAME_MOMENT) {
      moment = { time: at, frames: new Map(), start: 0, stop: 0, end: 0 };
      moments.push(moment);
      opened = at;
    }
    moment.time = at;
    moment.frames.set(variant, index);
  }
  return moments;
}

export class Clock {
  /** @param {(Take | null)[]} takes */
  constructor(takes) {
    this.takes = takes;
    this.moments = momentsOf(takes);
    this.lastTime = Math.max(0.001, ...takes.map((take) => take?.frames.at(-1)?.at ?? 0));

    const wanted = this.moments.map((moment) => Math.max(...this.stepsOf(moment).map(secondsFor)));
    const squeeze = Math.min(1, STANDING_SECONDS / sumOf(wanted, (seconds) => seconds));
    let [position, time] = [0, 0];
    for (const [i, moment] of this.moments.entries()) {
      const jumps = this.stepsOf(moment).some((step) => step?.jumps);
      const seconds = wanted[i] * (jumps ? Math.sqrt(squeeze) : squeeze);
      moment.start = position + (RUNNING_SECONDS * (moment.time - time)) / this.lastTime;
      moment.stop = moment.start + 0.6 * seconds;
      moment.end = moment.start + seconds;
      [position, time] = [moment.end, moment.time];
    }
    this.length = position + (RUNNING_SECONDS * (this.lastTime - time)) / this.lastTime;
    /** Where stepping comes to rest. */
    this.stops = [...this.moments.map(({ stop }) => stop), this.length];
    /** Simulated time for each unit of playing time, while the clock runs. */
    this.pace = this.lastTime / 1000 / RUNNING_SECONDS;
  }

  /** @param {Moment} moment */
  stepsOf(moment) {
    return [...moment.frames].map(([variant, index]) => this.takes[variant]?.frames[index].step);
  }

  /** The last moment that has begun. @param {number} position */
  indexAt(position) {
    return Math.max(
      0,
      this.moments.findLastIndex((moment) => moment.start <= position),
    );
  }

  /** @param {number} position */
  isStanding(position) {
    return position <= this.moments[this.indexAt(position)].end;
  }

  /** @param {number} position */
  timeAt(position) {
    const { time, end } = this.moments[this.indexAt(position)];
    return time + Math.max(0, position - end) * this.pace * 1000;
  }

  /** A position as an address has it: 2.5 is halfway from step 2 to step 3, and the end counts as a last step. @param {number} position */
  stepAt(position) {
    const before = this.stops.findLastIndex((stop) => stop <= position);
    if (before < 0) return 1;
    const [from, to = Infinity] = this.stops.slice(before);
    return Number((before + 1 + (position - from) / (to - from)).toFixed(STEP_DECIMALS));
  }

  /** It is undefined if there is no such step. @param {number} step */
  positionOf(step) {
    if (!(step >= 1 && step <= this.stops.length)) return undefined;
    const [from, to = from] = this.stops.slice(Math.floor(step) - 1);
    return from + (step % 1) * (to - from);
  }

  /**
   * The moment to open at: when a checkpoint fails, or else the last large jump if it saves
   * time, or else the longest wait, or else the first barriers.
   */
  poster() {
    const { moments, takes } = this;
    /** @param {Moment} moment */
    const fails = ({ frames }) =>
      takes.some((take, i) => take?.checkpoint.status === "failed" && take.frames[frames.get(i) ?? -1]?.ended);
    /** @param {Moment} moment */
    const jumped = (moment) =>
      sumOf(this.stepsOf(moment), (step) => sumOf(step?.jumps ?? [], (jump) => (jump.input ? 0 : jump.bytes)));
    const largest = Math.max(1, ...moments.map(jumped));
    const jump = moments.findLast((moment) => jumped(moment) >= largest / 2);
    const durations = takes.map((take) => take?.checkpoint.duration_ms ?? 0);
    const savesTime = [...(jump?.frames.keys() ?? [])].some(
      (i) => takes[i]?.frames[jump?.frames.get(i) ?? 0].step?.jumps && durations[i] < Math.max(...durations) / 2,
    );
    /** @param {Moment} moment */
    const waited = (moment) => Math.max(...this.stepsOf(moment).map((step) => step?.took ?? 0));
    const longest = Math.max(1, ...moments.map(waited));
    return (
      moments.find(fails) ??
      (savesTime ? jump : undefined) ??
      moments.find((moment) => waited(moment) === longest) ??
      jump ??
      moments.find((moment) => this.stepsOf(moment).some((step) => step?.kind === "send")) ??
      moments[0]
    );
  }

  /**
   * @param {Take} take @param {number} position @param {boolean} still leaves out all motion
   * @returns {Shot}
   */
  shot(take, position, still) {
    const [{ frames }, variant, now] = [take, this.takes.indexOf(take), this.indexAt(position)];
    const moment = this.moments.findLast((moment, i) => i <= now && moment.frames.has(variant)) ?? this.moments[0];
    let index = moment.frames.get(variant) ?? 0;
    const { step } = frames[index];
    if (position < moment.stop && !still) {
      const [from, to] = [frames[Math.max(0, index - 1)], frames[index]];
      const share = (position - moment.start) / (moment.stop - moment.start);
      return { from, to, share, frame: share < 0.5 ? from : to, step, fresh: true };
    }

    const [time, fresh] = [this.timeAt(position), position <= moment.end];
    const runsOn = () => !fresh && index + 1 < frames.length && !frames[index + 1].step;
    while (runsOn() && frames[index + 1].at <= time + 1e-6) index++;
    // Nothing is left in mid-air while the clock stands: a move is over by then, or waits.
    const moves = runsOn() && !still && frames[index + 1].at <= (this.moments[now + 1]?.time ?? Infinity);
    const [from, to] = [frames[index], frames[moves ? index + 1 : index]];
    const since = Math.max(from.at, this.moments[now].time);
    const share = to.at > since ? Math.max(0, time - since) / (to.at - since) : 0;
    return { from, to, share, frame: from, step, fresh };
  }
}
