// The review of a round, from the data in its own file.

import { letPointerSteer } from "./camera.js";
import { Chains } from "./chains.js";
import { boxOf, loadChart, metres } from "./chart.js";
import { element, fill, tabs, unpack } from "./dom.js";
import { countBy, valueAt } from "./hunt.js";
import { Stage } from "./stage.js";
import { summaryPage } from "./summary.js";
import { Timebar } from "./timebar.js";
import { Tracks } from "./tracks.js";
import { legendPage, mapArea, VIEWS, viewSwitcher } from "./views.js";

/** @import { Round, Turn } from "./types.js" */

const CHAINS_LISTED = 30;
/** Pixels in a metre, when going to a moment. */
const CLOSE_UP = 1.2;
const SKIP_S = 10;

/** @param {string} id */
function embedded(id) {
  const text = atob(document.getElementById(id)?.textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Blob([bytes]);
}

const [chart, round] = await Promise.all([
  loadChart(embedded("chart")),
  /** @type {Promise<Round>} */ (unpack(embedded("round"))),
]);
const { summary, hunt } = round;
const [stage, tracks] = [new Stage(chart), new Tracks(round.tracks)];
const routes = tracks.trailsBy(summary.span[1], 8);
const redraw = () => void (stage.isStale = true);
const time = new Timebar(summary, goTo, redraw, writeAddress);
const chains = new Chains((chain) => chain.at && stage.camera.moveTo(...metres(chain.at)), redraw);
const views = viewSwitcher(stage);
const keys = legendPage([
  ["Space", "Play or pause"],
  ["← →", `${SKIP_S} s back or on`],
  ["↑ ↓", "Faster or slower"],
]);
const side = tabs([
  ["Summary", summaryPage(summary, goTo)],
  ["Orders", chains.root],
  ["Legend", keys],
]);

/** @param {Turn} turn */
function goTo({ seconds, at }) {
  if (at) {
    stage.camera.scale = Math.max(stage.camera.scale, CLOSE_UP);
    stage.camera.moveTo(...at);
  }
  time.seek(seconds);
}

function showAll() {
  const ends = summary.span.flatMap((it) => tracks.figuresAt(it)).map((it) => [it.x, it.z]);
  const lines = routes.length > 0 ? routes : ends;
  stage.fit(lines.length > 0 ? boxOf(lines) : chart.box);
}

function writeAddress() {
  const { x, z, scale } = stage.camera;
  const parts = {
    t: time.seconds.toFixed(1),
    x: x.toFixed(0),
    z: z.toFixed(0),
    zoom: scale.toPrecision(3),
  };
  const unit = chains.chosen === null ? [] : [["unit", chains.chosen]];
  history.replaceState(
    null,
    "",
    `#${new URLSearchParams([...Object.entries(parts), ["view", stage.view], ...unit])}`,
  );
  return location.href;
}

function readAddress() {
  const parts = new URLSearchParams(location.hash.slice(1));
  const [seconds, x, z, zoom] = ["t", "x", "z", "zoom"].map((it) =>
    parseFloat(parts.get(it) ?? ""),
  );
  views.choose(VIEWS.find((it) => it[0] === parts.get("view"))?.[0] ?? stage.view);
  if (Number.isFinite(seconds)) time.seek(seconds);
  if (zoom > 0) stage.camera.zoom(zoom / stage.camera.scale);
  if (Number.isFinite(x + z)) stage.camera.moveTo(x, z);
  choose(parts.get("unit"));
}

/** @param {string | null} unit */
function choose(unit) {
  chains.choose(unit);
  if (unit !== null) side.choose("Orders");
}

function draw() {
  const [{ seconds }, { chosen }] = [time, chains];
  const earlier = round.chains.slice(
    0,
    countBy(round.chains, (it) => it.seconds, seconds),
  );
  const listed = earlier.filter((it) => chosen === null || it.about.includes(chosen));
  if (chains.root.isConnected) chains.show(listed.slice(-CHAINS_LISTED), hunt, seconds);
  stage.draw({
    seconds,
    hunt,
    chosen,
    routes,
    daylight: valueAt(hunt.daylight, seconds) ?? hunt.daylight[0][1],
    solids: valueAt(hunt.solids, seconds),
    figures: tracks.figuresAt(seconds),
    trails: tracks.trailsBy(seconds, 2 / stage.camera.scale),
  });
}

/** @param {number} now @param {number} before */
function animate(now, before) {
  time.advance(Math.min(now - before, 250) / 1000);
  if (stage.isStale) draw();
  requestAnimationFrame((next) => animate(next, now));
}

/** @type {Record<string, (() => void) | undefined>} */
const ACTS = {
  Space: () => time.toggle(),
  ArrowLeft: () => time.seek(time.seconds - SKIP_S),
  ArrowRight: () => time.seek(time.seconds + SKIP_S),
  ArrowUp: () => time.changeSpeed(1),
  ArrowDown: () => time.changeSpeed(-1),
};
addEventListener("keydown", (event) => {
  const act = ACTS[event.code];
  if (!act || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  act();
});
addEventListener("hashchange", readAddress);
side.root.addEventListener("click", redraw);
letPointerSteer(stage, (event) => choose(stage.pick(event)?.unit ?? null));

document.title = `${summary.title}: a Dragnet review`;
const heading = element(
  "div",
  "heading",
  element("h1", "", summary.title),
  element("span", "hint", summary.setting),
);
const header = element("header", "", heading, views.root);
fill(document.body, element("div", "desk", header, mapArea(stage, showAll), side.root, time.root));
showAll();
readAddress();
animate(performance.now(), performance.now());
