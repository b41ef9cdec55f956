// Draws people, dogs, vehicles and aircraft.

import { STEPS_PER_M } from "./chart.js";

/** @import { Figure, Member, Scene } from "./types.js" */
/** @import { Chart } from "./chart.js" */
/** @import { Pane } from "./pane.js" */

/** The bits of a mark's flags. */
export const IS = {
  down: 1,
  dead: 2,
  captured: 4,
  crouched: 8,
  prone: 16,
  lit: 32,
  aiming: 64,
  riding: 128,
  beaming: 256,
  firing: 512,
  absent: 1024,
};

/** Outlines to the right and ahead, about a pixel across. */
const STANDING = [0, 1.5, 0.9, 0.3, 0.9, -0.4, 0.4, -0.9, -0.4, -0.9, -0.9, -0.4, -0.9, 0.3];
const PRONE = [0, 1.5, 0.55, 0.8, 0.4, -1.7, -0.4, -1.7, -0.55, 0.8];
const DOG = [0, 1.4, 0.7, 0, 0, -1.1, -0.7, 0];
const CROSS = [
  0, 0.4, 0.7, 1.1, 1.1, 0.7, 0.4, 0, 1.1, -0.7, 0.7, -1.1, 0, -0.4, -0.7, -1.1, -1.1, -0.7, -0.4,
  0, -1.1, 0.7, -0.7, 1.1,
];
const HELICOPTER = [
  0, 1, 0.35, 0.6, 0.3, -0.1, 0.08, -0.4, 0.08, -1.2, 0.35, -1.35, -0.35, -1.35, -0.08, -1.2, -0.08,
  -0.4, -0.3, -0.1, -0.35, 0.6,
];

/**
 * A figure some `share` of the way from one mark to the next. Each begins at an index of its list.
 * @param {Member} who @param {ArrayLike<number>} from @param {number} first
 * @param {ArrayLike<number>} to @param {number} second @param {number} share
 * @returns {Figure}
 */
export function between(who, from, first, to, second, share) {
  /** @param {number} part */
  const length = (part) =>
    (from[first + part] * (1 - share) + to[second + part] * share) / STEPS_PER_M;
  const turn = to[second + 2] - from[first + 2];
  const degrees = from[first + 2] + share * (turn - 360 * Math.round(turn / 360));
  const flags = from[first + 3];
  const isSteady = flags === to[second + 3];
  return {
    who,
    x: length(0),
    z: length(1),
    heading: (degrees * Math.PI) / 180,
    flags,
    dx: isSteady ? length(4) : from[first + 4] / STEPS_PER_M,
    dz: isSteady ? length(5) : from[first + 5] / STEPS_PER_M,
  };
}

/** @param {Figure} figure */
export function isFriendly({ who }) {
  return who.model === "escapee" || who.model === "helicopter";
}

/** @param {Pane} pane @param {Chart} chart @param {Scene} scene */
export function drawFigures(pane, chart, scene) {
  const { palette } = pane;
  const shown = scene.figures.filter((it) => it.who.kind !== "flare" && pane.shows(it.x, it.z, 15));
  /** @param {Figure} it */
  const sideOf = (it) => {
    if (it.flags & IS.dead || (it.flags & IS.down && !isFriendly(it))) return "down";
    return it.who.name === scene.own ? "own" : isFriendly(it) ? "escapee" : "hunter";
  };
  for (const side of /** @type {const} */ (["down", "hunter", "escapee", "own"])) {
    const own = shown.filter((it) => sideOf(it) === side);
    for (const figure of own) {
      trace(pane, chart, figure);
      pane.fill(palette[side], palette.halo);
    }
    own.forEach((it) => traceExtras(pane, it));
    pane.stroke(palette[side], 1.5);
  }
  for (const { x, z, dx, dz, flags } of scene.figures) {
    if (flags & IS.firing) pane.line([x, z, x + dx, z + dz]);
  }
  pane.stroke(palette.alarm, 1.2);
  nameFigures(pane, shown, scene);
}

/** @param {Pane} pane */
function manSize(pane) {
  return Math.max(pane.scale < 0.5 ? 3.2 : 4.5, 0.55 * pane.scale);
}

/** @param {Pane} pane @param {Chart} chart @param {Figure} figure */
function trace(pane, chart, figure) {
  const [{ who, flags }, size] = [figure, manSize(pane) * (isFriendly(figure) ? 1.2 : 1)];
  if (who.kind === "vehicle") {
    const [width, length] = chart.hulls[who.model] ?? [2.2, 5];
    const [side, end] = [width / length, Math.max(7, (length * pane.scale) / 2)];
    const hull = [-side, -1, -side, 0.7, -side / 2, 1, side / 2, 1, side, 0.7, side, -1];
    pane.outline(figure, hull, end);
  } else if (who.kind === "aircraft") {
    pane.outline(figure, HELICOPTER, Math.max(9, 6 * pane.scale));
  } else if (flags & IS.dead) {
    pane.outline({ ...figure, heading: 0 }, CROSS, 0.9 * size);
  } else if (who.kind === "dog") {
    pane.outline(figure, DOG, 0.9 * size);
  } else {
    const isFlat = flags & (IS.prone | IS.down) && !(flags & IS.captured);
    pane.outline(figure, isFlat ? PRONE : STANDING, flags & IS.crouched ? 0.78 * size : size);
  }
}

/** A rotor, a raised weapon, or a prisoner's ring. @param {Pane} pane @param {Figure} figure */
function traceExtras(pane, figure) {
  const { who, flags, x, z } = figure;
  if (who.kind === "aircraft") pane.circle(x, z, Math.max(10, 7 * pane.scale));
  else if (flags & IS.captured) pane.circle(x, z, 2.2 * manSize(pane));
  else if (flags & IS.aiming && pane.scale > 0.5) pane.outline(figure, [0, 1, 0, 3], manSize(pane));
}

/** One label for each unit. A player is shown only his own side's. @param {Pane} pane @param {Figure[]} shown @param {Scene} scene */
function nameFigures(pane, shown, { own, chosen }) {
  const [{ palette }, named, size] = [pane, new Set(), manSize(pane)];
  for (const figure of shown) {
    const { who, x, z, flags } = figure;
    const [left, top, isChosen] = [pane.x(x), pane.y(z), who.unit === chosen];
    pane.spots.push({ x: left, y: top, unit: who.unit, isOrder: false });
    if (isChosen || who.name === own) pane.circle(x, z, size + 8);
    if (isFriendly(figure) || shown.length < 100) {
      pane.labels.keepOff([left - size, top - size, left + size, top + size]);
    }
    const isHidden = own !== undefined && (!isFriendly(figure) || who.name === own);
    if (isHidden || named.has(who.unit) || (flags & IS.down && !isFriendly(figure))) continue;
    named.add(who.unit);
    const colour =
      flags & IS.dead ? palette.down : isFriendly(figure) ? palette.escapee : palette.hunter;
    const gap = size + (isChosen || who.kind !== "person" ? 11 : 5);
    pane.label(who.unit, x, z, colour, isChosen ? 0 : isFriendly(figure) ? 1 : 3, gap);
  }
  pane.stroke(own ? `${palette.own}88` : palette.ink, 1.5);
}
