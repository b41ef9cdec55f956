// Builds the page's elements. Text only ever goes in as text.

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Partial<HTMLElementTagNameMap[Tag]>} traits A class, or properties.
 * @param {...Child} children
 */
export function element(tag, traits = "", ...children) {
  const made = document.createElement(tag);
  Object.assign(made, typeof traits === "string" ? { className: traits } : traits);
  fill(made, ...children);
  return made;
}

/** @param {Element} parent @param {...Child} children */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
}

/** @type {WeakMap<Element, string>} */
const sources = new WeakMap();

/**
 * Fills it only if `source` has changed, so that a button is not replaced under the pointer.
 * @param {Element} parent @param {unknown} source @param {() => Child[]} build
 */
export function refill(parent, source, build) {
  const text = JSON.stringify(source ?? null);
  if (sources.get(parent) === text) return;
  sources.set(parent, text);
  fill(parent, ...build());
}

/** @param {Element} parent @param {string} text */
export function setText(parent, text) {
  if (parent.textContent !== text) parent.textContent = text;
}

/** @param {string} text @param {() => unknown} onclick */
export function button(text, onclick, className = "") {
  return element("button", { type: "button", className, onclick }, text);
}

/** @param {string} text @param {HTMLElement} input */
export function field(text, input) {
  return element("label", "field", element("span", "", text), input);
}

/** @param {HTMLSelectElement} menu @param {string[]} names */
export function setOptions(menu, names) {
  refill(menu, names, () => names.map((name) => new Option(name, name)));
  return menu;
}

/** @param {() => unknown} submit @param {...Child} children */
export function form(submit, ...children) {
  const made = element("form", "stack", ...children);
  made.onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return made;
}

/**
 * Buttons of which one is down.
 * @template {string} Key
 * @param {[Key, string][]} choices @param {(key: Key) => void} onChoose
 */
export function switcher(choices, onChoose, className = "switcher") {
  const buttons = choices.map(([key, text]) => button(text, () => choose(key)));
  /** @param {Key} key */
  function choose(key) {
    buttons.forEach((it, index) => (it.ariaPressed = String(choices[index][0] === key)));
    onChoose(key);
  }
  return { root: element("div", className, ...buttons), choose };
}

/** A side panel with a tab for each page. @param {[string, HTMLElement][]} pages */
export function tabs(pages) {
  const body = element("div", "page");
  const bar = switcher(
    pages.map(([name]) => [name, name]),
    (name) => fill(body, pages.find((page) => page[0] === name)?.[1]),
    "tabs",
  );
  bar.choose(pages[0][0]);
  return { root: element("aside", "", bar.root, body), choose: bar.choose };
}

/** Each key, and what it does. @param {[string, string][]} keys */
export function keyList(keys) {
  const rows = keys.flatMap(([names, text]) => [
    element("dt", "", ...names.split(" ").map((name) => element("kbd", "", name))),
    element("dd", "", text),
  ]);
  return element("dl", "keys", ...rows);
}

/** @param {number} seconds */
export function clock(seconds) {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

/** The server's causes have no capital and no full stop. @param {unknown} cause */
export function sentence(cause) {
  const text = cause instanceof Error ? cause.message : String(cause);
  return text.charAt(0).toUpperCase() + text.slice(1) + (text.endsWith(".") ? "" : ".");
}

/** Reads JSON in gzip. @param {Blob} packed */
export function unpack(packed) {
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).json();
}
