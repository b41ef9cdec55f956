// The map's colours, by day and by night.

/** Each by day and by night. */
const GROUND = {
  land: ["#d3dfb9", "#29363d"],
  field: ["#e9e3b6", "#363f41"],
  wood: ["#a5c592", "#1c322f"],
  crown: ["#8bb47b", "#27453c"],
  tuft: ["#bccc9f", "#36464c"],
  steep: ["#bfae96", "#443f42"],
  water: ["#b9dcec", "#24466a"],
  deep: ["#93c2de", "#132840"],
  contour: ["#b3bd96", "#37474e"],
  kerb: ["#91877a", "#1a2227"],
  main: ["#f8dc96", "#7b7766"],
  minor: ["#fffdf6", "#5d6871"],
  track: ["#e9dcc3", "#4b5358"],
  tunnel: ["#c9c6b8", "#39444b"],
  path: ["#a8794a", "#8a7d68"],
  building: ["#c09a86", "#67606c"],
  eaves: ["#8d6a58", "#8e8696"],
  wall: ["#4a4654", "#cfd3dc"],
  fence: ["#4f5d78", "#b4c2d6"],
  hedge: ["#4d8547", "#468060"],
  cliff: ["#8a5a2b", "#a88a68"],
  beyond: ["#dfe3dc", "#10161b"],
  ink: ["#28303a", "#e6ebf0"],
  halo: ["#f6f8f0", "#131b21"],
  escapee: ["#e2590b", "#ffab40"],
  own: ["#b93a00", "#fff3c4"],
  hunter: ["#1d4e9e", "#7db8ff"],
  down: ["#7b8087", "#8a939c"],
  hq: ["#b3126e", "#ff7ac0"],
  goal: ["#00796f", "#38e0c8"],
  alarm: ["#d0021b", "#ff5d5d"],
};

/** @typedef {Record<keyof typeof GROUND, string> & { isDark: boolean }} Palette */

/** @type {Map<number, Palette>} */
const palettes = new Map();

/**
 * Half way between the two would have no contrast, so dusk only tints the nearer one.
 * @param {number} daylight From 0 to 1.
 */
export function paletteFor(daylight) {
  const share = daylight > 0.9 ? 0 : daylight >= 0.5 ? 0.16 : daylight > 0.1 ? 0.95 : 1;
  const colours = Object.entries(GROUND).map(([name, ends]) => [name, blend(ends, share)]);
  const palette = palettes.get(share) ?? { ...Object.fromEntries(colours), isDark: share > 0.5 };
  palettes.set(share, palette);
  return /** @type {Palette} */ (palette);
}

/** @param {string[]} ends @param {number} share */
function blend(ends, share) {
  const channels = [1, 3, 5].map((at) => {
    const [day, night] = ends.map((colour) => parseInt(colour.slice(at, at + 2), 16));
    return Math.round(day + (night - day) * share);
  });
  return `#${channels.map((it) => it.toString(16).padStart(2, "0")).join("")}`;
}
