import assert from "node:assert/strict";
import { after, test } from "node:test";
import { gunzipSync } from "node:zlib";
import {
  eventually,
  folderWith,
  HOSTILE_NAME,
  HOSTILE_TEXT,
  joinAs,
  launch,
  newPage,
  serve,
  start,
} from "./support.js";

const browser = await launch();
after(() => browser.close());

/** @param {string} fields @param {string} actions Carried out at once. */
const field = (fields, actions) => ({
  "s.ron": `Scenario(version: 2, name: "field", map: "proving-ground", time_limit: 3000, player_start: Xz(200, -200),
    until: After(event: "round.ended", delay: 4), rules: (round: (safe_range: 0)), ${fields}
    script: [(when: At(0), then: Do([Say(text: "Keep low"), ${actions}]))])`,
});
const FAR_GOAL = `objectives: [(name: "away", text: "Get away", at: [Xz(-300, -200)], ends: "escape")],`;

const placeOf = async (server, name) =>
  (await server.call("status")).round.mission.team.find((it) => it.name === name)?.at;
const happens = (server, kind, holds = () => true) =>
  eventually(kind, async () =>
    (await server.call("journal?limit=1000")).some((it) => it.kind === kind && holds(it)),
  );

test("`play` holds the round for its player, who breaks out, wins, and is offered the review", async (t) => {
  const camp = `compounds: [(name: "camp", at: Xz(200, -200), size: (30, 20), kind: Fence)], custody: (compound: "camp", roll_call: 900),
    objectives: [(name: "away", text: "Get away", at: [Xz(200, -235)], radius: 12, ends: "escape")],`;
  const warder = `SpawnPatrol(name: "warder", at: Xz(200, -201), size: 1, stay: true)`;
  const folder = folderWith(t, field(camp, warder));
  const server = await start(t, folder, ["play", "s.ron", "--no-open", "--port", "0"]);
  const page = await newPage(t, browser);
  await joinAs(page, server.url, "anna");
  await page.getByText("Keep low").waitFor();
  assert.equal((await server.call("status")).tick, 0);
  await page.getByRole("button", { name: "Start" }).click();
  await page.getByText(/\d+ m north/).waitFor();

  await page.keyboard.press("b");
  await happens(server, "person.taken_down");
  await page.keyboard.press("r");
  await page.getByText(/ak74.*a radio/).waitFor();
  await page.keyboard.down("w");
  await eventually("the fence", async () => (await placeOf(server, "anna"))[1] < -209);
  await page.keyboard.up("w");
  await eventually("she cuts", async () => {
    await page.keyboard.press("x");
    await page.waitForTimeout(500);
    return page.getByText("Cutting the fence").isVisible();
  });
  await happens(server, "barrier.breached");
  // The gap is a step to her right.
  await page.keyboard.down("w");
  await eventually("she is through", async () => {
    await page.keyboard.press("d", { delay: 150 });
    return (await placeOf(server, "anna"))[1] < -211;
  });
  await page.keyboard.down("Shift");
  await page.getByRole("status").getByText("They got away").waitFor();

  const opened = page.context().waitForEvent("page");
  await page.getByRole("link", { name: "See what HQ knew" }).click();
  await (await opened).getByRole("heading", { name: "They got away" }).waitFor();
  assert.deepEqual(page.faults, []);
});

test("a player shoots, crouches, drives and chats, and a reload gives him his character back", async (t) => {
  const actions = `SpawnBackground(name: "idler", at: Xz(225, -200), size: 1), SpawnVehicle(name: "car", at: Xz(197, -200), facing: 0, kind: "uaz_pkm")`;
  const server = await serve(t, folderWith(t, field(FAR_GOAL, actions)), ["s.ron"], {
    DRAGNET_PASSWORD: "sesame",
  });
  const [page, friend] = [
    await newPage(t, browser),
    await newPage(t, browser, { width: 800, height: 500 }),
  ];
  await joinAs(page, server.url, HOSTILE_NAME, "wrong");
  await page.getByText("The password is wrong.").waitFor();
  await joinAs(page, server.url, HOSTILE_NAME, "sesame");
  await page.getByRole("heading", { name: HOSTILE_NAME }).waitFor();

  await page.keyboard.press("c");
  await page.getByText("Crouching").waitFor();
  await page.mouse.move(640 + (25 * 800) / 90, 400);
  await page.mouse.down();
  await happens(
    server,
    "person.wounded",
    (it) => it.by === HOSTILE_NAME && it.who.startsWith("idler"),
  );
  await page.mouse.up();
  await page.keyboard.press("e");
  await page.getByText("In a vehicle").waitFor();
  await page.keyboard.down("w");
  await eventually("he drives north", async () => (await placeOf(server, HOSTILE_NAME))[1] < -215);
  await page.keyboard.up("w");

  await joinAs(friend, server.url, "bert", "sesame");
  await friend.getByText("Get away").waitFor();
  await page.keyboard.press("Enter");
  await page.keyboard.type(HOSTILE_TEXT);
  await page.keyboard.press("Enter");
  await friend.getByText(`${HOSTILE_NAME}: ${HOSTILE_TEXT}`).waitFor();
  assert.equal(await friend.locator("img").count(), 0);

  await page.reload();
  await page.getByText("In a vehicle").waitFor();
  assert.ok(!/sesame/.test(page.url() + server.log()));
  assert.deepEqual([...page.faults, ...friend.faults], []);
});

