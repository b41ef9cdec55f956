// Unpacks the map.

import { unpack } from "./dom.js";

/** @import { Box, ChartData, PackedLine, Point } from "./types.js" */
/** @typedef {{ points: number[], box: Box, width: number, path?: Path2D }} Shape */
/** @typedef {Awaited<ReturnType<typeof loadChart>>} Chart */

export const STEPS_PER_M = 20;
export const TICKS_PER_S = 60;

/** @param {Point} point @returns {[number, number]} */
export function metres(point) {
  return [point[0] / STEPS_PER_M, point[1] / STEPS_PER_M];
}

/** @param {Blob} packed */
export async function loadChart(packed) {
  const data = /** @type {ChartData} */ (await unpack(packed));
  const relief = new Image();
  await new Promise((resolve, reject) => {
    Object.assign(relief, { onload: resolve, onerror: reject, src: data.shade });
  });
  /** @type {Record<string, Shape[]>} */
  const shapes = { main: [], minor: [], track: [], tunnel: [] };
  for (const [name, lines] of Object.entries(data.lines)) {
    shapes[name] = lines.map((line) => shapeOf(line, 0));
  }
  for (const [kind, width, line] of data.roads) shapes[kind].push(shapeOf(line, width));
  const [east, south] = data.size.map((side) => side / 2);
  /** @type {Box} */
  const box = [-east, -south, east, south];
  const isIsland = shapes.deep.some((it) => it.box.every((side, at) => side / box[at] > 0.99));
  return { ...data, relief, shapes, box, isIsland, trunks: shapeOf(data.trees, 0).points };
}

/** @param {PackedLine} line @param {number} width @returns {Shape} */
function shapeOf(line, width) {
  const points = [];
  for (let at = 0, x = 0, z = 0; at < line.length; at += 2) {
    points.push((x += line[at]) / STEPS_PER_M, (z += line[at + 1]) / STEPS_PER_M);
  }
  return { points, width, box: boxOf([points]) };
}

/** @param {number[][]} lines @returns {Box} */
export function boxOf(lines) {
  let [west, north, east, south] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const points of lines) {
    for (let at = 0; at < points.length; at += 2) {
      west = Math.min(west, points[at]);
      east = Math.max(east, points[at]);
      north = Math.min(north, points[at + 1]);
      south = Math.max(south, points[at + 1]);
    }
  }
  return [west, north, east, south];
}

/** @param {Shape} shape */
export function pathOf(shape) {
  if (!shape.path) {
    shape.path = new Path2D();
    for (let at = 0; at < shape.points.length; at += 2) {
      shape.path.lineTo(shape.points[at], shape.points[at + 1]);
    }
  }
  return shape.path;
}
