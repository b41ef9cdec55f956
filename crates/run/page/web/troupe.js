// The figures of a live round. They are shown a little late, so that there are two marks to go between.

import { TICKS_PER_S } from "./chart.js";
import { between } from "./figures.js";

/** @import { Member, Moves } from "./types.js" */
/** @typedef {Map<number, { who: Member, mark: number[] }>} Cast */

const FRAMES_KEPT = 8;
/** Further than this from where it should be, the clock jumps. */
const MOST_DRIFT_TICKS = 40;
/** A figure that has gone further between two frames, in steps, was moved. */
const JUMP = 600;

export class Troupe {
  /** @type {{ tick: number, cast: Cast }[]} */
  #frames = [];
  /** The tick that is shown. */
  tick = 0;

  /** @param {number} delay In ticks. */
  constructor(delay) {
    this.delay = delay;
  }

  /** @param {number} tick @param {Moves} moves @param {boolean} isWhole Whether they start from nothing. */
  take(tick, { came = [], gone = [], moved }, isWhole) {
    /** @type {Cast} */
    const cast = new Map(isWhole ? [] : this.#frames.at(-1)?.cast);
    gone.forEach((id) => cast.delete(id));
    came.forEach((who) => cast.set(who.id, { who, mark: [0, 0, 0, 0, 0, 0] }));
    for (const [id, ...changes] of moved) {
      const known = cast.get(id);
      if (known)
        cast.set(id, { ...known, mark: known.mark.map((it, at) => it + (changes[at] ?? 0)) });
    }
    this.#frames = [...this.#frames.filter((it) => it.tick < tick), { tick, cast }].slice(
      -FRAMES_KEPT,
    );
  }

  /** @param {number} passed In real seconds. */
  advance(passed) {
    const newest = this.#frames.at(-1);
    if (!newest) return [];
    const running = this.tick + passed * TICKS_PER_S;
    const drift = newest.tick - this.delay - running;
    const pull = Math.abs(drift) > MOST_DRIFT_TICKS + this.delay ? 1 : Math.min(2 * passed, 1);
    this.tick = Math.max(Math.min(running + drift * pull, newest.tick), 0);
    const to = this.#frames.find((it) => it.tick >= this.tick) ?? newest;
    const from = this.#frames.findLast((it) => it.tick < this.tick && to.tick > this.tick) ?? to;
    const share = to === from ? 0 : (this.tick - from.tick) / (to.tick - from.tick);
    return [...to.cast].map(([id, { who, mark }]) => {
      const last = from.cast.get(id)?.mark ?? mark;
      const isJump = Math.hypot(last[0] - mark[0], last[1] - mark[1]) > JUMP;
      return between(who, isJump ? mark : last, 0, mark, 0, share);
    });
  }
}
