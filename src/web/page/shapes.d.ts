// What the server and the page say to each other, and what the page stores. Times are in milliseconds.

export type Side = "white" | "black";
export type Variant = "chess" | "chess960" | "turfwars" | "trid";
export type Journey = [from: string, to: string];
export type Point = [x: number, y: number];

export interface Cell {
  name: string;
  file: number;
  rank: number;
  column: Point;
  peg: string | null;
  goal: boolean;
}

export interface Layout {
  men: Record<string, string>;
  turn: Side;
  ball: string | null;
  boards: { peg: string; above: boolean }[];
}

export interface Step {
  kind: "pick" | "move" | "capture" | "promote" | "kick" | "own-goal" | "say";
  target: string;
}

export interface Route {
  move: string;
  steps: Step[];
}

export interface Ending {
  winner: Side | null;
  reason: string;
}

export interface Frame {
  fen: string;
  placement: Layout;
  check: string | null;
  arrival: { number: number; san: string; journeys: Journey[]; taken: string | null } | null;
}

export interface View {
  cells: Cell[];
  worths: Record<string, number>;
  frames: Frame[];
  routes: Route[];
  ending: Ending | null;
  onTime: Ending;
}

export interface Played {
  variant: Variant;
  fen: string | null;
  moves: string[];
}

export interface Score {
  length: number;
  left: number;
  secondHalf: boolean;
  goals: [white: number, black: number];
  contempt: [white: number, black: number];
  longestTurn: number;
  usualTurn: number;
  ending: Ending | null;
}

/** The next score, with how a clock ended the point if one did, and whether the players now change colours. */
export interface Scored extends Score {
  stoppage: Ending | null;
  swap: boolean;
}

export interface Sheet {
  game: Played;
  tags: [name: string, value: string][];
  result: string;
  source: string | null;
}

export interface Player {
  name: string;
  engine: boolean;
}

/** Stored as it is. A change to it needs a new version, and a migration from this one. */
export interface Game extends Played {
  version: 1;
  id: string;
  /** When it began, in milliseconds since 1970. */
  date: number;
  players: Record<Side, Player>;
  /** The engine's rating, or null for full strength. */
  level: number | null;
  clock: (Record<Side, number> & { initial: number; increment: number }) | null;
  tournament: boolean;
  /** What the mover has touched, under touch-move. */
  touched: string | null;
  ending: Ending | null;
  /** A whole match of Turf Wars: its score, the time that this turn has taken, and the finished points. */
  match: { score: Score; turn: number; points: Sheet[] } | null;
  /** The PGN that it was loaded from, and the comment on each move. */
  source: string | null;
  comments: string[];
  flipped: boolean;
}

export interface Imported {
  titles: string[];
  flaw?: string;
  game?: Pick<Played, "variant" | "fen"> &
    Partial<Pick<Game, "moves" | "ending" | "comments" | "source"> & Record<Side, string | null>> & {
      warnings?: string[];
    };
}

export interface Line {
  journeys: Journey[];
  text: string;
  score: string;
  chances: number;
}

export interface Judged {
  chances: number;
  title: string;
  judgement: string | null;
  symbol: string | null;
  remark: string | null;
  line: string | null;
  journeys: Journey[];
}

export interface Review {
  scorecards: [white: string, black: string];
  moves: Judged[];
}

/** All that the board draws, but arrows. */
export interface Picture {
  cells: Cell[];
  placement: Layout;
  flipped: boolean;
  stacked: boolean;
  check: string | null;
  last: Journey[];
  /** The steps taken toward a move, and those that could come next. */
  chosen: Step[];
  offered: Step[];
}
