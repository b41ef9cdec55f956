import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  eventually,
  folderWith,
  HOSTILE_NAME,
  HOSTILE_TEXT,
  joinAs,
  launch,
  newPage,
  openConsole,
  serve,
  TOKEN,
} from "./support.js";

const browser = await launch();
after(() => browser.close());

const mission = (name) =>
  `Scenario(version: 2, name: "${name}", map: "proving-ground", time_limit: 3000, player_start: Xz(200, -1200),
    objectives: [(name: "away", text: "Leave ${name}", at: [Xz(-300, -200)], ends: "escape")], script: [])`;

for (const viewport of [
  { width: 1280, height: 800 },
  { width: 390, height: 780 },
]) {
  test(`a game master runs the game from a console ${viewport.width} px wide`, async (t) => {
    const folder = folderWith(t, { "s.ron": mission("first"), "next.ron": mission("second") });
    const server = await serve(t, folder, ["s.ron"]);
    const [page, player] = [
      await newPage(t, browser, viewport),
      await newPage(t, browser, { width: 800, height: 500 }),
    ];
    const press = (name) => page.getByRole("button", { name, exact: true }).click();
    const urls = [];
    page.on("request", (it) => urls.push(it.url()));
    await joinAs(player, server.url, HOSTILE_NAME);
    await player.getByText("Leave first").waitFor();
    await openConsole(page, server.url);
    await page.getByText("Healthy").waitFor();

    const { width, height } = await page.locator("canvas").boundingBox();
    const point = (across) =>
      page.locator("canvas").click({ position: { x: width * across, y: height * 0.36 } });
    await press("Place on the map");
    await point(0.5);
    await page.getByText("patrol-1 is on the map.").waitFor();
    await eventually("a click picks it", async () => {
      await point(0.5);
      return page.getByRole("heading", { name: "patrol-1" }).isVisible();
    });
    await page.getByLabel("Task").selectOption("stand guard");
    await press("Point on the map");
    await point(0.53);
    await page.getByText("patrol-1 has its order.").waitFor();
    const [unit] = await server.call("units");
    assert.ok(unit.standing_order.kind === "garrison" && unit.standing_order.points[0][0] > 50);

    await page.getByLabel("Say to all players").fill(HOSTILE_TEXT);
    await press("Say");
    await player.getByText(HOSTILE_TEXT).waitFor();
    await press("Jam radio");
    await page.getByRole("button", { name: "Jam radio", pressed: true }).waitFor();
    await press("Pause");
    await player.getByText("The game is paused").waitFor();
    await press("Save");
    await page.getByText("Saved.").waitFor();
    assert.ok(readdirSync(join(folder, "dragnet-data/saves")).some((it) => it.includes("manual")));
    await press("Resume");

    await press("Round");
    await page.getByLabel("Mission").selectOption("next.ron");
    await page.getByLabel("Difficulty").selectOption("Hard");
    await page.getByLabel("Seed").fill("12");
    await press("End this round, and start that");
    await player.getByText("Leave second").waitFor();
    const { scenario, seed, difficulty } = await server.call("status");
    assert.deepEqual([scenario, seed, difficulty], ["second", 12, "Hard"]);
    const download = page.waitForEvent("download");
    await press("Download the last round's review");
    await (await download).saveAs(join(folder, "r.html"));
    const review = await newPage(t, browser);
    await review.goto(pathToFileURL(join(folder, "r.html")).href);
    await review.getByRole("cell", { name: HOSTILE_NAME }).waitFor();

    await press("Players");
    await press(`Kick ${HOSTILE_NAME}`);
    await player.getByText("An admin has sent you off.").waitFor();
    await joinAs(player, server.url, HOSTILE_NAME);
    await player.getByText("Leave second").waitFor();
    await press(`Ban ${HOSTILE_NAME}`);
    await player.getByText("You are banned").waitFor();
    await joinAs(player, server.url, "saint");
    await player.getByText("You are banned").waitFor();
    await press(`Unban ${HOSTILE_NAME}`);
    await page.getByText("may join again").waitFor();
    await joinAs(player, server.url, "saint");
    await player.getByText("Leave second").waitFor();

    assert.equal(await page.locator("img").count(), 0);
    assert.ok(!(urls.join() + server.log()).includes(TOKEN));
    assert.deepEqual([...page.faults, ...player.faults, ...review.faults], []);
  });
}

test("a wrong token gets a plain message, and the page's policy stops a script", async (t) => {
  const server = await serve(t, folderWith(t, { "s.ron": mission("first") }), ["s.ron"]);
  const page = await newPage(t, browser);
  await openConsole(page, server.url, "wrøng");
  await page.getByText("The admin token is wrong.").waitFor();
  await assert.rejects(
    page.evaluate(() => (document.body.innerHTML = "<b>")),
    /TrustedHTML/,
  );
  await assert.rejects(page.addScriptTag({ content: "document.title = 'run'" }));
});
