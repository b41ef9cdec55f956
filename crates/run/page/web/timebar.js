// The review's clock: play, speed, the slider with its key moments, and a link to the moment.

import { button, clock, element, setOptions, setText } from "./dom.js";

/** @import { Summary, Turn } from "./types.js" */

const SPEEDS = [1, 2, 4, 8, 16, 32, 64];

export class Timebar {
  isPlaying = false;
  #play = button("Play", () => this.toggle(), "primary play");
  #time = element("time", "clock");
  #speed = setOptions(
    element("select", { ariaLabel: "Speed" }),
    SPEEDS.map((it) => `${it}×`),
  );

  /**
   * @param {Summary} summary @param {(turn: Turn) => void} goTo
   * @param {() => void} onChange @param {() => string} link
   */
  constructor({ span, turns, nearMisses }, goTo, onChange, link) {
    this.span = span;
    this.seconds = span[0];
    this.onChange = onChange;
    const [min, max] = span.map(String);
    this.slider = element("input", { type: "range", min, max, step: "any", ariaLabel: "Time" });
    this.slider.oninput = () => this.seek(this.slider.valueAsNumber);
    this.#speed.value = "16×";
    const marks = [...turns, ...nearMisses].map((turn, index) => {
      const mark = button("", () => goTo(turn), index < turns.length ? "" : "miss");
      mark.title = mark.ariaLabel = `${clock(turn.seconds)} ${turn.words}`;
      mark.tabIndex = -1;
      mark.style.left = `${(100 * (turn.seconds - span[0])) / (span[1] - span[0] || 1)}%`;
      return mark;
    });
    const share = button("Copy link", async () => {
      const address = link();
      // Only some addresses may use the clipboard. The address bar has the link either way.
      const isCopied = await navigator.clipboard?.writeText(address).then(
        () => true,
        () => false,
      );
      share.textContent = isCopied ? "Copied" : "See address";
      setTimeout(() => (share.textContent = "Copy link"), 2000);
    });
    const track = element("div", "slider", element("div", "marks", ...marks), this.slider);
    this.root = element("footer", "", track, this.#play, this.#time, this.#speed, share);
    this.#show();
  }

  toggle() {
    this.isPlaying = !this.isPlaying;
    this.seek(this.isPlaying && this.seconds >= this.span[1] ? this.span[0] : this.seconds);
  }

  /** @param {number} notches */
  changeSpeed(notches) {
    this.#speed.selectedIndex = Math.min(
      Math.max(this.#speed.selectedIndex + notches, 0),
      SPEEDS.length - 1,
    );
  }

  /** @param {number} seconds */
  seek(seconds) {
    this.seconds = Math.min(Math.max(seconds, this.span[0]), this.span[1]);
    this.isPlaying &&= this.seconds < this.span[1];
    this.#show();
    this.onChange();
  }

  /** @param {number} passed In real seconds. */
  advance(passed) {
    if (this.isPlaying) this.seek(this.seconds + passed * SPEEDS[this.#speed.selectedIndex]);
  }

  #show() {
    this.slider.valueAsNumber = this.seconds;
    setText(this.#play, this.isPlaying ? "Pause" : "Play");
    setText(this.#time, `${clock(this.seconds)} / ${clock(this.span[1])}`);
  }
}
