// What the review and the console share: the choice of picture, the zoom buttons and the legend.

import { button, element, keyList, switcher } from "./dom.js";

/** @import { View } from "./types.js" */
/** @import { Stage } from "./stage.js" */

/** @type {[View, string][]} */
export const VIEWS = [
  ["both", "Both"],
  ["truth", "Truth"],
  ["hq", "HQ"],
  ["split", "Side by side"],
];

/** A sign, its colour, and what it stands for. */
const LEGEND = {
  "The truth": [
    ["●", "escapee", "An escapee, and the way that he has come"],
    ["●", "hunter", "A soldier, a dog, a vehicle or a helicopter"],
    ["✖", "down", "Dead"],
    ["○", "goal", "Where the escapees must go next"],
    ["─", "alarm", "A shot"],
    ["○", "alarm", "A radio message that was lost"],
  ],
  "What HQ knew": [
    ["◆", "hq", "A lead. Its ring is how far he may have got"],
    ["■", "heat", "HQ's guesses at where he is now; red is likeliest"],
    ["□", "hq", "Where a unit last said that it was"],
    ["⊸", "hq", "Its order"],
    ["⋯", "", "A message on the air"],
  ],
};

/** @param {Stage} stage */
export function viewSwitcher(stage) {
  const views = switcher(VIEWS, (view) => stage.changeView(view));
  views.choose(stage.view);
  return views;
}

/** The canvas, with its buttons. @param {Stage} stage @param {() => void} showAll */
export function mapArea(stage, showAll) {
  /** @param {string} sign @param {string} title @param {() => void} act */
  const small = (sign, title, act) => {
    const made = button(sign, () => {
      act();
      stage.isStale = true;
    });
    return Object.assign(made, { title, ariaLabel: title });
  };
  const zoom = element(
    "div",
    "zoom",
    small("+", "Zoom in", () => stage.camera.zoom(2)),
    small("−", "Zoom out", () => stage.camera.zoom(0.5)),
    small("⌂", "Show it all", showAll),
  );
  return element("main", "", stage.canvas, zoom);
}

/** @param {[string, string][]} keys */
export function legendPage(keys) {
  const sections = Object.entries(LEGEND).map(([title, rows]) => {
    const items = rows.flatMap(([sign, colour, text]) => [
      element("dt", colour, sign),
      element("dd", "", text),
    ]);
    return element("section", "", element("h3", "", title), element("dl", "legend", ...items));
  });
  const controls = keyList([["Drag", "Move the map"], ["Wheel", "Zoom"], ...keys]);
  return element(
    "div",
    "stack",
    ...sections,
    element("section", "", element("h3", "", "Controls"), controls),
  );
}
