// Keeps the ground as painted squares. They are painted between frames, one at a time.

import { paintGround } from "./ground.js";

/** @import { Box } from "./types.js" */
/** @import { Chart } from "./chart.js" */
/** @import { Palette } from "./palette.js" */
/** @import { Pane } from "./pane.js" */

const TILE_PX = 384;
const OVERVIEW_PX = 900;
/** Those that are kept beyond the ones in view. */
const SPARE_TILES = 60;

export class Tiles {
  /** @type {Map<string, HTMLCanvasElement>} The last used comes last. */
  #painted = new Map();
  /** @type {[level: number, column: number, row: number][]} */
  #wanted = [];
  #isPainting = false;
  /** The last level at which all in view was there. It stands in while another is painted. */
  #wholeLevel = NaN;
  #inView = 0;

  /** @param {Chart} chart @param {Palette} palette @param {() => void} onPainted */
  constructor(chart, palette, onPainted) {
    this.chart = chart;
    this.palette = palette;
    this.onPainted = onPainted;
    const density = OVERVIEW_PX / Math.max(...chart.size);
    this.overview = this.#paint(chart.box, density, 1 / density);
  }

  /** @param {Pane} pane */
  draw(pane) {
    const [{ chart, palette }, { pen }] = [this, pane];
    const level = Math.ceil(2 * Math.log2(pane.scale * devicePixelRatio) - 0.05);
    const squares = this.#squares(pane.box, level, 0);
    const missing = squares.filter((it) => !this.#painted.has(String(it)));
    pen.fillStyle = chart.isIsland ? palette.deep : palette.beyond;
    pen.fillRect(pane.left, pane.top, pane.width, pane.height);
    if (missing.length === 0) {
      this.#wholeLevel = level;
    } else {
      place(pane, this.overview, chart.box);
      if (Math.abs(this.#wholeLevel - level) <= 4) {
        this.#squares(pane.box, this.#wholeLevel, 0).forEach((it) => this.#drawSquare(pane, it));
      }
    }
    squares.forEach((it) => this.#drawSquare(pane, it));
    const around = this.#squares(pane.box, level, 1);
    this.#inView = around.length;
    this.#wanted = [...missing, ...around.filter((it) => !this.#painted.has(String(it)))];
    this.#paintSoon();
  }

  /** @param {Pane} pane @param {number[]} square */
  #drawSquare(pane, square) {
    const [key, tile] = [String(square), this.#painted.get(String(square))];
    if (!tile) return;
    this.#painted.delete(key);
    this.#painted.set(key, tile);
    place(pane, tile, boxOfSquare(square));
  }

  /** @param {Box} box @param {number} level @param {number} margin In squares. */
  #squares(box, level, margin) {
    const side = TILE_PX / 2 ** (level / 2);
    const [west, north, east, south] = box.map((edge, at) => {
      const limit = this.chart.box[at];
      const within =
        at < 2 ? Math.max(edge - margin * side, limit) : Math.min(edge + margin * side, limit);
      return Math.floor(within / side);
    });
    /** @type {[number, number, number][]} */
    const squares = [];
    for (let row = north; row <= south; row++) {
      for (let column = west; column <= east; column++) squares.push([level, column, row]);
    }
    return squares;
  }

  #paintSoon() {
    if (this.#isPainting || this.#wanted.length === 0) return;
    this.#isPainting = true;
    setTimeout(() => {
      this.#isPainting = false;
      const square = this.#wanted.shift();
      if (square && !this.#painted.has(String(square))) {
        const density = 2 ** (square[0] / 2);
        const tile = this.#paint(boxOfSquare(square), density, devicePixelRatio / density);
        this.#painted.set(String(square), tile);
        const excess = this.#painted.size - this.#inView - SPARE_TILES;
        [...this.#painted.keys()]
          .slice(0, Math.max(excess, 0))
          .forEach((it) => this.#painted.delete(it));
        this.onPainted();
      }
      this.#paintSoon();
    });
  }

  /** @param {Box} box @param {number} density Pixels in a metre. @param {number} pixel */
  #paint(box, density, pixel) {
    const canvas = document.createElement("canvas");
    canvas.width = Math.max(Math.round((box[2] - box[0]) * density), 1);
    canvas.height = Math.max(Math.round((box[3] - box[1]) * density), 1);
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    pen.setTransform(density, 0, 0, density, -box[0] * density, -box[1] * density);
    paintGround(pen, this.chart, box, pixel, this.palette);
    // Browsers put painting off until it is needed, which would be in a frame.
    createImageBitmap(canvas, 0, 0, 1, 1).then((it) => it.close());
    return canvas;
  }
}

/** @param {number[]} square @returns {Box} */
function boxOfSquare([level, column, row]) {
  const side = TILE_PX / 2 ** (level / 2);
  return [column * side, row * side, (column + 1) * side, (row + 1) * side];
}

/** On whole pixels, so that no seam shows. @param {Pane} pane @param {HTMLCanvasElement} image @param {Box} box */
function place(pane, image, box) {
  const edges = [pane.x(box[0]), pane.y(box[1]), pane.x(box[2]), pane.y(box[3])];
  const [left, top, right, bottom] = edges.map(
    (it) => Math.round(it * devicePixelRatio) / devicePixelRatio,
  );
  pane.pen.drawImage(image, left, top, right - left, bottom - top);
}
