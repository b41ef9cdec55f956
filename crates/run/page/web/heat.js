// Draws HQ's guesses as a soft wash: one pixel for each cell, stretched.

import { boxOf, metres } from "./chart.js";

/** @import { Box, Heat } from "./types.js" */
/** @import { Pane } from "./pane.js" */

const BANDS = ["#ff2d55c0", "#f0408080", "#e050b04a"];
const MOST_CELLS_ACROSS = 2048;
/** @type {{ heat: Heat, image: HTMLCanvasElement, box: Box } | undefined} */
let painted;

/** @param {Pane} pane @param {Heat} heat */
export function drawHeat(pane, heat) {
  if (heat.bands.every((cells) => cells.length === 0)) return;
  if (painted?.heat !== heat) painted = paint(heat);
  const [{ pen, scale }, [west, north, east, south]] = [pane, painted.box];
  // Close up, one cell fills the screen, and would hide the ground.
  pen.globalAlpha = Math.min(1, Math.max(0.25, 70 / (heat.side * scale)));
  pen.drawImage(
    painted.image,
    pane.x(west),
    pane.y(north),
    (east - west) * scale,
    (south - north) * scale,
  );
  pen.globalAlpha = 1;
}

/** @param {Heat} heat */
function paint(heat) {
  const cells = boxOf(heat.bands.map((band) => band.flatMap(metres)));
  const box = /** @type {Box} */ (
    cells.map((edge, at) => edge + (at < 2 ? -1.5 : 1.5) * heat.side)
  );
  const image = painted?.image ?? document.createElement("canvas");
  [image.width, image.height] = [box[2] - box[0], box[3] - box[1]].map((side) =>
    Math.min(Math.round(side / heat.side), MOST_CELLS_ACROSS),
  );
  const pen = /** @type {CanvasRenderingContext2D} */ (image.getContext("2d"));
  heat.bands.forEach((band, at) => {
    pen.fillStyle = BANDS[at];
    for (const [x, z] of band.map(metres)) {
      pen.fillRect(
        Math.floor((x - box[0]) / heat.side),
        Math.floor((z - box[1]) / heat.side),
        1,
        1,
      );
    }
  });
  return { heat, image, box };
}
