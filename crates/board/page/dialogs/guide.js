// A short lesson in each of the games that people do not know. The rules themselves draw its pictures.

/** @import { App } from "../state/app.js" */
/** @import { Picture } from "../state/scene.js" */
/** @import { Variant } from "../types.js" */
import { Entry } from "../state/entry.js";
import { sceneOf, still } from "../state/scene.js";

/** `fen` is the usual start if there is none, and `steps` are those taken in it. @typedef {{title: string, text: string, fen: string | null, steps: string[]}} Lesson */

/** A mark on the board, as a class of `board.css`, and its meaning. @typedef {[kind: string, meaning: string]} Key */

/** @type {Partial<Record<Variant, {aim: string, legend: Key[], lessons: Lesson[]}>>} */
export const GUIDES = {
  turfwars: {
    aim: "Soccer with chess pieces: kick the ball into an empty square of the other goal.",
    legend: [
      ["move", "Move"],
      ["capture", "Capture"],
      ["kick", "Kick"],
      ["scores", "Scores, or leads to a kick that does"],
      ["own-goal", "Own goal"],
    ],
    lessons: [
      {
        title: "Kick off",
        text: "Black places the ball on a centre square, and then White moves. Pieces move and capture as in chess, but there is no check: the king is just another piece.",
        fen: null,
        steps: [],
      },
      {
        title: "Take the ball",
        text: "A piece that arrives on the ball’s square holds it, and carries it along. To win it back, capture the holder.",
        fen: "rnbqkbnr/8/8/8/8/8/8/RNBQKBNR w d4",
        steps: ["d1"],
      },
      {
        title: "Move, then kick",
        text: "The holder may kick after its move, or instead of one. The ball goes the way that the kicker moves, onto an empty square or to a teammate.",
        fen: "rnbqkbnr/8/8/8/8/2N5/8/R1BQKBNR w e4",
        steps: ["c3", "e4"],
      },
      {
        title: "Score",
        text: "A goal is a kick that lands on an empty goal square. Carrying the ball in scores nothing. A match has two halves, and a turn that outlasts its timer concedes a goal.",
        fen: "r1b1kb1r/8/5n2/8/1R6/8/8/1NBQKBNR w b4",
        steps: ["b4", "d4"],
      },
    ],
  },
  trid: {
    aim: "Chess on three levels and four small attack boards. Checkmate wins.",
    legend: [
      ["move", "Move"],
      ["capture", "Capture"],
      ["plumb", "Lies over or under the pointer"],
      ["knob", "Takes up an attack board"],
    ],
    lessons: [
      {
        title: "Climb as you go",
        text: "Seen from above, a piece moves as in chess, and it may change one level with each step. This pawn can stay on the bottom level, or climb to the middle one.",
        fen: null,
        steps: ["d3"],
      },
      {
        title: "Keep to one direction",
        text: "A rook, bishop or queen repeats the very same step, flat, rising or falling. A rook can also go straight up or down.",
        fen: "8/8/2k5/8/8/8/8/8/8/8/8/8/8/8/3R4/8/5K2/8 c2u,f2u,c17u,f17u w - 0 1",
        steps: ["d4"],
      },
      {
        title: "Move an attack board",
        text: "An attack board that is empty, or holds just one pawn, can move in place of a piece. Take it up by its knob, and hang it above or below any free corner.",
        fen: "8/8/2k5/8/8/8/8/8/8/8/8/8/8/8/8/8/1P3K2/8 c2u,f2u,c17u,f17u w - 0 1",
        steps: ["@c2"],
      },
    ],
  },
};

export class Guide {
  /** @readonly */
  name = "guide";
  /** The lesson that is shown. */
  page = 0;

  /**
   * @param {Variant} variant
   * @param {(Lesson & {picture: Picture})[]} lessons
   */
  constructor(variant, lessons) {
    this.variant = variant;
    this.lessons = lessons;
  }

  /** @type {(app: App, variant: Variant) => Promise<void>} */
  static async open(app, variant) {
    const illustrated = (GUIDES[variant]?.lessons ?? []).map(async (lesson) => {
      const scene = await sceneOf({ variant, fen: lesson.fen, moves: [] });
      const entry = new Entry(scene.routes);
      entry.retake(lesson.steps);
      const picture = {
        ...still(scene),
        placement: entry.preview(scene.placement),
        chosen: entry.chosen,
        offered: entry.offered(),
      };
      return { ...lesson, picture };
    });
    app.dialog = new Guide(variant, await Promise.all(illustrated));
  }
}
