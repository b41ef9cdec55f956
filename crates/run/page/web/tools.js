// The game master's hands: he points at the map to spawn and to order, and he speaks.

import { button, element, field, form, setOptions, setText } from "./dom.js";

/** @import { Admin } from "./admin.js" */
/** @typedef {{ Xz: number[] }} Position */

/** @type {Record<string, (name: string, at: Position) => unknown>} */
const SPAWNS = {
  patrol: (name, at) => ({ SpawnPatrol: { name, at } }),
  "patrol with a dog": (name, at) => ({ SpawnPatrol: { name, at, dog: true } }),
  "search helicopter": (name, at) => ({ SpawnHelicopter: { name, at } }),
  "empty car": (name, at) => ({ SpawnVehicle: { name, at, kind: "uaz_pkm" } }),
  "bot escapee": (name, at) => ({ SpawnEscapee: { name, at, bot: true } }),
};

/** @type {Record<string, string>} */
const ORDERS = {
  "move there": "MoveTo",
  search: "Search",
  watch: "Watch",
  "block the road": "Block",
  "stand guard": "Garrison",
  pursue: "Pursue",
  comb: "Comb",
  "lie in wait": "Ambush",
  "track with the dog": "Track",
  "light up": "Illuminate",
};

export class Tools {
  #what = element("select");
  #unit = element("select");
  #order = setOptions(element("select"), Object.keys(ORDERS));
  #place = button("Place on the map", () => this.#arm(this.#place));
  #point = button("Point on the map", () => this.#arm(this.#point));
  /** @type {HTMLButtonElement | undefined} The one that the next click on the map is for. */
  #armed;
  /** @type {Set<string>} */
  #taken = new Set();
  prompt = element("p", { className: "toast prompt", hidden: true });

  /** @param {Admin} admin @param {(unit: string) => void} onChoose */
  constructor(admin, onChoose) {
    this.admin = admin;
    this.#unit.onchange = () => onChoose(this.#unit.value);
    const words = element("input", { required: true, maxLength: 500, autocomplete: "off" });
    const say = async () => {
      if (await admin.act("actions", { Say: { text: words.value } }, "Said.")) words.value = "";
    };
    this.root = element(
      "div",
      "stack",
      element("div", "row", field("Spawn", this.#what), this.#place),
      element("div", "row", field("Unit to order", this.#unit), field("Task", this.#order)),
      this.#point,
      form(
        say,
        element("div", "row", field("Say to all players", words), element("button", "", "Say")),
      ),
    );
    addEventListener("keydown", (event) => event.code === "Escape" && this.#arm(undefined));
  }

  /** @param {string[]} formations */
  offer(formations) {
    setOptions(this.#what, [...Object.keys(SPAWNS), ...formations.map((it) => `unit: ${it}`)]);
  }

  /** @param {string[]} units Those that take orders. @param {string[]} names All that are in use. @param {string | null} chosen */
  show(units, names, chosen) {
    const kept = chosen !== null && units.includes(chosen) ? chosen : this.#unit.value;
    setOptions(this.#unit, units);
    if (units.includes(kept) && this.#unit.value !== kept) this.#unit.value = kept;
    this.#point.disabled = units.length === 0;
    [...units, ...names].forEach((it) => this.#taken.add(it));
  }

  /** @param {HTMLButtonElement | undefined} pressed */
  #arm(pressed) {
    this.#armed = pressed === this.#armed ? undefined : pressed;
    for (const it of [this.#place, this.#point]) it.ariaPressed = String(it === this.#armed);
    this.prompt.hidden = !this.#armed;
    const aim =
      this.#armed === this.#place
        ? `the ${this.#what.value} is to be`
        : `${this.#unit.value} is to go`;
    setText(this.prompt, `Click where ${aim}. Esc cancels.`);
    this.admin.tell("");
  }

  /** Says whether it was for a tool. @param {number[]} point */
  click(point) {
    const [armed, at] = [this.#armed, { Xz: point.map((it) => Math.round(it * 10) / 10) }];
    if (!armed) return false;
    this.#arm(undefined);
    if (armed === this.#point) {
      const [who, order] = [this.#unit.value, { [ORDERS[this.#order.value]]: at }];
      this.admin.act("actions", { Order: { who, order } }, `${who} has its order.`);
      return true;
    }
    const what = this.#what.value;
    const formation = what.replace("unit: ", "");
    const name = this.#freeName(
      what in SPAWNS ? (/patrol|helicopter|car|bot/.exec(what)?.[0] ?? what) : formation,
    );
    const action = what in SPAWNS ? SPAWNS[what](name, at) : { SpawnUnit: { name, at, formation } };
    this.admin.act("actions", action, `${name} is on the map.`);
    return true;
  }

  /** @param {string} stem */
  #freeName(stem) {
    let number = 1;
    while (this.#taken.has(`${stem}-${number}`)) number++;
    this.#taken.add(`${stem}-${number}`);
    return `${stem}-${number}`;
  }
}
