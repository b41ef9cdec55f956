// Puts each label where it covers no other, or leaves it out.

/** @import { Box } from "./types.js" */
/** @typedef {{ text: string, x: number, y: number, colour: string, rank: number, gap: number }} Label */

const HEIGHT_PX = 15;
const MOST_SHOWN = 48;
const MOST_CHARS = 34;
/** @type {Map<string, number>} */
const widths = new Map();

export class Labels {
  /** @type {Label[]} */
  #wanted = [];
  /** @type {number[][]} */
  #taken = [];

  /** @param {Box} room In pixels. */
  constructor(room) {
    this.room = room;
  }

  /** @param {Label} label */
  add(label) {
    this.#wanted.push(label);
  }

  /** Keeps labels off something. @param {number[]} box In pixels. */
  keepOff(box) {
    this.#taken.push(box);
  }

  /** @param {CanvasRenderingContext2D} pen @param {string} halo */
  draw(pen, halo) {
    Object.assign(pen, { font: "600 12px system-ui, sans-serif", textBaseline: "middle" });
    Object.assign(pen, { strokeStyle: halo, lineWidth: 3 });
    let shown = 0;
    for (const label of this.#wanted.sort((a, b) => a.rank - b.rank)) {
      const text =
        label.rank >= 0 && label.text.length > MOST_CHARS
          ? `${label.text.slice(0, MOST_CHARS)}…`
          : label.text;
      const box = this.#find(label, widthOf(pen, text));
      if (!box) continue;
      this.#taken.push(box);
      pen.fillStyle = label.colour;
      pen.strokeText(text, box[0] + 2, box[1] + HEIGHT_PX / 2);
      pen.fillText(text, box[0] + 2, box[1] + HEIGHT_PX / 2);
      if (++shown === MOST_SHOWN) return;
    }
  }

  /** To the right, to the left, above or below. @param {Label} label @param {number} width */
  #find({ x, y, gap }, width) {
    const corners = [
      [x + gap, y - HEIGHT_PX / 2],
      [x - gap - width, y - HEIGHT_PX / 2],
      [x - width / 2, y - gap - HEIGHT_PX],
      [x - width / 2, y + gap],
    ];
    const { room } = this;
    return corners
      .map(([left, top]) => [left, top, left + width, top + HEIGHT_PX])
      .filter((it) => it[0] >= room[0] && it[1] >= room[1] && it[2] <= room[2] && it[3] <= room[3])
      .find(
        (it) =>
          !this.#taken.some((o) => it[0] < o[2] && o[0] < it[2] && it[1] < o[3] && o[1] < it[3]),
      );
  }
}

/** @param {CanvasRenderingContext2D} pen @param {string} text */
function widthOf(pen, text) {
  if (widths.size > 5000) widths.clear();
  const width = widths.get(text) ?? pen.measureText(text).width + 4;
  widths.set(text, width);
  return width;
}