test("a player's socket never carries an unseen enemy, HQ's state or the seed", async (t) => {
  const seed = "4815162342424242";
  const night = `start_time: "01:00", barriers: [(kind: Wall, height: 6, along: [Xz(260, -230), Xz(300, -230), Xz(300, -170), Xz(260, -170)], closed: true)],`;
  const actions = `SpawnPatrol(name: "walled", at: Xz(280, -200), stay: true), SpawnPatrol(name: "distant", at: Xz(-900, -200)),
    SpawnPatrol(name: "plain", at: Xz(160, -200), facing: 90, size: 1, stay: true)`;
  const server = await serve(t, folderWith(t, field(FAR_GOAL + night, actions)), [
    "s.ron",
    "--seed",
    seed,
  ]);
  const [page, received] = [await newPage(t, browser), []];
  page.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) =>
      received.push(typeof payload === "string" ? payload : gunzipSync(payload).toString()),
    ),
  );
  page.on("response", async (it) => it.url().includes("/v1/") && received.push(await it.text()));
  await joinAs(page, server.url, "anna");
  await page.getByText("Get away").waitFor();
  await server.call("actions", `Protect("anna")`);
  await server.call("actions", `Report(from: Xz(0, 0), seen: Xz(200, -200))`);
  await happens(server, "hq.order", (it) => it.to === "distant");
  await eventually("HQ has a belief, and word from the walled patrol", async () => {
    const hq = await server.call("beliefs");
    return hq.beliefs.length > 0 && hq.units.some((it) => it.name === "walled");
  });
  await server.call("actions", `Say(text: "That is all")`);
  await page.getByText("That is all").waitFor();

  const frames = received.filter((it) => it.startsWith(`{"tick"`)).map((it) => JSON.parse(it));
  const shown = frames.flatMap((it) => it.moves.came ?? []);
  assert.deepEqual([...new Set(shown.map((it) => it.unit))].sort(), ["anna", "plain"]);
  const moved = frames.flatMap((it) => it.moves.moved.map((row) => row[0]));
  assert.ok(moved.every((id) => shown.some((it) => it.id === id)));
  const all = received.join().replace(/base64,[^"]*/, "");
  for (const secret of [
    seed,
    BigInt(seed).toString(16),
    "walled",
    "distant",
    "belief",
    "heat",
    "alert",
    "hq.",
    "seed",
  ]) {
    assert.ok(!all.includes(secret), secret);
  }
  assert.deepEqual(page.faults, []);
});

test("a full server and a lost connection each get a plain message", async (t) => {
  const folder = folderWith(t, {
    ...field(FAR_GOAL, ""),
    "c.ron": "Config(version: 1, max_clients: 1)",
  });
  const words = ["s.ron", "--config", "c.ron"];
  const server = await serve(t, folder, words);
  const [page, late] = [await newPage(t, browser), await newPage(t, browser)];
  await joinAs(page, server.url, "anna");
  await page.getByText("Get away").waitFor();
  await joinAs(late, server.url, "bert");
  await late.getByText("The server is full").waitFor();
  assert.deepEqual([...page.faults, ...late.faults], []);

  await server.stop();
  await page.getByText("The connection to the server was lost").waitFor();
  await serve(t, folder, words, {}, new URL(server.url).port);
  await page.getByRole("heading", { name: "anna" }).waitFor();
  assert.deepEqual(
    page.faults.filter((it) => !it.includes("ERR_CONNECTION")),
    [],
  );
});
