// The canvas, and the order in which a scene is drawn on it.

import { Camera } from "./camera.js";
import { element } from "./dom.js";
import { drawFigures } from "./figures.js";
import { drawBeliefs, drawPosts, drawSigns, valueAt } from "./hunt.js";
import { drawLights } from "./lights.js";
import { paletteFor } from "./palette.js";
import { Pane } from "./pane.js";
import { drawGoal, drawSolids, namePlaces } from "./solids.js";
import { Tiles } from "./tiles.js";

/** @import { Box, Scene, View } from "./types.js" */
/** @import { Chart } from "./chart.js" */

const PICK_PX = 20;
const SCALE_BAR_PX = 90;

export class Stage {
  canvas = element("canvas", { ariaLabel: "The map", role: "img" });
  /** @type {View} */
  view = "both";
  /** Whether the last frame no longer shows what it should. */
  isStale = true;
  /** @type {Pane[]} As they were last drawn. */
  panes = [];
  /** @type {Tiles | undefined} */
  tiles;

  /** @param {Chart} chart */
  constructor(chart) {
    this.chart = chart;
    this.camera = new Camera(chart.box);
    new ResizeObserver(() => (this.isStale = true)).observe(this.canvas);
  }

  /** @param {Chart} chart */
  changeChart(chart) {
    this.chart = chart;
    this.camera.limits = chart.box;
    this.tiles = undefined;
  }

  /** Left, top, width and height. */
  #frames() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (this.view !== "split") return [[0, 0, width, height]];
    return [0, 1].map((at) =>
      width >= height
        ? [(at * (width + 2)) / 2, 0, width / 2 - 1, height]
        : [0, (at * (height + 2)) / 2, width, height / 2 - 1],
    );
  }

  /** As much of the map stays in sight as did. @param {View} view */
  changeView(view) {
    const [, , ...before] = this.#frames()[0];
    this.view = view;
    const [, , ...after] = this.#frames()[0];
    this.camera.zoom((after[0] * after[1]) / (before[0] * before[1]) || 1);
    this.isStale = true;
  }

  /** @param {Box} box */
  fit(box) {
    const [, , width, height] = this.#frames()[0];
    this.camera.fit(box, { width, height });
    this.isStale = true;
  }

  /** @param {{ x: number, y: number }} pointer */
  #paneUnder({ x, y }) {
    const corner = this.canvas.getBoundingClientRect();
    const [left, top] = [x - corner.x, y - corner.y];
    const pane = this.panes.findLast((it) => left >= it.left && top >= it.top) ?? this.panes.at(0);
    return { pane, left, top };
  }

  /** In metres. @param {{ x: number, y: number }} pointer @returns {[number, number]} */
  pointOf(pointer) {
    const { pane, left, top } = this.#paneUnder(pointer);
    if (!pane) return [this.camera.x, this.camera.z];
    return [
      pane.box[0] + (left - pane.left) / pane.scale,
      pane.box[1] + (top - pane.top) / pane.scale,
    ];
  }

  /** The unit or the order that is there. @param {{ x: number, y: number }} pointer */
  pick(pointer) {
    const { pane, left, top } = this.#paneUnder(pointer);
    /** @param {{ x: number, y: number }} spot */
    const miss = (spot) => Math.hypot(spot.x - left, spot.y - top);
    return pane?.spots.filter((it) => miss(it) <= PICK_PX).sort((a, b) => miss(a) - miss(b))[0];
  }

  /** @param {Scene} scene @param {(pane: Pane) => void} [drawMore] */
  draw(scene, drawMore) {
    const { canvas } = this;
    const size = [canvas.clientWidth, canvas.clientHeight].map((it) =>
      Math.round(it * devicePixelRatio),
    );
    if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
    const palette = paletteFor(scene.daylight);
    if (this.tiles?.palette !== palette) {
      this.tiles = new Tiles(this.chart, palette, () => (this.isStale = true));
    }
    const tiles = this.tiles;
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.lineCap = pen.lineJoin = "round";
    if (this.view === "split") pen.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
    this.isStale = false;
    this.panes = this.#frames().map((frame, index) => {
      const pane = new Pane(pen, frame, this.camera, palette);
      pen.save();
      pen.beginPath();
      pen.rect(pane.left, pane.top, pane.width, pane.height);
      pen.clip();
      pen.beginPath();
      tiles.draw(pane);
      this.#drawLayers(pane, scene, this.view === "split" ? (index ? "hq" : "truth") : this.view);
      drawMore?.(pane);
      pane.labels.draw(pen, palette.halo);
      pen.restore();
      return pane;
    });
  }

  /** @param {Pane} pane @param {Scene} scene @param {View} view */
  #drawLayers(pane, scene, view) {
    const [{ chart }, { palette }, { hunt, seconds }] = [this, pane, scene];
    const [hasTruth, hasHq] = [view !== "hq", view !== "truth"];
    drawSolids(pane, chart, hasTruth ? scene.solids : undefined);
    namePlaces(pane, chart);
    if (hunt && hasHq) drawBeliefs(pane, hunt, seconds);
    if (hasTruth) {
      drawLights(pane, chart, scene.figures);
      valueAt(hunt?.goals, seconds)?.forEach((at) => drawGoal(pane, at, 0));
      scene.routes?.forEach((it) => pane.line(it));
      pane.stroke(`${palette.escapee}55`, 1.2);
      scene.trails?.forEach((it) => pane.line(it));
      pane.stroke(`${palette.escapee}cc`, 2);
    }
    if (hunt) drawSigns(pane, hunt, seconds, hasTruth);
    if (hunt && hasHq) drawPosts(pane, hunt, seconds, scene.chosen, !hasTruth);
    if (hasTruth) drawFigures(pane, chart, scene);
    if (!hunt) return;
    const alert = valueAt(hunt.alert, seconds);
    const title = { truth: "The truth", hq: "What HQ knew" }[/** @type {string} */ (view)];
    const caption = [title, hasHq && alert && `HQ's alert: ${alert}`].filter(Boolean).join(" · ");
    drawMargins(pane, caption, chart.credit);
  }
}

/** A caption, a scale bar and the map's credit. @param {Pane} pane @param {string} caption @param {string} credit */
function drawMargins(pane, caption, credit) {
  const { pen, palette, labels } = pane;
  const most = SCALE_BAR_PX / pane.scale;
  const power = 10 ** Math.floor(Math.log10(most));
  const length = power * ([5, 2].find((it) => it * power <= most) ?? 1);
  const [left, bottom] = [pane.left + 12, pane.top + pane.height - 12];
  pen.moveTo(left, bottom);
  pen.lineTo(left + length * pane.scale, bottom);
  pane.stroke(palette.ink, 2);
  labels.keepOff([left, bottom - 2, left + length * pane.scale, bottom + 2]);
  // The zoom buttons are there.
  labels.keepOff([pane.left + pane.width - 50, pane.top, pane.left + pane.width, pane.top + 125]);
  const fixed = { colour: palette.ink, rank: -1, gap: 0 };
  const text = length < 1000 ? `${length} m` : `${length / 1000} km`;
  labels.add({ ...fixed, text, x: left - 2, y: bottom - 11 });
  labels.add({ ...fixed, text: caption, x: left - 2, y: pane.top + 16 });
  labels.add({ ...fixed, text: credit, x: pane.left + pane.width - 6, y: bottom });
}
