// Times a review: writing it, opening it, and the script of each frame as it plays.
//
// `node benches/page/main.js [SEED]`, with DRAGNET naming the command.

import { statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { dragnet, folderWith, launch, newPage } from "../../tests/browser/support.js";

const SEED = process.argv[2] ?? "1";
const FRAMES = 300;

/** 150 patrols and 50 jeeps, which hunt eight bots by night. */
const CROWD = `Scenario(version: 2, name: "crowd", map: "island", start_time: "23:00", time_limit: 1800,
  rules: (budget: (bodies: 2000, formations: 400)), script: [
  (when: At(0), then: Do([${[
    ...Array.from({ length: 150 }, (_, it) => `SpawnPatrol(name: "patrol${it}", at: RandomRoad)`),
    ...Array.from(
      { length: 50 },
      (_, it) => `SpawnUnit(name: "jeep${it}", at: RandomRoad, formation: "jeep")`,
    ),
    ...Array.from(
      { length: 8 },
      (_, it) => `SpawnEscapee(name: "bot${it}", at: RandomRoad, bot: true), Protect("bot${it}")`,
    ),
  ]}]))])`;

const ends = [];
const t = { after: (end) => ends.unshift(end) };
const [folder, browser] = [folderWith(t, { "crowd.ron": CROWD }), await launch()];
// With no end but its time limit, `escape` is just 30 minutes long.
const RUNS = {
  escape: ["escape", "--difficulty", "Easy", "--set", "until=At(1800)", "--set", "expect=[]"],
  "200 units": ["crowd.ron"],
};

console.log(
  "| Round | Recording, MB | Written in, s | Review, MB | Opens in, s | Frame, ms: median | p99 | Side by side: median | p99 |",
);
for (const [name, words] of Object.entries(RUNS)) {
  dragnet(folder, "run", ...words, "--seed", SEED, "--record", "r.rec");
  const began = performance.now();
  dragnet(folder, "review", "r.rec");
  const [written, page] = [performance.now() - began, await newPage(t, browser)];
  await page.addInitScript(() => {
    const request = requestAnimationFrame;
    window.frameTimes = [];
    window.requestAnimationFrame = (draw) =>
      request((now) => {
        const began = performance.now();
        draw(now);
        window.frameTimes.push(performance.now() - began);
        window.firstFrame ??= performance.now();
      });
  });
  await page.goto(`${pathToFileURL(join(folder, "r.html"))}#t=900&x=0&z=0&zoom=0.08`);
  const opened = await (await page.waitForFunction(() => window.firstFrame)).jsonValue();
  await page.getByLabel("Speed").selectOption("4×");
  await page.getByRole("button", { name: "Orders", exact: true }).click();
  await page.getByRole("button", { name: "Play" }).click();
  const frames = [];
  for (const view of ["Both", "Side by side"]) {
    await page.getByRole("button", { name: view }).click();
    await page.evaluate(() => (window.frameTimes = []));
    await page.waitForFunction((count) => window.frameTimes.length >= count, FRAMES, {
      polling: 500,
    });
    const times = (await page.evaluate(() => window.frameTimes)).sort((a, b) => a - b);
    frames.push(...[0.5, 0.99].map((share) => times[Math.floor(share * times.length)]));
  }
  await page.close();
  const [recording, review] = ["r.rec", "r.html"].map(
    (it) => statSync(join(folder, it)).size / 1e6,
  );
  const figures = [recording, written / 1000, review, opened / 1000, ...frames];
  console.log(`| ${name} | ${figures.map((it) => it.toFixed(2)).join(" | ")} |`, ...page.faults);
}
for (const end of ends) await end();
await browser.close();
