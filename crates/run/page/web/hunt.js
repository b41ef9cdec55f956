// Draws HQ's picture: its guesses, its beliefs, where it thinks its units are, and its radio.

import { metres } from "./chart.js";
import { clock } from "./dom.js";
import { drawHeat } from "./heat.js";

/** @import { Hunt, Timeline } from "./types.js" */
/** @import { Pane } from "./pane.js" */

const DIAMOND = [0, 1, 1, 0, 0, -1, -1, 0];
/** No sign lasts longer. */
const LONGEST_SIGN_S = 120;
/** With more units than this, only the chosen one's order is named. */
const MOST_NAMED = 14;

/**
 * How many of some things, which are in order of time, have come by then.
 * @template T @param {T[]} all @param {(it: T) => number} timeOf @param {number} seconds
 */
export function countBy(all, timeOf, seconds) {
  let [low, high] = [0, all.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (timeOf(all[middle]) <= seconds) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** @template T @param {Timeline<T> | undefined} timeline @param {number} seconds @returns {T | undefined} */
export function valueAt(timeline, seconds) {
  return timeline?.[countBy(timeline, (it) => it[0], seconds) - 1]?.[1];
}

/** @param {Pane} pane @param {Hunt} hunt @param {number} seconds */
export function drawBeliefs(pane, hunt, seconds) {
  const [{ palette }, heat] = [pane, valueAt(hunt.heat, seconds)];
  if (heat) drawHeat(pane, heat);
  for (const { at, radius, seen } of valueAt(hunt.beliefs, seconds) ?? []) {
    const [x, z] = metres(at);
    pane.circle(x, z, Math.max(radius * pane.scale, 12));
    pane.stroke(`${palette.hq}aa`, 1.2);
    pane.outline({ x, z, heading: 0 }, DIAMOND, 6);
    pane.fill(palette.hq, palette.halo);
    pane.label(`lead, ${clock(Math.max(seconds - seen, 0))} old`, x, z, palette.hq, 2, 12);
  }
}

/**
 * @param {Pane} pane @param {Hunt} hunt @param {number} seconds
 * @param {string | null | undefined} chosen @param {boolean} isAlone Whether the truth is hidden.
 */
export function drawPosts(pane, hunt, seconds, chosen, isAlone) {
  const [{ palette, pen }, all] = [pane, Object.entries(hunt.posts)];
  const [squares, lines] = [new Path2D(), new Path2D()];
  for (const [name, timeline] of all) {
    const post = valueAt(timeline, seconds);
    if (!post) continue;
    const [[x, z], unit] = [metres(post.at), name.split("/")[0]];
    const [left, top] = [pane.x(x), pane.y(z)];
    squares.rect(left - 5, top - 5, 10, 10);
    pane.spots.push({ x: left, y: top, unit, isOrder: false });
    if (isAlone || unit === chosen) {
      const age = clock(Math.max(seconds - post.heard, 0));
      const text = unit === chosen ? `${name}, as heard ${age} ago` : name;
      pane.label(text, x, z, palette.hq, unit === chosen ? 1 : 3);
    }
    if (!post.task) continue;
    const [order, [toX, toZ]] = [post.task[0], metres(post.task[1])];
    const [right, bottom] = [pane.x(toX), pane.y(toZ)];
    lines.moveTo(left, top);
    lines.lineTo(right, bottom);
    squares.moveTo(right + 4, bottom);
    squares.arc(right, bottom, 4, 0, 2 * Math.PI);
    pane.spots.push({ x: right, y: bottom, unit, isOrder: true });
    if (unit === chosen || all.length <= MOST_NAMED) {
      pane.label(order, toX, toZ, palette.hq, unit === chosen ? 1 : 6, 7);
    }
  }
  Object.assign(pen, { strokeStyle: `${palette.hq}88`, lineWidth: 1 });
  pen.stroke(lines);
  Object.assign(pen, { strokeStyle: palette.hq, lineWidth: 1.6 });
  pen.stroke(squares);
}

/**
 * Shots and lost messages are the truth's. Calls and the dogs' finds are in both pictures.
 * @param {Pane} pane @param {Hunt} hunt @param {number} seconds @param {boolean} hasTruth
 */
export function drawSigns(pane, hunt, seconds, hasTruth) {
  const { palette } = pane;
  const [first, end] = [seconds - LONGEST_SIGN_S, seconds].map((it) =>
    countBy(hunt.signs, (sign) => sign.from, it),
  );
  for (const { kind, until, at, to } of hunt.signs.slice(first, end)) {
    if (until < seconds || (!hasTruth && kind !== "call")) continue;
    const [x, z] = metres(at);
    if (to) {
      pane.line([x, z, ...metres(to)]);
      if (kind === "shot") pane.stroke(palette.alarm, 1.2);
      else pane.stroke(`${palette.ink}99`, 1.2, [2, 5]);
    } else {
      const colour = kind === "message lost" ? palette.alarm : palette.path;
      pane.circle(x, z, kind === "message lost" ? 13 : 4);
      pane.stroke(colour, 2);
      pane.label(kind, x, z, colour, 4, 15);
    }
  }
}
