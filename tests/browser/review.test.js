import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { dragnet, eventually, folderWith, HOSTILE_NAME, launch, newPage } from "./support.js";

const browser = await launch();
after(() => browser.close());

const SCENARIO = `Scenario(version: 2, name: "${HOSTILE_NAME}", map: "proving-ground", time_limit: 60, script: [
  (when: At(0), then: Do([
    SpawnPatrol(name: "constructor", at: Xz(200, -200), stay: true), SpawnPatrol(name: "red", at: Xz(-100, -200)),
    SpawnEscapee(name: "${HOSTILE_NAME}", at: Xz(200, -1200)), Protect("${HOSTILE_NAME}")])),
  (when: At(20), then: Teleport(who: "${HOSTILE_NAME}", to: Near(who: "constructor", ahead: 60))),
  (when: At(55), then: End(outcome: "<b>over"))])`;

function reviewOf(t) {
  const folder = folderWith(t, { "s.ron": SCENARIO });
  dragnet(folder, "run", "s.ron", "--record", "r.rec");
  dragnet(folder, "review", "r.rec", "--out", "r.html");
  return pathToFileURL(join(folder, "r.html")).href;
}

const picture = (page) => page.locator("canvas").evaluate((it) => it.toDataURL());

test("a review opens offline on its summary, plays, explains an order, and links to a moment", async (t) => {
  const [url, page, fetched] = [reviewOf(t), await newPage(t, browser), []];
  page.on("request", (it) => fetched.push(it.url()));
  await page.context().setOffline(true);
  await page.goto(url);
  await page.getByRole("heading", { name: "The round ended: <b>over" }).waitFor();
  assert.match(
    await page.locator("table").innerText(),
    /<img src=x onerror=alert\(1\)>\s+at large\s+0:3\d/,
  );
  assert.equal(await page.locator("h1").innerText(), HOSTILE_NAME);

  await page.locator(".marks button").first().click();
  assert.match(await page.locator(".clock").innerText(), /^0:2[01] \/ 1:00/);
  await page.keyboard.press("Space");
  await page.getByText("1:00 / 1:00").waitFor();

  await page.goto(`${url}#t=25&x=-100&z=-200&zoom=2&view=truth`);
  await page.getByText("0:25 / 1:00").waitFor();
  await page.evaluate(() => new Promise(requestAnimationFrame));
  await page.locator("canvas").click();
  await page.getByRole("heading", { name: "red" }).waitFor();
  const chain = await page.locator(".chain ol").innerText();
  assert.match(
    chain,
    /constructor saw <img[^]*radioed HQ[^]*arrived[^]*believed[^]*HQ ordered red/,
  );

  const truth = await picture(page);
  await page.getByRole("button", { name: "Side by side" }).click();
  await eventually("the picture changes", async () => (await picture(page)) !== truth);
  await page.mouse.move(300, 400);
  await page.mouse.down();
  await page.mouse.move(200, 400, { steps: 3 });
  await page.mouse.up();
  await page.getByRole("button", { name: "Zoom in" }).click();
  await page.getByRole("button", { name: "Copy link" }).click();
  assert.match(page.url(), /#t=25\.0&x=-?0&z=-200&zoom=2\.00&view=split&unit=red$/);
  await page.reload();
  await page.getByRole("button", { name: "Side by side", pressed: true }).waitFor();
  await page.getByRole("heading", { name: "red" }).waitFor();

  assert.equal(await page.locator("img, b").count(), 0);
  assert.deepEqual(
    fetched.filter((it) => !it.startsWith(url) && !it.startsWith("data:")),
    [],
  );
  assert.deepEqual(page.faults, []);
});

test("the first releases' recordings open, and fit a phone", async (t) => {
  for (const name of ["v1.rec", "v2.rec"]) {
    const [folder, page] = [folderWith(t), await newPage(t, browser, { width: 360, height: 700 })];
    dragnet(
      folder,
      "review",
      fileURLToPath(new URL(`../fixtures/${name}`, import.meta.url)),
      "--out",
      "r.html",
    );
    await page.goto(`${pathToFileURL(join(folder, "r.html"))}#t=1e9&zoom=NaN&unit=__proto__`);
    await page.getByRole("button", { name: "Show all", exact: true }).click();
    for (const control of await page
      .locator("header button, footer > button, .tabs button")
      .all()) {
      const box = await control.boundingBox();
      assert.ok(box.x >= 0 && box.x + box.width <= 360 && box.y + box.height <= 700);
    }
    assert.deepEqual(page.faults, []);
  }
});
