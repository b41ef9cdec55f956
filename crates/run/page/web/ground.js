// Paints a part of the map: all that never moves.

import { pathOf } from "./chart.js";

/** @import { Box } from "./types.js" */
/** @import { Chart } from "./chart.js" */
/** @import { Palette } from "./palette.js" */

/** Closer than so many metres to a pixel, there are paths and fences, and then tufts and crowns. */
const DETAIL_M = 3;
const TEXTURE_M = 0.8;
const ROADS = /** @type {const} */ ([
  ["tunnel", 1],
  ["track", 0.9],
  ["minor", 1.9],
  ["main", 2.8],
]);

/**
 * @param {CanvasRenderingContext2D} pen It draws in metres.
 * @param {Chart} chart @param {Box} box @param {number} pixel In metres. @param {Palette} palette
 */
export function paintGround(pen, chart, box, pixel, palette) {
  const painter = new Painter(pen, chart, box, pixel, palette);
  pen.lineCap = pen.lineJoin = "round";
  pen.beginPath();
  pen.rect(chart.box[0], chart.box[1], ...chart.size);
  pen.clip();
  painter.land();
  painter.ways();
  painter.buildings();
}

class Painter {
  /**
   * @param {CanvasRenderingContext2D} pen @param {Chart} chart @param {Box} box
   * @param {number} pixel @param {Palette} palette
   */
  constructor(pen, chart, box, pixel, palette) {
    const margin = 12 + 4 * pixel;
    this.pen = pen;
    this.chart = chart;
    this.box = box.map((side, at) => side + (at < 2 ? -margin : margin));
    this.pixel = pixel;
    this.palette = palette;
  }

  /** @param {string} kind */
  near(kind) {
    const [west, north, east, south] = this.box;
    return this.chart.shapes[kind].filter(
      ({ box }) => box[0] <= east && box[2] >= west && box[1] <= south && box[3] >= north,
    );
  }

  /** @param {string} kind */
  outline(kind) {
    const all = new Path2D();
    for (const shape of this.near(kind)) all.addPath(pathOf(shape));
    return all;
  }

  /** @param {"field" | "wood" | "steep" | "water" | "deep"} kind */
  area(kind) {
    this.pen.fillStyle = this.palette[kind];
    this.pen.fill(this.outline(kind), "evenodd");
  }

  /**
   * @param {string} kind @param {string} colour @param {number} width In metres.
   * @param {number} least In pixels. @param {number[]} dashes In pixels.
   */
  line(kind, colour, width, least, dashes = []) {
    this.pen.strokeStyle = colour;
    this.pen.lineWidth = Math.max(width, least * this.pixel);
    this.pen.setLineDash(dashes.map((it) => it * this.pixel));
    this.pen.stroke(this.outline(kind));
    this.pen.setLineDash([]);
  }

  land() {
    const { pen, chart, palette } = this;
    pen.fillStyle = palette.land;
    pen.fillRect(chart.box[0], chart.box[1], ...chart.size);
    this.area("field");
    this.scatter(palette.tuft, 3.5, 0.16);
    this.area("wood");
    pen.save();
    pen.clip(this.outline("wood"), "evenodd");
    this.scatter(palette.crown, 5, 1.7);
    pen.restore();
    this.area("steep");
    this.line("contour", palette.contour, 0, this.pixel > DETAIL_M ? 0.5 : 0.9);
    const [step, { width, height }] = [chart.shadeStep, chart.relief];
    pen.globalCompositeOperation = "soft-light";
    pen.drawImage(
      chart.relief,
      chart.box[0] - step / 2,
      chart.box[1] - step / 2,
      width * step,
      height * step,
    );
    pen.globalCompositeOperation = "source-over";
    this.area("water");
    this.area("deep");
  }

  /**
   * Specks that stay where they are, so that a player sees the ground go by.
   * @param {string} colour @param {number} spacing @param {number} radius
   */
  scatter(colour, spacing, radius) {
    if (this.pixel > TEXTURE_M || radius < 0.4 * this.pixel) return;
    const [west, north, east, south] = this.box.map((side) => Math.floor(side / spacing));
    this.pen.fillStyle = colour;
    for (let column = west; column <= east; column++) {
      for (let row = north; row <= south; row++) {
        const [x, z, size] = [1, 2, 3].map((salt) => noise(column, row, salt));
        this.disc((column + x) * spacing, (row + z) * spacing, radius * (0.6 + 0.6 * size));
      }
    }
  }

  /** @param {number} x @param {number} z @param {number} radius */
  disc(x, z, radius) {
    this.pen.beginPath();
    this.pen.arc(x, z, radius, 0, 2 * Math.PI);
    this.pen.fill();
  }

  ways() {
    const { pen, palette, pixel } = this;
    if (pixel < DETAIL_M) {
      this.line("path", palette.path, 0, 1.2, [5, 4]);
      this.line("footbridge", palette.path, 1.6, 2);
    }
    for (const isKerb of [true, false]) {
      for (const [kind, least] of ROADS) {
        pen.strokeStyle = palette[isKerb ? "kerb" : kind];
        for (const road of this.near(kind)) {
          pen.lineWidth = Math.max(road.width, least * pixel) + (isKerb ? 1.7 * pixel : 0);
          pen.stroke(pathOf(road));
        }
      }
    }
  }

  buildings() {
    const { pen, palette, pixel } = this;
    const [{ trunks }, [west, north, east, south]] = [this.chart, this.box];
    pen.fillStyle = palette.crown;
    for (let at = 0; at < trunks.length; at += 2) {
      const [x, z] = [trunks[at], trunks[at + 1]];
      if (x >= west && x <= east && z >= north && z <= south) this.disc(x, z, 2.5);
    }
    pen.fillStyle = palette.building;
    pen.strokeStyle = palette.eaves;
    pen.lineWidth = Math.min(pixel, 2);
    for (const path of this.near("building").map(pathOf)) {
      path.closePath();
      pen.fill(path);
      pen.stroke(path);
    }
    if (pixel > DETAIL_M) return;
    this.line("cliff", palette.cliff, 0.6, 2.5, [1, 4]);
    this.line("hedge", palette.hedge, 0.9, 1.5);
    this.line("low_wall", palette.eaves, 0.4, 1);
    this.line("fence", palette.fence, 0, 1);
    if (pixel < TEXTURE_M) this.line("fence", palette.fence, 0, 3.2, [0.1, 9]);
    this.line("wall", palette.wall, 0.5, 1.6);
  }
}

/** From 0 to 1. @param {number} column @param {number} row @param {number} salt */
function noise(column, row, salt) {
  const mixed = Math.imul(column, 0x27d4eb2d) ^ Math.imul(row, 0x165667b1) ^ (salt * 0x9e3779b9);
  return (Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 8) / 2 ** 24;
}
