// What only a player's map has: his goals, the sounds that he hears, arrows to what is off the screen, and a small map.

import { metres } from "./chart.js";
import { element } from "./dom.js";
import { IS, isFriendly } from "./figures.js";
import { drawGoal } from "./solids.js";

/** @import { Figure, Point, Told } from "./types.js" */
/** @import { Pane } from "./pane.js" */
/** @import { Stage } from "./stage.js" */

/** A little longer than until he is told again. */
const SOUND_MS = 800;
const SOUND_M = 6;
const ARROW = [0, 1.3, 0.9, -0.7, 0, -0.2, -0.9, -0.7];
/** Arrows stand on a ring of this share of the screen's shorter side. */
const RING = 0.3;
const MINIMAP_PX = 170;

export class Sights {
  /** @type {{ sound: string, at: number[], time: number }[]} */
  #sounds = [];
  minimap = element("canvas", { className: "minimap", role: "img", ariaLabel: "The whole map" });

  /** @param {[string, Point][]} sounds */
  hear(sounds) {
    const time = performance.now();
    for (const [sound, point] of sounds) {
      const at = metres(point);
      const isOther = (/** @type {{ sound: string, at: number[] }} */ it) =>
        it.sound !== sound || Math.hypot(it.at[0] - at[0], it.at[1] - at[1]) > SOUND_M;
      this.#sounds = [
        ...this.#sounds.filter((it) => isOther(it) && time - it.time < SOUND_MS),
        { sound, at, time },
      ];
    }
  }

  /** @param {Pane} pane @param {Partial<Told>} told @param {Figure[]} figures @param {Figure | undefined} eyes */
  draw(pane, { goals = [], team = [] }, figures, eyes) {
    const { palette } = pane;
    /** @param {number[]} to @param {string} colour @param {number} size */
    const point = ([x, z], colour, size, text = "") => {
      if (!eyes || pane.shows(x, z, -20 / pane.scale)) return;
      const heading = Math.atan2(x - eyes.x, eyes.z - z);
      const reach = (RING * Math.min(pane.width, pane.height)) / pane.scale;
      const at = {
        x: eyes.x + reach * Math.sin(heading),
        z: eyes.z - reach * Math.cos(heading),
        heading,
      };
      pane.outline(at, ARROW, size);
      pane.fill(colour, palette.halo);
      const [left, top] = [pane.x(at.x), pane.y(at.z)];
      pane.labels.keepOff([left - size, top - size, left + size, top + size]);
      if (text) pane.label(text, at.x, at.z, colour, 0, size + 5);
    };
    /** @param {number[]} at */
    const range = ([x, z]) => (eyes ? Math.hypot(x - eyes.x, z - eyes.z) : 0);
    for (const [at, radius] of goals) {
      drawGoal(pane, at, radius);
      const away = range(metres(at));
      point(
        metres(at),
        palette.goal,
        9,
        away < 995 ? `${10 * Math.round(away / 10)} m` : `${(away / 1000).toFixed(1)} km`,
      );
    }
    for (const [name, life, at] of team) {
      const isShown = figures.some((it) => it.who.name === name);
      if (["unconscious", "captured"].includes(life)) point(metres(at), palette.escapee, 7, name);
      if (isShown || life === "dead" || life === "escaped") continue;
      pane.circle(...metres(at), 4);
      pane.fill(palette.escapee, palette.halo);
      pane.label(name, ...metres(at), palette.escapee, 1);
    }
    for (const it of figures.filter((it) => !isFriendly(it) && !(it.flags & IS.down))) {
      if (it.who.kind !== "flare") point([it.x, it.z], palette.hunter, 6);
    }
    for (const { sound, at } of this.#sounds.filter(
      (it) => performance.now() - it.time < SOUND_MS,
    )) {
      const radius = Math.max(SOUND_M * pane.scale, 8);
      pane.circle(at[0], at[1], radius);
      pane.stroke(palette.alarm, 1.5, [3, 5]);
      pane.label(`${sound}?`, at[0], at[1], palette.alarm, 2, radius + 3);
      point(at, palette.alarm, 6, `${sound}?`);
    }
  }

  /** @param {Stage} stage @param {Partial<Told>} told @param {string} name */
  drawMinimap({ chart, tiles }, { goals = [], team = [] }, name) {
    if (!tiles) return;
    const [{ minimap }, { palette }] = [this, tiles];
    const scale = (2 * MINIMAP_PX) / Math.max(...chart.size);
    [minimap.width, minimap.height] = chart.size.map((side) => Math.ceil(side * scale));
    minimap.style.width = `${minimap.width / 2}px`;
    const pen = /** @type {CanvasRenderingContext2D} */ (minimap.getContext("2d"));
    pen.imageSmoothingQuality = "high";
    pen.drawImage(tiles.overview, 0, 0, minimap.width, minimap.height);
    /** @param {Point} at @param {string} colour @param {number} radius */
    const dot = (at, colour, radius) => {
      const [x, z] = metres(at);
      Object.assign(pen, { fillStyle: colour, strokeStyle: palette.halo, lineWidth: 2 });
      pen.beginPath();
      pen.arc((x - chart.box[0]) * scale, (z - chart.box[1]) * scale, radius, 0, 2 * Math.PI);
      pen.fill();
      pen.stroke();
    };
    goals.forEach(([at]) => dot(at, palette.goal, 8));
    team.forEach(([, life, at]) => life !== "dead" && dot(at, palette.escapee, 5));
    team.forEach(([who, , at]) => who === name && dot(at, palette.own, 7));
  }
}
