// The console: the map, live, with the game master's and the operator's controls.

import { Admin, Refusal } from "./admin.js";
import { letPointerSteer } from "./camera.js";
import { Chains } from "./chains.js";
import { loadChart, metres, TICKS_PER_S } from "./chart.js";
import { askToken } from "./door.js";
import { button, clock, element, fill, sentence, setText, tabs } from "./dom.js";
import { PlayersPage, RoundPage } from "./hosting.js";
import { valueAt } from "./hunt.js";
import { Stage } from "./stage.js";
import { Tools } from "./tools.js";
import { Troupe } from "./troupe.js";
import { legendPage, mapArea, viewSwitcher } from "./views.js";

/** @import { Picture } from "./types.js" */

const POLL_MS = 200;
const DELAY_TICKS = 18;
/** A trail gets a point every so many metres, breaks at a step of the second, and keeps the third's count. */
const TRAIL = { step: 5, jump: 150, points: 2000 };

export async function openConsole() {
  let [token, fault] = [sessionStorage.getItem("token"), ""];
  for (;;) {
    token ??= await askToken(fault);
    const admin = new Admin(token);
    try {
      const { scene } = await admin.read("picture");
      const chart = await loadChart(await (await admin.call("chart")).blob());
      sessionStorage.setItem("token", token);
      await new Console(admin, new Stage(chart), scene).follow();
    } catch (error) {
      [token, fault] = [null, sentence(error)];
      sessionStorage.removeItem("token");
    }
  }
}

class Console {
  /** @type {Picture | undefined} */
  #picture;
  #troupe = new Troupe(DELAY_TICKS);
  /** @type {Map<number, number[]>} Where each escapee has been since the console was opened. */
  #trails = new Map();
  #title = element("h1");
  #clock = element("span", "hint");
  #health = element("span", { className: "health", role: "status" });

  /** @param {Admin} admin @param {Stage} stage @param {string} scene */
  constructor(admin, stage, scene) {
    this.admin = admin;
    this.stage = stage;
    this.scene = scene;
    this.chains = new Chains(
      (it) => it.at && stage.camera.moveTo(...metres(it.at)),
      () => {},
    );
    this.tools = new Tools(admin, (unit) => this.chains.choose(unit));
    this.players = new PlayersPage(admin);
    this.round = new RoundPage(admin);
    this.pause = button("Pause", () => {
      const lobby = this.#picture?.lobby;
      admin.act(lobby?.is_paused || lobby?.waiting ? "resume" : "pause", {}, "");
    });
    this.jam = button("Jam radio", () =>
      admin.act("actions", { Jam: !this.#picture?.is_jammed }, ""),
    );
    const save = button("Save", () => admin.act("save", {}, "Saved."));
    const side = tabs([
      ["Command", element("div", "stack", this.tools.root, element("hr"), this.chains.root)],
      ["Players", this.players.root],
      ["Round", this.round.root],
      ["Legend", legendPage([["Esc", "Put a tool down"]])],
    ]);
    const map = mapArea(stage, () => stage.fit(stage.chart.box));
    map.append(this.tools.prompt, admin.toast);
    const header = element(
      "header",
      "",
      element("div", "heading", this.#title, this.#clock),
      viewSwitcher(stage).root,
    );
    const footer = element("footer", "", this.pause, save, this.jam, this.#health);
    fill(document.body, element("div", "desk", header, map, side.root, footer));
    document.title = "Dragnet console";
    stage.fit(stage.chart.box);
    letPointerSteer(stage, (event) => {
      if (this.tools.click(stage.pointOf(event))) return;
      this.chains.choose(stage.pick(event)?.unit ?? null);
      if (this.chains.chosen !== null) side.choose("Command");
    });
    requestAnimationFrame((now) => this.#animate(now, now));
  }

  /** It throws once the token is no longer right. */
  async follow() {
    for (let turn = 0; ; turn++) {
      let wait = document.hidden ? 2000 : POLL_MS;
      try {
        await this.#poll();
        if (turn % 4 === 0) await this.players.refresh(Boolean(this.#picture?.lobby.waiting));
      } catch (error) {
        if (error instanceof Refusal && error.status === 401) throw error;
        this.#showHealth(`${sentence(error)} Trying again…`, true);
        wait = 2000;
      }
      await new Promise((resolve) => setTimeout(resolve, wait));
    }
  }

  async #poll() {
    const { admin, stage, chains } = this;
    const about = chains.chosen;
    /** @type {Picture} */
    const picture = await admin.read(
      about === null ? "picture" : `picture?${new URLSearchParams({ about })}`,
    );
    if (picture.scene !== this.scene) {
      stage.changeChart(await loadChart(await (await admin.call("chart")).blob()));
      stage.fit(stage.chart.box);
      this.scene = picture.scene;
    }
    if (picture.round !== this.#picture?.round) {
      const { missions, formations } = await admin.read("choices");
      this.round.offer(missions, picture);
      this.tools.offer(formations);
      this.#troupe = new Troupe(DELAY_TICKS);
      this.#trails.clear();
    }
    this.#picture = picture;
    this.#troupe.take(picture.tick, picture.moves, true);
    const { hunt } = picture.latest;
    if (about === chains.chosen) chains.show(picture.latest.chains, hunt, Infinity);
    const names = (picture.moves.came ?? []).map((it) => it.unit);
    this.tools.show(picture.units, names, chains.chosen);
    this.round.show(picture);
    this.#showState(picture);
  }

  /** @param {Picture} picture */
  #showState({ scenario, difficulty, tick, title, lobby, is_jammed: isJammed, trouble }) {
    const { waiting } = lobby;
    setText(this.#title, scenario);
    setText(
      this.#clock,
      [difficulty, clock(tick / TICKS_PER_S), title].filter(Boolean).join(" · "),
    );
    setText(this.pause, waiting ? "Start now" : lobby.is_paused ? "Resume" : "Pause");
    this.jam.ariaPressed = String(isJammed);
    const state = waiting
      ? `${waiting[0]} of ${waiting[1]} ready`
      : lobby.is_paused
        ? "Paused"
        : "Healthy";
    this.#showHealth(trouble ? sentence(trouble) : state, trouble !== null);
  }

  /** @param {string} text @param {boolean} isBad */
  #showHealth(text, isBad) {
    setText(this.#health, text);
    this.#health.classList.toggle("bad", isBad);
  }

  /** @param {number} now @param {number} before */
  #animate(now, before) {
    if (!this.stage.canvas.isConnected) return;
    requestAnimationFrame((next) => this.#animate(next, now));
    if (!this.#picture) return;
    const [figures, { hunt }] = [this.#troupe.advance((now - before) / 1000), this.#picture.latest];
    for (const { who, x, z } of figures.filter((it) => it.who.model === "escapee")) {
      const trail = this.#trails.get(who.id) ?? [];
      const away = Math.hypot(x - trail[trail.length - 2], z - trail[trail.length - 1]);
      if (!(away < TRAIL.step)) {
        this.#trails.set(who.id, [
          ...(away < TRAIL.jump ? trail.slice(-2 * TRAIL.points) : []),
          x,
          z,
        ]);
      }
    }
    // A little on, since a timeline's last second may be rounded up.
    const seconds = this.#picture.tick / TICKS_PER_S + 0.001;
    const [daylight, solids] = [
      valueAt(hunt.daylight, seconds) ?? 1,
      valueAt(hunt.solids, seconds),
    ];
    const trails = [...this.#trails.values()];
    this.stage.draw({
      seconds,
      daylight,
      solids,
      hunt,
      figures,
      trails,
      chosen: this.chains.chosen,
    });
  }
}
