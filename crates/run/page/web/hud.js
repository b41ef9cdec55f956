// The panels round a player's map.

import { KEYS } from "./controls.js";
import { button, element, form, keyList, refill, sentence } from "./dom.js";

/** @import { Told } from "./types.js" */

/** For how long a message stays. */
const SAID_MS = 25_000;

export class Hud {
  #mission = element("section", "panel mission");
  #status = element("section", "panel status");
  #lines = element("div", { className: "lines", role: "log" });
  #dialog = element("div", "dialog");
  #keys = element("section", "panel help", keyList(KEYS));
  #keysHint = element(
    "section",
    { className: "panel help", hidden: true },
    keyList([["H", "Keys"]]),
  );
  #chat = element("input", {
    hidden: true,
    maxLength: 160,
    placeholder: "Say something",
    ariaLabel: "Chat",
  });
  /** @type {Map<string, number>} When each message first came. */
  #came = new Map();
  /** The round that he has said he is ready for. */
  #readyFor = NaN;

  /** @param {string} name @param {HTMLElement} minimap @param {(message: unknown) => void} send */
  constructor(name, minimap, send) {
    this.name = name;
    this.send = send;
    const chat = form(() => {
      if (this.#chat.value.trim()) send({ chat: this.#chat.value.trim() });
      this.#chat.value = "";
      this.#chat.blur();
    }, this.#chat);
    this.#chat.onblur = () => (this.#chat.hidden = true);
    this.#chat.onkeydown = (event) => {
      if (event.code === "Escape") this.#chat.blur();
    };
    const talk = element("div", "talk", this.#lines, chat);
    const parts = [this.#mission, this.#status, minimap, talk, this.#keys, this.#keysHint];
    this.root = element("div", "hud", ...parts, this.#dialog);
  }

  openChat() {
    this.#chat.hidden = false;
    this.#chat.focus();
  }

  toggleKeys() {
    [this.#keys.hidden, this.#keysHint.hidden] = [this.#keysHint.hidden, this.#keys.hidden];
  }

  /** @param {Partial<Told>} told @param {string | undefined} stance */
  show(told, stance) {
    const { mission, status, grid, round } = told;
    refill(this.#mission, [mission, round], () => [
      element("h2", "", mission?.title ?? round?.title),
      objectives(told),
      ...(mission?.comrades ?? []).map((it) => element("p", "escapee", it)),
    ]);
    const own = status && status.life !== "active" ? sentence(status.life).slice(0, -1) : null;
    refill(
      this.#status,
      [status?.health, status?.weapon, status?.has_radio, own, grid, stance],
      () => [
        element("h2", "", this.name),
        element("meter", {
          max: 100,
          low: 35,
          high: 70,
          optimum: 100,
          value: status?.health ?? 0,
          ariaLabel: "Health",
        }),
        element(
          "p",
          "",
          own ??
            [stance, status?.weapon ?? "no weapon", status?.has_radio && "a radio"]
              .filter(Boolean)
              .join(", "),
        ),
        grid && element("p", "hint", `Grid ${grid}`),
      ],
    );
    const lines = [
      ...this.#fresh(told).map((it) => ["said", it]),
      ...(told.captions ?? []).map((it) => ["caption", it]),
      ...(status?.work ? [["work", status.work]] : []),
    ];
    refill(this.#lines, lines, () => lines.map(([kind, text]) => element("p", kind, text)));
    this.#showDialog(told);
  }

  /** While a round is held, its messages do not age. @param {Partial<Told>} told */
  #fresh({ said = [], lobby, round }) {
    const now = performance.now();
    const keys = said.map((it) => `${round?.number} ${it}`);
    this.#came = new Map(keys.map((key) => [key, (!lobby?.waiting && this.#came.get(key)) || now]));
    return said
      .filter((_, at) => now - (this.#came.get(keys[at]) ?? 0) < SAID_MS)
      .map((it) => it[1])
      .slice(-4);
  }

  /** @param {Partial<Told>} told */
  #showDialog(told) {
    const { lobby, round, mission, status, is_over: isOver } = told;
    const isReady = this.#readyFor === round?.number;
    const fate = isOver ? mission?.title : status && status.life !== "active" && mission?.own;
    const title = lobby?.is_paused ? "The game is paused" : fate;
    refill(
      this.#dialog,
      [lobby, isReady, round, title, lobby?.waiting && mission?.objectives],
      () => [
        lobby?.waiting
          ? this.#briefing(told, lobby.waiting, isReady)
          : title &&
            element("div", { className: "card banner", role: "status" }, element("h2", "", title)),
      ],
    );
  }

  /** @param {Partial<Told>} told @param {number[]} waiting @param {boolean} isReady */
  #briefing(told, [ready, wanted], isReady) {
    const start = button(
      wanted === 1 ? "Start" : "Ready",
      () => {
        this.#readyFor = told.round?.number ?? NaN;
        this.send("ready");
      },
      "primary",
    );
    queueMicrotask(() => this.#chat.hidden && start.focus());
    return element(
      "div",
      "card stack",
      element("h2", "outcome", told.round?.title),
      objectives(told),
      element(
        "p",
        "hint",
        "You are the figure in the ring. Your side is orange, and the enemy blue: you see only those whom your side could see.",
      ),
      !isReady && start,
      wanted > 1 && element("p", "hint", `${ready} of ${wanted} players are ready.`),
      told.lobby?.has_review &&
        element("a", { href: "v1/review", target: "_blank" }, "See what HQ knew in the last round"),
    );
  }
}

/** @param {Partial<Told>} told */
function objectives({ mission }) {
  const items = (mission?.objectives ?? []).map(({ text, state, note }) =>
    element("li", state, text, note && element("small", "", note)),
  );
  return element("ul", "objectives", ...items);
}
