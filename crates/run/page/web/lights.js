// Draws torches, headlights, searchlights, flares and lamps. They show where light is, not its exact reach.

import { metres } from "./chart.js";
import { IS } from "./figures.js";

/** @import { Figure } from "./types.js" */
/** @import { Chart } from "./chart.js" */
/** @import { Pane } from "./pane.js" */

const TORCH_M = 28;
const HEADLIGHTS_M = 60;
const LAMP_M = 22;
const SPRITE_PX = 128;
/** A light that is smaller on the screen is left out. */
const LEAST_PX = 8;

const GLOW = sprite(Math.PI, 0.5);
const CONE = sprite(0.3, 0.55);
const BEAM = sprite(0.07, 0.8);

/** A wedge that points up. @param {number} half In radians. @param {number} strength */
function sprite(half, strength) {
  const canvas = document.createElement("canvas");
  canvas.width = canvas.height = 2 * SPRITE_PX;
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.translate(SPRITE_PX, SPRITE_PX);
  const fade = pen.createRadialGradient(0, 0, 0, 0, 0, SPRITE_PX);
  fade.addColorStop(0, `rgb(255 240 190 / ${strength})`);
  fade.addColorStop(0.75, `rgb(255 240 190 / ${strength / 2.5})`);
  fade.addColorStop(1, "rgb(255 240 190 / 0)");
  pen.fillStyle = fade;
  pen.moveTo(0, 0);
  pen.arc(0, 0, SPRITE_PX, -Math.PI / 2 - half, -Math.PI / 2 + half);
  pen.fill();
  return canvas;
}

/** @param {Pane} pane @param {Chart} chart @param {Figure[]} figures */
export function drawLights(pane, chart, figures) {
  const { pen } = pane;
  /** @param {HTMLCanvasElement} image @param {number} x @param {number} z @param {number} reach */
  const shine = (image, x, z, reach, heading = 0) => {
    const size = reach * pane.scale;
    if (size < LEAST_PX || !pane.shows(x, z, reach)) return;
    pen.save();
    pen.translate(pane.x(x), pane.y(z));
    pen.rotate(heading);
    pen.drawImage(image, -size, -size, 2 * size, 2 * size);
    pen.restore();
  };
  if (pane.palette.isDark) chart.lamps.forEach((at) => shine(GLOW, ...metres(at), LAMP_M));
  for (const { who, x, z, dx, dz, heading, flags } of figures) {
    if (who.kind === "flare") {
      shine(GLOW, x + dx, z + dz, chart.flareRadius);
      pane.circle(x, z, 3);
      pane.fill("#fffbe6", "#ffb84d");
    } else if (who.kind === "aircraft") {
      if (flags & IS.beaming) shine(GLOW, x + dx, z + dz, chart.searchRadius);
    } else {
      if (flags & IS.beaming) shine(BEAM, x, z, Math.hypot(dx, dz), Math.atan2(dx, -dz));
      if (flags & IS.lit)
        shine(CONE, x, z, who.kind === "vehicle" ? HEADLIGHTS_M : TORCH_M, heading);
    }
  }
}
