// The review's first page: how the round ended, who was hunted, and its key moments.

import { timedButton } from "./chains.js";
import { clock, element } from "./dom.js";

/** @import { Summary, Turn } from "./types.js" */

/** @param {Summary} summary @param {(turn: Turn) => void} goTo */
export function summaryPage({ outcome, facts, men, nearMisses, turns }, goTo) {
  /** @param {"th" | "td"} cell @param {string[]} texts */
  const row = (cell, texts) => element("tr", "", ...texts.map((it) => element(cell, "", it)));
  /** @param {string} title @param {Turn[]} all @param {string} none */
  const list = (title, all, none) =>
    element(
      "section",
      "",
      element("h3", "", title),
      all.length === 0 && element("p", "hint", none),
      ...all.map((it) => timedButton(it.seconds, it.words, () => goTo(it))),
    );
  const figures = facts.map(([name, value]) =>
    element("div", "", element("strong", "", value), element("span", "hint", name)),
  );
  const rows = men.map(([name, fate, hunted]) =>
    row("td", [name, fate, hunted ? clock(hunted) : "never"]),
  );
  return element(
    "div",
    "stack",
    element("h2", "outcome", outcome),
    element("div", "facts", ...figures),
    men.length > 0 && element("table", "", row("th", ["Escapee", "Fate", "Hunted for"]), ...rows),
    men.length > 0 &&
      list("Near misses", nearMisses, "No hunter passed close by without seeing them."),
    list("Key moments", turns, "There were none."),
  );
}
