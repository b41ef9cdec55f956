// A player's round: it takes the server's frames in, and draws them from above his head.

import { Controls } from "./controls.js";
import { element, fill } from "./dom.js";
import { IS } from "./figures.js";
import { Hud } from "./hud.js";
import { Sights } from "./sights.js";
import { Stage } from "./stage.js";
import { Troupe } from "./troupe.js";

/** @import { Figure, Frame, Told } from "./types.js" */
/** @import { Chart } from "./chart.js" */

/** Frames come every four ticks. */
const DELAY_TICKS = 5;
/** The metres across the screen's shorter side, at first. */
const FIRST_VIEW_M = 90;

export class Game {
  /** @type {Partial<Told>} */
  #told = {};
  #troupe = new Troupe(DELAY_TICKS);
  /** @type {Figure[]} */
  #figures = [];
  #sights = new Sights();
  /** @type {number | undefined} While the whole map is shown, the scale to go back to. */
  #closeScale;

  /** @param {string} name @param {Chart} chart @param {(message: unknown) => void} send @param {AbortSignal} signal */
  constructor(name, chart, send, signal) {
    this.name = name;
    this.stage = new Stage(chart);
    this.stage.view = "truth";
    this.stage.camera.scale = Math.min(innerWidth, innerHeight) / FIRST_VIEW_M;
    this.hud = new Hud(name, this.#sights.minimap, send);
    const openChat = () => {
      this.controls.release();
      this.hud.openChat();
    };
    const others = {
      Enter: openChat,
      KeyM: () => this.#toggleMap(),
      KeyH: () => this.hud.toggleKeys(),
    };
    /** @type {Controls} */
    this.controls = new Controls(this.stage, send, others, signal);
    fill(document.body, element("div", "seat", this.stage.canvas, this.hud.root));
    /** @param {number} now @param {number} before */
    const animate = (now, before) => {
      if (signal.aborted) return;
      this.#draw(Math.max(now - before, 0) / 1000);
      requestAnimationFrame((next) => animate(next, now));
    };
    requestAnimationFrame((now) => animate(now, now));
  }

  /** @param {Frame} frame */
  take({ tick, moves, sounds = [], ...news }) {
    if (news.round) {
      [this.#told, this.#troupe, this.#figures] = [{}, new Troupe(DELAY_TICKS), []];
      this.controls.stance = undefined;
      document.title = `${news.round.title}: Dragnet`;
    }
    Object.assign(this.#told, news);
    this.#troupe.take(tick, moves, false);
    this.#sights.hear(sounds);
    const own = this.#own();
    this.hud.show(this.#told, own && stanceOf(own));
    if (news.team || tick % 60 < 4) this.#sights.drawMinimap(this.stage, this.#told, this.name);
    // A hidden tab draws no frames, and must still be heard from.
    this.controls.report(own, this.#figures, this.#troupe.tick);
  }

  #own() {
    return this.#figures.find((it) => it.who.name === this.name);
  }

  #toggleMap() {
    const { camera } = this.stage;
    const last = this.#closeScale;
    this.#closeScale = last === undefined ? camera.scale : undefined;
    this.hud.root.classList.toggle("charting", last === undefined);
    if (last === undefined) this.stage.fit(this.stage.chart.box);
    else camera.scale = last;
  }

  /** @param {number} passed In real seconds. */
  #draw(passed) {
    const [told, figures] = [this.#told, (this.#figures = this.#troupe.advance(passed))];
    const own = this.#own();
    if (told.daylight === undefined) return;
    // One who is out of the round is shown one who is still in it.
    const isOut = !own || own.flags & (IS.dead | IS.captured);
    const comrade = figures.find((it) => it.who.model === "escapee" && !(it.flags & IS.down));
    const eyes = (isOut && comrade) || own;
    if (eyes && this.#closeScale === undefined) this.stage.camera.moveTo(eyes.x, eyes.z);
    const scene = {
      seconds: 0,
      daylight: told.daylight,
      solids: told.solids,
      figures,
      own: this.name,
    };
    this.stage.draw(scene, (pane) => this.#sights.draw(pane, told, figures, eyes));
    this.controls.report(own, figures, this.#troupe.tick);
  }
}

/** @param {Figure} own */
function stanceOf({ flags }) {
  if (flags & IS.riding) return "In a vehicle";
  return flags & IS.prone ? "Lying flat" : flags & IS.crouched ? "Crouching" : "Standing";
}
