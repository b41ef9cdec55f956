// A player's keys and pointer. What they do to his body is for the server to work out.

import { wheelFactor } from "./camera.js";
import { IS, isFriendly } from "./figures.js";

/** @import { Figure } from "./types.js" */
/** @import { Stage } from "./stage.js" */

/** @type {Record<string, string | undefined>} */
const REQUESTS = {
  KeyE: "Enter",
  KeyQ: "Leave",
  KeyR: "Scavenge",
  KeyG: "Throw",
  KeyV: "Open",
  KeyX: "Cut",
  KeyB: "TakeDown",
  KeyU: "Surrender",
  KeyK: "Follow",
  KeyL: "Wait",
  KeyP: "GoOn",
};

/** @type {[string, string][]} */
export const KEYS = [
  ["W A S D", "Walk or drive"],
  ["Shift", "Run"],
  ["C Z", "Crouch, lie flat"],
  ["B", "Take down from behind"],
  ["R", "Take a weapon or a radio"],
  ["X V", "Cut a fence, open a gate"],
  ["Click G", "Fire, throw a stone"],
  ["E Q Space", "Get in, get out, brake"],
  ["K L P", "Bots: follow, wait, go on"],
  ["U", "Give up"],
  ["M Wheel", "Map, zoom"],
  ["Enter H", "Chat, hide these keys"],
];

const SNAP_PX = 24;
/** The server lets a player who says nothing for a second stand still. */
const REPEAT_MS = 250;
const LEAST_GAP_MS = 33;
const FACING_STEP = 5;

export class Controls {
  /** @type {Set<string>} */
  #held = new Set();
  /** @type {{ x: number, y: number } | undefined} */
  #pointer;
  #isFiring = false;
  /** A click may be over before the next message. */
  #hasClicked = false;
  /** @type {string | undefined} Until he picks one, he keeps the stance that he has. */
  stance;
  #sent = { text: "", time: 0 };

  /**
   * @param {Stage} stage @param {(message: unknown) => void} send
   * @param {Record<string, (() => void) | undefined>} others What other keys do.
   * @param {AbortSignal} signal
   */
  constructor(stage, send, others, signal) {
    this.stage = stage;
    this.send = send;
    const [{ canvas }, options] = [stage, { signal }];
    addEventListener("keydown", (event) => this.#press(event, others), options);
    addEventListener("keyup", (event) => this.#held.delete(event.code), options);
    addEventListener("blur", () => this.release(), options);
    addEventListener("pointermove", (event) => (this.#pointer = event), options);
    addEventListener("pointerup", () => (this.#isFiring = false), options);
    canvas.onpointerdown = (event) => {
      this.#pointer = event;
      this.#isFiring = this.#hasClicked = event.button === 0;
    };
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.onwheel = (event) => {
      event.preventDefault();
      stage.camera.zoom(wheelFactor(event));
    };
  }

  release() {
    this.#held.clear();
    this.#isFiring = false;
  }

  /** @param {KeyboardEvent} event @param {Record<string, (() => void) | undefined>} others */
  #press(event, others) {
    const { code, target } = event;
    const isForThePage =
      target instanceof HTMLInputElement ||
      (target !== document.body && ["Enter", "Space"].includes(code));
    if (isForThePage || event.ctrlKey || event.metaKey || event.altKey) return;
    if (/^(Key|Arrow|Space|Enter)/.test(code)) event.preventDefault();
    this.#held.add(code);
    if (event.repeat) return;
    const low = { KeyC: "Crouched", KeyZ: "Prone" }[code];
    if (low) this.stance = this.stance === low ? "Standing" : low;
    if (REQUESTS[code]) this.send({ request: REQUESTS[code] });
    others[code]?.();
  }

  /** Call it often. @param {Figure | undefined} own @param {Figure[]} figures @param {number} tick */
  report(own, figures, tick) {
    const now = performance.now();
    if (now - this.#sent.time < LEAST_GAP_MS) return;
    if (own && (!this.stance || own.flags & (IS.riding | IS.dead))) {
      this.stance =
        own.flags & IS.prone ? "Prone" : own.flags & IS.crouched ? "Crouched" : "Standing";
    }
    /** @param {...string} codes */
    const any = (...codes) => Number(codes.some((it) => this.#held.has(it)));
    const at = own && this.#pointer && this.stage.pointOf(this.#pointer);
    const degrees = own && at && (Math.atan2(at[0] - own.x, own.z - at[1]) * 180) / Math.PI;
    const keys = {
      push: [
        any("KeyD", "ArrowRight") - any("KeyA", "ArrowLeft"),
        any("KeyW", "ArrowUp") - any("KeyS", "ArrowDown"),
      ],
      run: any("ShiftLeft", "ShiftRight") > 0,
      brake: any("Space") > 0,
      stance: this.stance ?? "Standing",
      facing:
        degrees === undefined
          ? null
          : (Math.round(degrees / FACING_STEP) * FACING_STEP + 360) % 360,
      fire:
        at && (this.#isFiring || this.#hasClicked)
          ? { ...this.#aim(at, figures), seen: tick }
          : null,
    };
    const text = JSON.stringify(keys);
    if (text === this.#sent.text && now - this.#sent.time < REPEAT_MS) return;
    this.#sent = { text, time: now };
    this.#hasClicked = false;
    this.send({ keys });
  }

  /** At the enemy under the pointer, or else at the ground there. @param {number[]} at @param {Figure[]} figures */
  #aim(at, figures) {
    /** @param {Figure} it */
    const miss = (it) => Math.hypot(it.x - at[0], it.z - at[1]) * this.stage.camera.scale;
    const targets = figures.filter(
      (it) => !isFriendly(it) && it.who.kind !== "flare" && !(it.flags & IS.down),
    );
    const target = targets
      .filter((it) => miss(it) <= SNAP_PX)
      .sort((a, b) => miss(a) - miss(b))
      .at(0);
    return target ? { at: [target.x, target.z], target: target.who.id } : { at, target: null };
  }
}
