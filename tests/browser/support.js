// Starts the real command and a real browser. DRAGNET names the first, and CHROMIUM the second.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

export const TOKEN = "the-admin-token";
/** No slash can be in a name, so this is as near as one gets. */
export const HOSTILE_NAME = "<img src=x onerror=alert(1)>";
export const HOSTILE_TEXT = "</script><img src=x onerror=alert(1)><!--";
const DRAGNET = resolve(
  process.env.DRAGNET ?? join(process.env.CARGO_TARGET_DIR ?? "target", "debug/dragnet"),
);

export function launch() {
  const found = () =>
    execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? found(),
    args: ["--disable-gpu"],
  });
}

/** A folder with these files in it, which goes when the test ends. */
export function folderWith(t, files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "dragnet-"));
  t.after(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  Object.entries(files).forEach(([name, text]) => writeFileSync(join(folder, name), text));
  return folder;
}

export function dragnet(cwd, ...words) {
  return execFileSync(DRAGNET, words, { cwd, encoding: "utf8" });
}

/** Starts a command that serves, and waits for its link. */
export async function start(t, cwd, words, secrets = {}) {
  const env = { ...process.env, DRAGNET_ADMIN_TOKEN: TOKEN, DRAGNET_PASSWORD: "", ...secrets };
  const child = spawn(DRAGNET, words, { cwd, env });
  t.after(() => child.kill("SIGKILL"));
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const url = /http:\/\/\S+/.exec((await lines.next()).value)?.[0];
  assert.ok(url, log);
  return {
    url,
    pid: child.pid,
    log: () => log,
    stop: () => child.kill("SIGTERM") && once(child, "exit"),
    async call(route, body) {
      const method = body === undefined ? "GET" : "POST";
      const answer = await fetch(`${url}/v1/${route}`, {
        method,
        body,
        headers: { Authorization: `Bearer ${TOKEN}` },
      });
      assert.equal(answer.status, 200, await answer.clone().text());
      return answer.json();
    },
  };
}

export function serve(t, cwd, words, secrets, port = 0) {
  return start(
    t,
    cwd,
    ["serve", "--listen", "127.0.0.1:0", "--http", `127.0.0.1:${port}`, ...words],
    secrets,
  );
}

/** A page in a browser of its own. Its `faults` are the errors in its console, and any dialog that opens. */
export async function newPage(t, browser, viewport = { width: 1280, height: 800 }) {
  const context = await browser.newContext({ viewport });
  t.after(() => context.close());
  const [page, faults] = [await context.newPage(), []];
  page.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 60_000));
  page.on("console", (it) => it.type() === "error" && faults.push(it.text()));
  page.on("pageerror", (it) => faults.push(it.stack));
  page.on("dialog", (it) => faults.push(`a dialog: ${it.message()}`) && it.dismiss());
  return Object.assign(page, { faults });
}

export async function joinAs(page, url, name, password) {
  if (!page.url().startsWith(url)) await page.goto(url);
  await page.getByLabel("Your name").fill(name);
  if (password) await page.getByLabel("Password").fill(password);
  await page.getByRole("button", { name: "Join" }).click();
}

export async function openConsole(page, url, token = TOKEN) {
  await page.goto(`${url}/#console`);
  await page.getByLabel("Admin token").fill(token);
  await page.getByRole("button", { name: "Open the console" }).click();
}

/** Polls until something holds. The limit only ends a test that would hang. */
export async function eventually(what, holds) {
  for (
    const started = Date.now();
    Date.now() - started < Number(process.env.PATIENCE_MS ?? 60_000);
  ) {
    const found = await holds();
    if (found) return found;
    await new Promise((done) => setTimeout(done, 50));
  }
  assert.fail(`never: ${what}`);
}
