// What part of the map is shown, and how a pointer moves it.

/** @import { Box } from "./types.js" */
/** @import { Stage } from "./stage.js" */

/** Pixels in a metre. */
const CLOSEST = 24;
const CLICK_PX = 6;

export class Camera {
  x = 0;
  z = 0;
  scale = 1;

  /** @param {Box} limits */
  constructor(limits) {
    this.limits = limits;
  }

  /** @param {Box} box @param {{ width: number, height: number }} room */
  fit([west, north, east, south], { width, height }) {
    const fitting = Math.min(width / (east - west + 120), height / (south - north + 120));
    this.scale = 0.88 * fitting;
    this.moveTo((west + east) / 2, (north + south) / 2);
  }

  /** @param {number} x @param {number} z */
  moveTo(x, z) {
    const [west, north, east, south] = this.limits;
    this.x = Math.min(Math.max(x, west), east);
    this.z = Math.min(Math.max(z, north), south);
  }

  /** The point `x`, `z` stays where it is on the screen. @param {number} factor */
  zoom(factor, x = this.x, z = this.z) {
    const furthest = 120 / Math.max(this.limits[2], this.limits[3]);
    const scale = Math.min(Math.max(this.scale * factor, furthest), CLOSEST);
    const kept = this.scale / scale;
    this.scale = scale;
    this.moveTo(x + (this.x - x) * kept, z + (this.z - z) * kept);
  }
}

/** @param {WheelEvent} event */
export function wheelFactor(event) {
  const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 33);
  return 2 ** (-Math.min(Math.max(pixels, -200), 200) / 240);
}

/**
 * Drag to pan, and scroll or pinch to zoom.
 * @param {Stage} stage @param {(event: PointerEvent) => void} onClick
 */
export function letPointerSteer(stage, onClick) {
  const { canvas } = stage;
  /** @type {Map<number, PointerEvent>} */
  const held = new Map();
  let travel = 0;
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    travel = held.size * CLICK_PX;
    held.set(event.pointerId, event);
  };
  canvas.onpointermove = (event) => {
    const [last, { camera }] = [held.get(event.pointerId), stage];
    if (!last) return;
    const other = [...held.values()].find((it) => it !== last);
    const [right, down] = [event.x - last.x, event.y - last.y].map((it) => it / held.size);
    if (other) {
      const [before, now] = [last, event].map((it) => Math.hypot(it.x - other.x, it.y - other.y));
      camera.zoom((now + 1) / (before + 1), ...stage.pointOf(other));
    } else {
      camera.moveTo(camera.x - right / camera.scale, camera.z - down / camera.scale);
    }
    travel += Math.hypot(right, down);
    held.set(event.pointerId, event);
    stage.isStale = true;
  };
  canvas.onpointerup = (event) => {
    if (held.delete(event.pointerId) && travel < CLICK_PX) onClick(event);
  };
  canvas.onpointercancel = (event) => held.delete(event.pointerId);
  canvas.onwheel = (event) => {
    event.preventDefault();
    stage.camera.zoom(wheelFactor(event), ...stage.pointOf(event));
    stage.isStale = true;
  };
}
