// Review: the mistakes of the open game, one by one, each as a puzzle before anything is told of it.

/** @import { Side } from "../types.js" */
import { lineEnd, nodesAlong } from "../state/tree.js";
import { PractiseMode } from "./practise.js";

export class ReviewMode extends PractiseMode {
  name = "review";
  /** Whose mistakes. By default they are those of all who are people. @type {Side | undefined} */
  side;
  /** How many have been passed. */
  place = 0;

  start() {
    this.flipped = this.app.desk.game.flipped;
    return this.app.reviewer.start();
  }

  /** Each with its ply, from 1. They are not known until the game has been reviewed. */
  mistakes() {
    const { desk, reviewer } = this.app;
    const line = nodesAlong(desk.part().root, lineEnd(desk.part().root));
    const isOwn = (/** @type {Side} */ side) =>
      this.side ? side === this.side : !desk.game.play?.engines.includes(side);
    return reviewer.review()?.moves.flatMap(({ judgement, title }, place) => {
      const side = line[place + 1].ply?.side;
      return judgement && judgement !== "inaccuracy" && side && isOwn(side)
        ? { ply: place + 1, title, judgement }
        : [];
    });
  }

  settle() {
    const mistake = this.mistakes()?.[this.place];
    if (!mistake) return;
    this.choose({ games: { ids: [this.app.desk.game.id] }, ply: mistake.ply });
    super.settle();
  }

  /** Until there is a mistake to show, the board has the game's own position. */
  hand() {
    return super.hand() ?? this.app.onlooker();
  }

  advance() {
    this.place++;
    this.practice = null;
    this.rest();
  }
}
