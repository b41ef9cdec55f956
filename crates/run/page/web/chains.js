// Lists reports and orders, and tells the chain behind one.

import { button, clock, element, refill } from "./dom.js";
import { valueAt } from "./hunt.js";

/** @import { Chain, Hunt } from "./types.js" */

export class Chains {
  root = element("div", "stack");
  #head = element("div", "chosen");
  #list = element("div", "stack");
  /** @type {string | null} The unit that was clicked. */
  chosen = null;
  /** @type {string | null} The chain that is unfolded. With none, it is the chosen unit's last order. */
  #opened = null;

  /** @param {(chain: Chain) => void} onOpen @param {() => void} onChange */
  constructor(onOpen, onChange) {
    this.onOpen = onOpen;
    this.onChange = onChange;
    this.root.append(this.#head, this.#list);
  }

  /** @param {string | null} unit */
  choose(unit) {
    [this.chosen, this.#opened] = [unit, null];
    this.onChange();
  }

  /** @param {Chain[]} chains Oldest first. @param {Hunt} hunt @param {number} seconds */
  show(chains, hunt, seconds) {
    const { chosen } = this;
    const states = chosen !== null && Object.hasOwn(hunt.states, chosen) ? hunt.states[chosen] : [];
    const state = valueAt(states, seconds);
    refill(this.#head, [chosen, state], () =>
      chosen === null
        ? [
            element(
              "p",
              "hint",
              "Click a unit or an order, here or on the map, to see why HQ acted.",
            ),
          ]
        : [
            element("div", "", element("h2", "", chosen), state && element("p", "hint", state)),
            button("Show all", () => this.choose(null)),
          ],
    );
    const own = chains.findLast((it) => it.about[0] === chosen && it.title.startsWith("HQ"));
    const usual = chosen === null ? undefined : (own ?? chains.at(-1));
    const opened = this.#opened ?? (usual && keyOf(usual));
    const source = [opened, chosen, chains.map((it) => [keyOf(it), it.kind, it.steps.length])];
    refill(this.#list, source, () => [
      chains.length === 0 &&
        element(
          "p",
          "hint",
          chosen
            ? "No report or order has been about it so far."
            : "Nothing has been reported or ordered so far.",
        ),
      ...chains.map((it) => this.#row(it, keyOf(it) === opened)).reverse(),
    ]);
  }

  /** @param {Chain} chain @param {boolean} isOpen */
  #row(chain, isOpen) {
    const head = timedButton(chain.seconds, chain.title, () => {
      this.#opened = isOpen ? "" : keyOf(chain);
      if (!isOpen) this.onOpen(chain);
      this.onChange();
    });
    head.ariaExpanded = String(isOpen);
    const steps = chain.steps.map(([seconds, text]) =>
      element("li", "", element("time", "", clock(seconds)), element("span", "", text)),
    );
    return element("div", `chain ${chain.kind}`, head, isOpen && element("ol", "", ...steps));
  }
}

/** @param {number} seconds @param {string} text @param {() => void} onclick */
export function timedButton(seconds, text, onclick) {
  const parts = [element("time", "", clock(seconds)), element("span", "", text)];
  return element("button", { type: "button", className: "timed", onclick }, ...parts);
}

/** @param {Chain} chain */
function keyOf(chain) {
  return `${chain.seconds} ${chain.title}`;
}
