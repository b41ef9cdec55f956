// The data that the page is given, and its own shared shapes. X is east and Z is south.

/** In steps of 5 cm. */
export type Point = [x: number, z: number];
/** Each point as its steps from the one before, x and z in turn. */
export type PackedLine = number[];
/** Each value with the second from which it held. */
export type Timeline<T> = [seconds: number, value: T][];
/** In metres. */
export type Box = [west: number, north: number, east: number, south: number];

export interface ChartData {
  size: [number, number];
  credit: string;
  /** A grey picture, and the metres between its pixels. */
  shade: string;
  shadeStep: number;
  lines: Record<string, PackedLine[]>;
  roads: [kind: string, width: number, line: PackedLine][];
  trees: PackedLine;
  gates: { index: number; ends: [Point, Point]; isOpen: boolean }[];
  lamps: Point[];
  names: [string, Point][];
  hq: Point;
  hulls: Record<string, [width: number, length: number] | undefined>;
  flareRadius: number;
  searchRadius: number;
}

export interface Member {
  id: number;
  name: string;
  unit: string;
  kind: "person" | "vehicle" | "dog" | "aircraft" | "flare";
  model: string;
}

/** In metres and radians. `dx` and `dz` lead to the end of a beam or a shot. */
export interface Figure {
  who: Member;
  x: number;
  z: number;
  heading: number;
  flags: number;
  dx: number;
  dz: number;
}

export interface Moves {
  came?: Member[];
  gone?: number[];
  /** An ID, and what to add to each part of its mark. */
  moved: number[][];
}

export interface Solids {
  gates: Record<number, boolean | undefined>;
  gaps: Point[];
  obstacles: Point[][];
}

export interface Post {
  at: Point;
  heard: number;
  strength: number;
  task: [order: string, at: Point] | null;
}

/** The middles of square cells, in bands from the likeliest. */
export interface Heat {
  side: number;
  bands: Point[][];
}

export interface Hunt {
  daylight: Timeline<number>;
  alert: Timeline<string>;
  beliefs: Timeline<{ at: Point; radius: number; seen: number }[]>;
  heat: Timeline<Heat>;
  goals: Timeline<Point[]>;
  solids: Timeline<Solids>;
  posts: Record<string, Timeline<Post>>;
  states: Record<string, Timeline<string>>;
  signs: { kind: string; from: number; until: number; at: Point; to: Point | null }[];
}

export interface Chain {
  seconds: number;
  kind: "order" | "report" | "lost";
  title: string;
  about: string[];
  at: Point | null;
  steps: [seconds: number, text: string][];
}

export interface Turn {
  seconds: number;
  words: string;
  /** In metres. */
  at: [number, number] | null;
  is_minor: boolean;
}

export interface Summary {
  title: string;
  setting: string;
  span: [number, number];
  outcome: string;
  facts: [string, string][];
  men: [name: string, fate: string, secondsHunted: number][];
  nearMisses: Turn[];
  turns: Turn[];
}

export interface Round {
  summary: Summary;
  /** Seven numbers for each key: its tick and its mark, less those of the key before. */
  tracks: (Member & { keys: number[] })[];
  hunt: Hunt;
  chains: Chain[];
}

export interface Lobby {
  is_paused: boolean;
  waiting: [ready: number, wanted: number] | null;
  has_review: boolean;
}

/** What a player has been told. A frame holds only the parts that have changed. */
export interface Told {
  round: { number: number; title: string };
  lobby: Lobby;
  captions: string[];
  status: {
    life: string;
    health: number;
    weapon: string | null;
    has_radio: boolean;
    work: string | null;
  } | null;
  solids: Solids;
  mission: {
    title: string | null;
    objectives: { text: string; state: string; note: string }[];
    own: string | null;
    comrades: string[];
  };
  is_over: boolean;
  goals: [at: Point, radius: number][];
  team: [name: string, life: string, at: Point][];
  said: [tick: number, text: string][];
  grid: string | null;
  daylight: number;
}

export interface Frame extends Partial<Told> {
  tick: number;
  moves: Moves;
  sounds?: [sound: string, at: Point][];
}

/** The answer to `GET /v1/picture`. */
export interface Picture {
  round: number;
  scene: string;
  scenario: string;
  choice: string;
  difficulty: string;
  seed: string;
  tick: number;
  title: string | null;
  lobby: Lobby;
  is_jammed: boolean;
  tick_ms: number;
  dropped_ticks: number;
  trouble: string | null;
  moves: Moves;
  /** Those that can be given orders. */
  units: string[];
  latest: { hunt: Hunt; chains: Chain[] };
}

/** All that one frame draws. */
export interface Scene {
  seconds: number;
  daylight: number;
  figures: Figure[];
  solids?: Solids;
  /** A player has none. */
  hunt?: Hunt;
  /** Where escapees have been, and in a review where they will go. Each is x and z in turn, in metres. */
  trails?: number[][];
  routes?: number[][];
  /** The unit that is picked out. */
  chosen?: string | null;
  /** The player's own name. */
  own?: string;
}

export type View = "truth" | "hq" | "both" | "split";
