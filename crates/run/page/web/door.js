// The forms by which a player and an admin come in.

import { element, field, fill, form } from "./dom.js";

/** @typedef {{ name: string, password: string }} Player */
/** @typedef {{ version: string, has_password: boolean, is_hosted: boolean }} Door */

/** @param {string} lead @param {string} fault @param {HTMLFormElement} fields @param {[string, string]} other */
function showDoor(lead, fault, fields, [href, text]) {
  const card = element(
    "div",
    "card stack",
    element("h1", "brand", "Dragnet"),
    element("p", "hint", lead),
    fault && element("p", { className: "fault", role: "alert" }, fault),
    fields,
    text && element("a", { href }, text),
  );
  fill(document.body, element("div", "door", card));
  const inputs = [...fields.querySelectorAll("input")];
  (inputs.find((it) => !it.value) ?? inputs[0]).focus();
}

/** @param {string} name @param {Door} door @param {string} fault @returns {Promise<Player>} */
export function askPlayer(name, door, fault) {
  const named = element("input", {
    value: name,
    required: true,
    maxLength: 32,
    autocomplete: "off",
  });
  const secret = secretInput();
  return new Promise((resolve) => {
    const fields = form(
      () => resolve({ name: named.value.trim(), password: secret.value.trim() }),
      field("Your name", named),
      door.has_password && field("Password", secret),
      element("button", "primary", "Join"),
    );
    const lead =
      "Get away from an enemy who knows only what he has seen and heard. You need a keyboard and a mouse.";
    showDoor(lead, fault, fields, [
      "#console",
      door.is_hosted ? "Running the game? Open the console" : "",
    ]);
  });
}

/** @param {string} fault @returns {Promise<string>} */
export function askToken(fault) {
  const secret = secretInput();
  return new Promise((resolve) => {
    const fields = form(
      () => resolve(secret.value.trim()),
      field("Admin token", secret),
      element("button", "primary", "Open the console"),
    );
    showDoor("The server said where its admin token is when it started.", fault, fields, [
      "#",
      "Join as a player",
    ]);
  });
}

function secretInput() {
  return element("input", { type: "password", required: true, autocomplete: "current-password" });
}
