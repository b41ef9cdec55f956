// One view of the map on the canvas, and the simple shapes that are drawn in it.

import { Labels } from "./labels.js";

/** @import { Box } from "./types.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Palette } from "./palette.js" */

export class Pane {
  /** @type {{ x: number, y: number, unit: string, isOrder: boolean }[]} What a click can pick. */
  spots = [];

  /**
   * @param {CanvasRenderingContext2D} pen @param {number[]} frame Left, top, width and height.
   * @param {Camera} camera @param {Palette} palette
   */
  constructor(pen, [left, top, width, height], camera, palette) {
    this.pen = pen;
    this.left = left;
    this.top = top;
    this.width = width;
    this.height = height;
    this.palette = palette;
    this.scale = camera.scale;
    const [across, down] = [width / 2 / camera.scale, height / 2 / camera.scale];
    /** @type {Box} */
    this.box = [camera.x - across, camera.z - down, camera.x + across, camera.z + down];
    this.labels = new Labels([left, top, left + width, top + height]);
  }

  /** From metres to pixels. @param {number} x */
  x(x) {
    return this.left + (x - this.box[0]) * this.scale;
  }

  /** @param {number} z */
  y(z) {
    return this.top + (z - this.box[1]) * this.scale;
  }

  /** @param {number} x @param {number} z @param {number} margin In metres. */
  shows(x, z, margin = 0) {
    const { box } = this;
    return x > box[0] - margin && x < box[2] + margin && z > box[1] - margin && z < box[3] + margin;
  }

  /** Adds to the path. @param {number} x @param {number} z @param {number} radius In pixels. */
  circle(x, z, radius) {
    this.pen.moveTo(this.x(x) + radius, this.y(z));
    this.pen.arc(this.x(x), this.y(z), radius, 0, 2 * Math.PI);
  }

  /** Adds to the path. @param {number[]} points x and z in turn. */
  line(points) {
    this.pen.moveTo(this.x(points[0]), this.y(points[1]));
    for (let at = 2; at < points.length; at += 2) {
      this.pen.lineTo(this.x(points[at]), this.y(points[at + 1]));
    }
  }

  /**
   * Adds a closed outline to the path.
   * @param {{ x: number, z: number, heading: number }} at
   * @param {number[]} corners Pixels to the right and ahead, in turn.
   */
  outline({ x, z, heading }, corners, size = 1) {
    const [sin, cos] = [size * Math.sin(heading), size * Math.cos(heading)];
    const [left, top] = [this.x(x), this.y(z)];
    for (let at = 0; at <= corners.length; at += 2) {
      const [right, ahead] = [corners[at % corners.length], corners[(at + 1) % corners.length]];
      const [across, down] = [left + right * cos + ahead * sin, top + right * sin - ahead * cos];
      if (at === 0) this.pen.moveTo(across, down);
      else this.pen.lineTo(across, down);
    }
  }

  /** Ends the path. @param {string} colour @param {number} width @param {number[]} dashes */
  stroke(colour, width, dashes = []) {
    Object.assign(this.pen, { strokeStyle: colour, lineWidth: width });
    this.pen.setLineDash(dashes);
    this.pen.stroke();
    this.pen.setLineDash([]);
    this.pen.beginPath();
  }

  /** Ends the path. @param {string} colour @param {string} [rim] */
  fill(colour, rim) {
    Object.assign(this.pen, { fillStyle: colour, strokeStyle: rim, lineWidth: 2.5 });
    if (rim) this.pen.stroke();
    this.pen.fill();
    this.pen.beginPath();
  }

  /**
   * A lower `rank` gets its room first.
   * @param {string} text @param {number} x @param {number} z @param {string} colour @param {number} rank
   */
  label(text, x, z, colour, rank, gap = 9) {
    if (this.shows(x, z)) this.labels.add({ text, x: this.x(x), y: this.y(z), colour, rank, gap });
  }
}
