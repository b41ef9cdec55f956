// A player's way in: his name and key, his socket, and what he is told when it ends.

import { loadChart } from "./chart.js";
import { askPlayer } from "./door.js";
import { element, fill, sentence } from "./dom.js";
import { Game } from "./game.js";

/** @import { Door, Player } from "./door.js" */

const UNREACHABLE = "the server cannot be reached";
const RETRY_MS = 2000;

export async function openSeat() {
  const door = await knock();
  /** @type {Player | null} A reload finds it here, and goes straight back in. */
  let player = JSON.parse(sessionStorage.getItem("player") ?? "null");
  let [fault, hasPlayed] = ["", false];
  for (;;) {
    player ??= await askPlayer(localStorage.getItem("name") ?? "", door, fault);
    localStorage.setItem("name", player.name);
    sessionStorage.setItem("player", JSON.stringify(player));
    showNotice("Joining…");
    const { farewell, wasIn } = await play(player);
    hasPlayed ||= wasIn;
    if (farewell === undefined && hasPlayed) {
      showNotice("The connection to the server was lost. Trying again…");
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      if ((await knock()).version !== door.version) location.reload();
    } else {
      const refused =
        "the server did not take the connection; a proxy in front of it must pass WebSockets on";
      [fault, player, hasPlayed] = [sentence(farewell ?? refused), null, false];
      sessionStorage.removeItem("player");
    }
  }
}

/** It waits until the server answers. @returns {Promise<Door>} */
async function knock() {
  for (;;) {
    const answer = await fetch("v1/door")
      .then((it) => (it.ok ? it.json() : null))
      .catch(() => null);
    if (answer) return answer;
    showNotice(`${sentence(UNREACHABLE)} Trying again…`);
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/** @param {string} text */
function showNotice(text) {
  fill(
    document.body,
    element("div", "door", element("p", { className: "card", role: "status" }, text)),
  );
}

/** What keeps others from joining under his name. It stays in this browser. */
function ownKey() {
  const made = [...crypto.getRandomValues(new Uint32Array(6))]
    .map((it) => it.toString(16))
    .join("-");
  const key = localStorage.getItem("key") ?? made;
  localStorage.setItem("key", key);
  return key;
}

/** Plays until the socket ends. @param {Player} player @returns {Promise<{ farewell?: string, wasIn: boolean }>} */
function play(player) {
  const socket = new WebSocket(new URL("v1/play", location.href).href.replace(/^http/, "ws"));
  /** @param {unknown} message */
  const send = (message) =>
    socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message));
  const ending = new AbortController();
  /** @type {Game | undefined} */
  let game;
  /** @type {string | undefined} */
  let farewell;
  /** Each message waits for the one before, since a chart takes time to unpack. */
  let queue = Promise.resolve();
  /** @param {Blob | string} data */
  async function take(data) {
    if (data instanceof Blob) {
      const chart = await loadChart(data);
      if (game) game.stage.changeChart(chart);
      else game = new Game(player.name, chart, send, ending.signal);
      return;
    }
    const message = JSON.parse(data);
    if ("farewell" in message) farewell = message.farewell;
    else game?.take(message);
  }
  return new Promise((resolve) => {
    const end = () => {
      clearInterval(watch);
      ending.abort();
      socket.close();
      resolve({ farewell, wasIn: game !== undefined });
    };
    // A line that has gone dead closes only after minutes.
    let quiet = 0;
    const watch = setInterval(() => ++quiet > (game ? 15 : 120) && end(), 1000);
    socket.onopen = () => send({ ...player, key: ownKey() });
    socket.onmessage = ({ data }) => {
      quiet = 0;
      queue = queue.then(() => (ending.signal.aborted ? undefined : take(data)));
    };
    socket.onclose = () => queue.finally(end);
  });
}
