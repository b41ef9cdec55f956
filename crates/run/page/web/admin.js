// Calls the admin's routes, and says how that went.

import { element, sentence } from "./dom.js";

const TOAST_MS = 6000;

export class Refusal extends Error {
  /** @param {number} status @param {string} cause */
  constructor(status, cause) {
    super(cause);
    this.status = status;
  }
}

export class Admin {
  toast = element("p", { className: "toast", role: "status", hidden: true });
  #timer = 0;

  /** @param {string} token */
  constructor(token) {
    // A header holds bytes, and the server reads them as UTF-8.
    this.bearer = `Bearer ${String.fromCharCode(...new TextEncoder().encode(token))}`;
  }

  /** A GET, or with a body a POST. @param {string} route @param {unknown} [body] */
  async call(route, body) {
    const answer = await fetch(`v1/${route}`, {
      method: body === undefined ? "GET" : "POST",
      headers: { Authorization: this.bearer },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(route.startsWith("picture") ? 10_000 : 120_000),
    }).catch(() => {
      throw new Refusal(0, "the server cannot be reached");
    });
    if (answer.ok) return answer;
    const said = await answer.json().catch(() => ({}));
    throw new Refusal(answer.status, said.error ?? `the server answered ${answer.status}`);
  }

  /** @param {string} route */
  async read(route) {
    return (await this.call(route)).json();
  }

  /** Says whether it was done. @param {string} route @param {unknown} body @param {string} done */
  async act(route, body, done) {
    try {
      await this.call(route, body);
      this.tell(done);
      return true;
    } catch (error) {
      this.tell(sentence(error), true);
      return false;
    }
  }

  /** @param {string} text */
  tell(text, isFault = false) {
    Object.assign(this.toast, { textContent: text, hidden: !text });
    this.toast.classList.toggle("fault", isFault);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => (this.toast.hidden = true), TOAST_MS);
  }
}
