// The operator's pages of the console: who plays, and what is played.

import { button, element, field, form, refill, sentence, setOptions } from "./dom.js";

/** @import { Picture } from "./types.js" */
/** @import { Admin } from "./admin.js" */
/** @typedef {{ name: string, spectator: boolean, browser: boolean, ready: boolean, life: string | null }} Client */

export class PlayersPage {
  root = element("div", "stack");

  /** @param {Admin} admin */
  constructor(admin) {
    this.admin = admin;
  }

  /** @param {boolean} isWaiting */
  async refresh(isWaiting) {
    /** @type {[Client[], { name: string, address: string | null }[]]} */
    const [clients, bans] = await Promise.all([
      this.admin.read("players"),
      this.admin.read("bans"),
    ]);
    /** @param {string} text @param {string} route @param {string} name @param {string} done */
    const act = (text, route, name, done) => {
      const made = button(text, () => this.admin.act(route, { name }, `${name} ${done}.`));
      return Object.assign(made, { ariaLabel: `${text} ${name}` });
    };
    /** @param {string} name @param {unknown[]} notes @param {...(HTMLElement | false)} buttons */
    const row = (name, notes, ...buttons) => {
      const who = element(
        "div",
        "",
        element("strong", "", name),
        element("p", "hint", notes.filter(Boolean).join(", ")),
      );
      return element("div", "row person", who, ...buttons);
    };
    refill(this.root, [clients, bans, isWaiting], () => [
      clients.length === 0 &&
        element(
          "p",
          "hint",
          `Nobody is playing. Send your friends to ${new URL(".", location.href)}`,
        ),
      ...clients.map(({ name, spectator, browser, ready, life }) =>
        row(
          name,
          [
            spectator ? "spectator" : browser ? "in a browser" : "on UDP",
            life,
            isWaiting && !spectator && (ready ? "ready" : "not ready"),
          ],
          act("Kick", "kick", name, "is disconnected"),
          !spectator && act("Ban", "ban", name, "is banned"),
        ),
      ),
      bans.length > 0 && element("h3", "", "Banned"),
      ...bans.map(({ name, address }) =>
        row(name, [address], act("Unban", "unban", name, "may join again")),
      ),
    ]);
  }
}

export class RoundPage {
  #mission = element("select");
  #difficulty = setOptions(element("select"), ["Easy", "Normal", "Hard"]);
  #seed = element("input", {
    inputMode: "numeric",
    pattern: "[0-9]{1,15}",
    placeholder: "random",
    autocomplete: "off",
  });
  #review = button("Download the last round's review", () => this.#download());
  #health = element("p", "hint");

  /** @param {Admin} admin */
  constructor(admin) {
    this.admin = admin;
    const start = element("button", "primary", "End this round, and start that");
    const submit = async () => {
      const seed = this.#seed.value ? Number(this.#seed.value) : undefined;
      start.disabled = true;
      await admin.act(
        "round",
        { scenario: this.#mission.value, difficulty: this.#difficulty.value, seed },
        "A new round has begun.",
      );
      start.disabled = false;
    };
    const choices = element(
      "div",
      "row",
      field("Difficulty", this.#difficulty),
      field("Seed", this.#seed),
    );
    this.root = element(
      "div",
      "stack",
      form(submit, field("Mission", this.#mission), choices, start),
      this.#review,
      element("section", "", element("h3", "", "Server"), this.#health),
    );
  }

  /** For a new round. @param {string[]} missions @param {Picture} picture */
  offer(missions, { choice, difficulty }) {
    setOptions(this.#mission, [...new Set([...missions, choice])]).value = choice;
    this.#difficulty.value = difficulty;
  }

  /** @param {Picture} picture */
  show({ lobby, seed, tick_ms: tickMs, dropped_ticks: dropped }) {
    this.#review.disabled = !lobby.has_review;
    this.#review.title = lobby.has_review ? "" : "No round has ended yet";
    const text = `A tick takes ${tickMs.toFixed(1)} ms of its 16.7, and ${dropped} have been dropped. This round's seed is ${seed}.`;
    refill(this.#health, text, () => [text]);
  }

  async #download() {
    try {
      const href = URL.createObjectURL(await (await this.admin.call("review")).blob());
      element("a", { href, download: "dragnet-review.html" }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } catch (error) {
      this.admin.tell(sentence(error), true);
    }
  }
}
