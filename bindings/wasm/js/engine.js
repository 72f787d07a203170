// The typed API. Times are in milliseconds. Scores are for the side to move, and a pawn is about 100.

/** @import { Message } from "./serve.js" */
import { ANSWER, CANCEL, PROGRESS, REQUEST } from "./runtime.js";
import { GIVEN } from "./serve.js";

/** @typedef {"chess" | "chess960" | "turfwars" | "trid"} Variant */
/** Moves are in UCI's notation, or as people write them. @typedef {{variant?: Variant, fen?: string, moves?: string[]}} Position */
/** A clock is the mover's time left, and its increment. @typedef {{time?: number, depth?: number, nodes?: number, mate?: number, clock?: [number, number]}} Limits */
/** @typedef {{cp: number} | {mate: number}} Score */
/** @typedef {{rank: number, depth: number, score: Score, nodes: number, time: number, moves: string[], san: string[]}} Line */
/** There is no move if the game is over. @typedef {{move: string | null, san: string | null, ponder: string | null, lines: Line[]}} Choice */
/** @typedef {{uci: string, san: string}} Move */
/** @typedef {{fen: string, turn: "white" | "black", moves: Move[], ending: {result: string, rule: string} | null}} Description */
/**
 * @typedef {object} ReviewedMove
 * @property {number} ply
 * @property {string} san
 * @property {Score | null} score White's.
 * @property {"inaccuracy" | "mistake" | "blunder" | null} judgement
 * @property {string | null} best
 * @property {string | null} line
 * @property {string | null} reason
 * @property {string | null} praise
 * @property {string | null} motif
 * @property {boolean} book
 * @property {{rating: number, share: number} | null} findable
 * @property {object[]} claims
 */
/**
 * @typedef {object} Review
 * @property {string} white
 * @property {string} black
 * @property {string} result
 * @property {string | null} eco
 * @property {string | null} opening
 * @property {number | null} leftBook
 * @property {Record<"white" | "black", number | null>} accuracy
 * @property {Record<"white" | "black", number | null>} looksLike
 * @property {ReviewedMove[]} moves
 */
/**
 * @typedef {object} Port
 * @property {(message: Message) => void} post
 * @property {(hear: (message: Message | string) => void, fail: (error: Error) => void) => void} listen
 * @property {(isBusy: boolean) => void} hold
 * @property {() => void} close
 */

/** It does one thing at a time, in the order of asking. `createEngine` makes one. */
export class Engine {
  #port;
  #count = 0;
  /** @type {Map<number, {resolve: (answer: any) => void, reject: (error: unknown) => void, tell?: (line: Line) => void}>} */
  #waiting = new Map();
  /** @type {Error | undefined} */
  #failure;

  /** @param {Port} port */
  constructor(port) {
    this.#port = port;
    port.listen(
      (message) => typeof message === "string" || this.#hear(message),
      (error) => this.#fail(error),
    );
  }

  /** Sets a UCI option, such as Hash or Seed. @type {(name: string, value: string | number | boolean) => Promise<string | null>} */
  setOption(name, value) {
    return this.#ask({ do: "setOption", name, value });
  }

  /** Plays with another network, such as the large one. @param {BufferSource | URL | string} source Its bytes, or their address. */
  async loadNetwork(source) {
    if (typeof source === "string" || source instanceof URL) {
      const response = await fetch(source);
      if (!response.ok) throw new Error(`${source} cannot be fetched: status ${response.status}`);
      source = await response.arrayBuffer();
    }
    const network = ArrayBuffer.isView(source)
      ? new Uint8Array(source.buffer, source.byteOffset, source.byteLength)
      : new Uint8Array(source);
    this.#port.post({ kind: REQUEST, number: 0, network });
    await this.setOption("EvalFile", GIVEN);
  }

  /** @returns {Promise<null>} */
  newGame() {
    return this.#ask({ do: "newGame" });
  }

  /** @type {(position?: Position) => Promise<Description>} */
  describe(position) {
    return this.#ask({ do: "describe", position });
  }

  /** @type {(position?: Position) => Promise<Move[]>} */
  async legalMoves(position) {
    return (await this.describe(position)).moves;
  }

  /**
   * At full strength, or at the rating `level`, and with `human` as a person would. With no limit it takes a second.
   * @param {Position} [position]
   * @param {Limits & {level?: number, human?: boolean, signal?: AbortSignal}} [options]
   * @returns {Promise<Choice>}
   */
  move(position, { level, human, signal, ...limits } = {}) {
    return this.#ask({ do: "move", position, limits, level, human }, signal);
  }

  /**
   * Each best line as it is found. With no limit it goes on until the loop is left, or the signal is aborted.
   * @param {Position} [position]
   * @param {Limits & {lines?: number, signal?: AbortSignal}} [options]
   * @returns {AsyncGenerator<Line, void>}
   */
  async *analyse(position, { lines, signal, ...limits } = {}) {
    const leaving = new AbortController();
    const signals = AbortSignal.any(signal ? [signal, leaving.signal] : [leaving.signal]);
    /** @type {ReadableStream<Line>} */
    const stream = new ReadableStream({
      start: (queue) =>
        void this.#ask({ do: "analyse", position, limits, lines }, signals, (line) =>
          queue.enqueue(line),
        ).then(
          () => queue.close(),
          (error) => (signals.aborted ? queue.close() : queue.error(error)),
        ),
    });
    try {
      for (let reader = stream.getReader(), next; !(next = await reader.read()).done;) yield next.value;
    } finally {
      leaving.abort();
    }
  }

  /** The static evaluation of each, or with a depth that of a search. @type {(fens: string[], options?: {variant?: Variant, depth?: number}) => Promise<Score[]>} */
  evaluate(fens, options) {
    return this.#ask({ do: "evaluate", fens, ...options });
  }

  /**
   * Judges each move of a game of chess, with its reason.
   * @param {string} pgn
   * @param {{nodes?: number, signal?: AbortSignal}} [options] It searches 100,000 nodes a position, or so many.
   * @returns {Promise<Review>}
   */
  review(pgn, { nodes, signal } = {}) {
    return this.#ask({ do: "review", pgn, nodes }, signal);
  }

  close() {
    this.#port.close();
    this.#fail(new Error("the engine is closed"));
  }

  /** @type {(request: object, signal?: AbortSignal, tell?: (line: Line) => void) => Promise<any>} */
  async #ask(request, signal, tell) {
    signal?.throwIfAborted();
    if (this.#failure) throw this.#failure;
    const [number, text] = [++this.#count, JSON.stringify(request)];
    const cancel = () => {
      this.#port.post({ kind: CANCEL, number });
      this.#waiting.get(number)?.reject(signal?.reason);
    };
    signal?.addEventListener("abort", cancel);
    this.#port.hold(true);
    try {
      return await new Promise((resolve, reject) => {
        this.#waiting.set(number, { resolve, reject, tell });
        this.#port.post({ kind: REQUEST, number, text });
      });
    } finally {
      signal?.removeEventListener("abort", cancel);
      this.#waiting.delete(number);
      this.#port.hold(this.#waiting.size > 0);
    }
  }

  /** @param {Message} message */
  #hear({ kind, number, text = "" }) {
    const asker = this.#waiting.get(number);
    if (kind === PROGRESS) asker?.tell?.(JSON.parse(text));
    else if (kind === ANSWER) asker?.resolve(JSON.parse(text));
    else asker?.reject(new Error(text));
  }

  /** @param {Error} error */
  #fail(error) {
    this.#failure ??= error;
    for (const { reject } of this.#waiting.values()) reject(error);
  }
}
