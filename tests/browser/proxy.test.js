import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { after, test } from "node:test";
import { eventually, folderWith, joinAs, launch, serve } from "./support.js";

const browser = await launch();
after(() => browser.close());

async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}

test("the manual's nginx set-up carries the page and the socket, and no admin route", async (t) => {
  const folder = folderWith(t, {
    "s.ron": `Scenario(version: 2, name: "t", map: "proving-ground", time_limit: 999, script: [])`,
  });
  const [server, port] = [await serve(t, folder, ["s.ron"]), await freePort()];
  const certify =
    "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout privkey.pem -out fullchain.pem";
  execFileSync("openssl", certify.split(" "), { cwd: folder, stdio: "ignore" });
  const manual = readFileSync(new URL("../../docs/server.md", import.meta.url), "utf8");
  const site = /```nginx\n([^`]*)```/
    .exec(manual)[1]
    .replace("listen 443", `listen 127.0.0.1:${port}`)
    .replaceAll("/etc/letsencrypt/live/game.example.org", folder)
    .replaceAll("http://127.0.0.1:7777", server.url);
  const scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (it) => `${it}_temp_path ${it};`,
  );
  writeFileSync(
    join(folder, "nginx.conf"),
    `daemon off; master_process off; pid pid; events {} http { access_log off; ${scratch.join(" ")} ${site} }`,
  );
  const nginx = spawn("nginx", ["-p", folder, "-c", "nginx.conf", "-e", "stderr"], {
    stdio: "inherit",
  });
  t.after(() => nginx.kill("SIGKILL"));

  const context = await browser.newContext({ ignoreHTTPSErrors: true });
  t.after(() => context.close());
  const [page, url] = [await context.newPage(), `https://localhost:${port}`];
  await eventually("it listens", () => page.goto(url).catch(() => false));
  await joinAs(page, url, "anna");
  await page.getByRole("heading", { name: "anna" }).waitFor();
  for (const route of ["v1/status", "metrics", "v1/picture"]) {
    assert.equal((await page.goto(`${url}/${route}`)).status(), 404);
  }
});
