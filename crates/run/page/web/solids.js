// Draws what stands on the map and may change: gates, gaps, obstacles and goals. It also names the places.

import { metres } from "./chart.js";

/** @import { Point, Solids } from "./types.js" */
/** @import { Chart } from "./chart.js" */
/** @import { Pane } from "./pane.js" */

/** Pixels in a metre, from which gates are drawn, and from which they are named. */
const GATES_FROM = 0.6;
const NAMED_FROM = 3;

/** @param {Pane} pane @param {Chart} chart @param {Solids | undefined} solids */
export function drawSolids(pane, chart, solids) {
  const { palette, scale } = pane;
  for (const corners of solids?.obstacles ?? []) {
    pane.line([...corners, corners[0]].flatMap(metres));
    pane.fill(palette.building, palette.wall);
  }
  if (scale < GATES_FROM) return;
  const named = new Set();
  for (const { index, ends, isOpen } of chart.gates) {
    const line = ends.flatMap(metres);
    if (!pane.shows(line[0], line[1], 30)) continue;
    const isOpenNow = solids?.gates[index] ?? isOpen;
    pane.line(line);
    pane.stroke(isOpenNow ? palette.land : "#e9a400", Math.max(4, 0.6 * scale));
    if (scale >= NAMED_FROM && !named.has(index)) {
      named.add(index);
      pane.label(isOpenNow ? "open gate" : "gate", line[2], line[3], palette.ink, 6);
    }
  }
  for (const [x, z] of (solids?.gaps ?? []).map(metres)) {
    pane.circle(x, z, Math.max(3, 1.1 * scale));
    pane.fill(palette.land, palette.goal);
    if (scale >= NAMED_FROM) pane.label("gap", x, z, palette.goal, 4, 1.1 * scale + 5);
  }
}

/** @param {Pane} pane @param {Point} at @param {number} radius In metres. */
export function drawGoal(pane, at, radius) {
  const [x, z] = metres(at);
  pane.circle(x, z, Math.max(9, radius * pane.scale));
  pane.stroke(pane.palette.goal, 2.5);
}

/** @param {Pane} pane @param {Chart} chart */
export function namePlaces(pane, chart) {
  if (pane.scale >= NAMED_FROM) return;
  for (const [name, at] of chart.names) {
    const [x, z] = metres(at);
    if (pane.shows(x, z)) pane.circle(x, z, 2);
    pane.label(name, x, z, pane.palette.ink, 5, 7);
  }
  pane.fill(pane.palette.ink, pane.palette.halo);
}
