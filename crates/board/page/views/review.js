// The review of a game: the graph of winning chances, and what is said of each move that stands out.

/** @import { AnalyseMode } from "../modes/analyse.js" */
/** @import { App } from "../state/app.js" */
/** @import { GameReview, MoveReview, Side } from "../types.js" */
/** @import { Child } from "./dom.js" */
import { nameOf, SIDES } from "../state/game.js";
import { isMainLine, mainLine } from "../state/tree.js";
import { button, card, faint, primary, progress } from "./controls.js";
import { html, svg } from "./dom.js";
import { line } from "./game.js";

const [WIDTH, HEIGHT] = [400, 80];
const JUDGEMENTS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

/** @type {(move: MoveReview) => string | null} */
const toneOf = ({ judgement, praise }) => judgement ?? (praise && "praised");

/** Of the main line's move at a ply, from 0. @type {(app: App, ply: number) => Side} */
const moverAt = ({ desk }, ply) =>
  SIDES[(ply + Number(desk.part().root.children[0].ply?.side === "black")) % 2];

/** @type {(app: App) => Child} */
export function reviewCard(app) {
  const { reviewer, desk } = app;
  const [review, { state = "none", share = 0 }] = [reviewer.review(), reviewer.state ?? {}];
  if (!reviewer.isPossible()) return false;
  if (!review)
    return card(
      "Review",
      state === "none"
        ? primary("Review the game", () => reviewer.start())
        : progress("Reviewing the game", share),
    );

  const now = isMainLine(desk.path) ? desk.path.length : -1;
  const reason = (/** @type {MoveReview} */ move, /** @type {number} */ ply) =>
    button(
      [
        html("b", { class: toneOf(move) }, move.title),
        html("small", { class: "faint" }, ` ${nameOf(desk.part(), moverAt(app, ply))}`),
        ` ${move.remark?.replace(/^(Inaccuracy|Mistake|Blunder)\. /, "")}`,
      ],
      () => desk.goTo(mainLine(ply + 1)),
      {
        "aria-current": now === ply + 1 && "true",
      },
    );
  const practise = (/** @type {Side} */ color) => {
    const isPuzzle = (/** @type {MoveReview} */ { judgement }, /** @type {number} */ ply) =>
      judgement && judgement !== "inaccuracy" && moverAt(app, ply) === color;
    const [name, games] = [nameOf(desk.part(), color), { ids: [desk.game.id], color }];
    return (
      !desk.game.play?.engines.includes(color) &&
      review.moves.some(isPuzzle) &&
      button(`Practise ${color === "white" ? "White" : "Black"}'s mistakes`, () =>
        app.enter("practise").choose({ games, early: true }, `Mistakes in one game, by ${name}`),
      )
    );
  };
  const left = review.leftBook === null ? undefined : review.moves[review.leftBook - 1];
  const made = card(
    "Review",
    graph(app, review, now),
    scorecard(app, review),
    left && faint(`${left.title} left the book.`),
    html(
      "div",
      { class: "reasons" },
      review.moves.flatMap((move, ply) => (toneOf(move) ? reason(move, ply) : [])),
    ),
    SIDES.map(practise),
  );
  made.classList.add("tall");
  return made;
}

/** @type {(app: App, review: GameReview, now: number) => SVGElement} */
function graph({ desk }, { moves }, now) {
  const across = (/** @type {number} */ plies) => (WIDTH * plies) / moves.length;
  const places = moves.map(({ chances }, ply) => [across(ply + 1), HEIGHT * (1 - chances / 100)]);
  const onclick = (/** @type {MouseEvent & {currentTarget: Element}} */ { clientX, currentTarget }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    desk.goTo(
      mainLine(Math.max(0, Math.min(moves.length, Math.round(((clientX - left) / width) * moves.length)))),
    );
  };
  return svg(
    "svg",
    {
      class: "graph",
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": "White's winning chances",
      onclick,
    },
    svg("polygon", { points: `0,${HEIGHT} 0,${HEIGHT / 2} ${places.join(" ")} ${WIDTH},${HEIGHT}` }),
    svg("path", { d: `M0 ${HEIGHT / 2}H${WIDTH}` }),
    now >= 0 && svg("path", { class: "cursor", d: `M${across(now)} 0v${HEIGHT}` }),
    moves.flatMap((move, ply) =>
      toneOf(move)
        ? svg("circle", { class: toneOf(move), cx: places[ply][0], cy: places[ply][1], r: 4 })
        : [],
    ),
  );
}

/** @type {(app: App, review: GameReview) => HTMLElement} */
function scorecard(app, { accuracy, looksLike, moves }) {
  const { desk } = app;
  const cells = (/** @type {string} */ tag, /** @type {string[]} */ texts) =>
    html(
      "tr",
      {},
      texts.map((text) => html(tag, {}, text)),
    );
  const rows = SIDES.map((side, place) => {
    const own = moves.filter((_, ply) => moverAt(app, ply) === side);
    const counts = Object.keys(JUDGEMENTS).map((kind) =>
      String(own.filter(({ judgement }) => judgement === kind).length),
    );
    return cells("td", [
      nameOf(desk.part(), side),
      accuracy[place] === null ? "–" : `${accuracy[place].toFixed()}%`,
      String(looksLike[place] ?? "–"),
      ...counts,
    ]);
  });
  const heads = Object.entries(JUDGEMENTS).map(([kind, sign]) =>
    html("th", { class: kind, title: kind }, sign),
  );
  return html(
    "table",
    { class: "scorecard" },
    html(
      "tr",
      {},
      html("th"),
      html("th", {}, "Accuracy"),
      html("th", { title: "The Lichess rapid rating that the moves look like" }, "Like, in Lichess rapid"),
      heads,
    ),
    rows,
  );
}

/** What the review says of the move that is shown, with the lines that prove it. @type {(app: App, mode: AnalyseMode) => Child} */
export function verdict({ reviewer, desk }, mode) {
  const [move, lines, from] = [reviewer.ofMove(), reviewer.lines.fresh(), desk.path.slice(0, -1)];
  if (!move?.remark || desk.glance) return false;
  const { claim } = move;
  return html(
    "div",
    { id: "verdict" },
    html(
      "p",
      {},
      html("b", { class: toneOf(move) }, move.title),
      ` ${move.remark} `,
      claim &&
        lines &&
        button("Show", () => mode.lookInto(lines.claimed, claim.ply, from, claim), { class: "link" }),
    ),
    lines &&
      lines.better.length > 0 &&
      html(
        "p",
        {},
        "Better: ",
        line(lines.better, (shown) => mode.lookInto(lines.better, shown, from)),
      ),
    move.findability && faint(move.findability),
  );
}
