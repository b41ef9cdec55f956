// Where each figure of a review is at any moment.

import { STEPS_PER_M, TICKS_PER_S } from "./chart.js";
import { between, IS } from "./figures.js";

/** @import { Figure, Round } from "./types.js" */

/** A tick and a mark. */
const KEY = 7;
/** Anything faster, in metres a second, was moved, as when a man is put back in play. */
const FASTEST = 70;

export class Tracks {
  /** @param {Round["tracks"]} tracks */
  constructor(tracks) {
    this.all = tracks.map(({ keys: differences, ...who }) => {
      const keys = Int32Array.from(differences);
      for (let at = KEY; at < keys.length; at++) keys[at] += keys[at - KEY];
      return { who, keys };
    });
    this.escapees = this.all.filter((it) => it.who.model === "escapee");
  }

  /** @param {number} seconds */
  figuresAt(seconds) {
    /** @type {Figure[]} */
    const figures = [];
    const tick = seconds * TICKS_PER_S + 1e-6;
    for (const { who, keys } of this.all) {
      const from = lastKeyBy(keys, tick);
      if (from < 0 || keys[from + 4] & IS.absent) continue;
      const to = from + KEY < keys.length && !isJump(keys, from) ? from + KEY : from;
      const share = to > from ? (tick - keys[from]) / (keys[to] - keys[from]) : 0;
      figures.push(between(who, keys, from + 1, keys, to + 1, share));
    }
    return figures;
  }

  /**
   * The escapees' lines up to then.
   * @param {number} seconds @param {number} least Points that are closer, in metres, are left out.
   */
  trailsBy(seconds, least) {
    /** @type {number[][]} */
    const lines = [];
    for (const { keys } of this.escapees) {
      const last = lastKeyBy(keys, seconds * TICKS_PER_S);
      for (let at = 0, line = /** @type {number[]} */ ([]); at <= last; at += KEY) {
        if (at === 0 || isJump(keys, at - KEY)) lines.push((line = []));
        const [x, z] = [keys[at + 1] / STEPS_PER_M, keys[at + 2] / STEPS_PER_M];
        const away = Math.abs(x - line[line.length - 2]) + Math.abs(z - line[line.length - 1]);
        if (!(away < least)) line.push(x, z);
        if (at === last && at + KEY < keys.length && !isJump(keys, at)) {
          const share = (seconds * TICKS_PER_S - keys[at]) / (keys[at + KEY] - keys[at]);
          const now = between(this.all[0].who, keys, at + 1, keys, at + KEY + 1, share);
          line.push(now.x, now.z);
        }
      }
    }
    return lines;
  }
}

/** Its index, which is negative if there is none. @param {Int32Array} keys @param {number} tick */
function lastKeyBy(keys, tick) {
  let [low, high] = [0, keys.length / KEY];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (keys[middle * KEY] <= tick) low = middle + 1;
    else high = middle;
  }
  return (low - 1) * KEY;
}

/** From the key at an index to the next. @param {Int32Array} keys @param {number} at */
function isJump(keys, at) {
  const steps = Math.hypot(keys[at + KEY + 1] - keys[at + 1], keys[at + KEY + 2] - keys[at + 2]);
  const seconds = (keys[at + KEY] - keys[at]) / TICKS_PER_S;
  return Boolean(keys[at + 4] & IS.absent) || steps / STEPS_PER_M > FASTEST * seconds;
}
