// The review of a game: the graph of winning chances, and what is said of each move that stands out.

/** @import { AnalyseMode } from "../modes/analyse.js" */
/** @import { Commands } from "../state/commands.js" */
/** @import { Desk } from "../state/desk.js" */
/** @import { Reviewer } from "../state/review.js" */
/** @import { GameReview, MoveReview, Side } from "../types.js" */
/** @import { Child } from "./dom.js" */
import { capitalised, isChess, nameOf, SIDES } from "../state/game.js";
import { isMainLine, mainLine } from "../state/tree.js";
import { button, card, faint, primary, progress, row } from "./controls.js";
import { html, svg } from "./dom.js";
import { REPEATS } from "./game.js";

const [WIDTH, HEIGHT] = [400, 80];
const JUDGEMENTS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

/** @type {(move: MoveReview) => string | null} */
const toneOf = ({ judgement, praise }) => judgement ?? (praise && "praised");

/** Of the main line's move at a ply, from 0. @type {(desk: Desk, ply: number) => Side} */
const moverAt = (desk, ply) => SIDES[(ply + Number(desk.part().root.children[0].ply?.side === "black")) % 2];

/** @type {(reviewer: Reviewer, desk: Desk, act: Commands) => Child} */
export function reviewCard(reviewer, desk, act) {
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
        html("small", { class: "faint" }, ` ${nameOf(desk.part(), moverAt(desk, ply))}`),
        ` ${move.gist ?? ""}`,
      ],
      () => desk.goTo(mainLine(ply + 1)),
      {
        "aria-current": now === ply + 1 && "true",
      },
    );
  const practise = (/** @type {Side} */ color) => {
    const isPuzzle = (/** @type {MoveReview} */ { judgement }, /** @type {number} */ ply) =>
      judgement && judgement !== "inaccuracy" && moverAt(desk, ply) === color;
    return (
      isChess(desk.part().variant) &&
      !desk.game.play?.engines.includes(color) &&
      review.moves.some(isPuzzle) &&
      button(`Go through ${capitalised(color)}'s mistakes`, () => act.review(color))
    );
  };
  const left = review.leftBook === null ? undefined : review.moves[review.leftBook - 1];
  return card(
    "Review",
    graph(desk, review, now),
    scorecard(desk, review),
    SIDES.map(practise),
    left && faint(`${left.title} left the book.`),
    html(
      "div",
      { class: "reasons" },
      review.moves.flatMap((move, ply) => (toneOf(move) ? reason(move, ply) : [])),
    ),
  );
}

/** @type {(desk: Desk, review: GameReview, now: number) => SVGElement} */
function graph(desk, { moves }, now) {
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

/** @type {(desk: Desk, review: GameReview) => HTMLElement} */
function scorecard(desk, { accuracy, looksLike, moves }) {
  const cells = (/** @type {string} */ tag, /** @type {string[]} */ texts) =>
    html(
      "tr",
      {},
      texts.map((text) => html(tag, {}, text)),
    );
  const isRated = looksLike.some(Boolean);
  const rows = SIDES.map((side, place) => {
    const own = moves.filter((_, ply) => moverAt(desk, ply) === side);
    const counts = Object.keys(JUDGEMENTS).map((kind) =>
      String(own.filter(({ judgement }) => judgement === kind).length),
    );
    return cells("td", [
      nameOf(desk.part(), side),
      accuracy[place] === null ? "–" : `${accuracy[place].toFixed()}%`,
      ...(isRated ? [String(looksLike[place] ?? "–")] : []),
      ...counts,
    ]);
  });
  const heads = Object.entries(JUDGEMENTS).map(([kind, sign]) =>
    html("th", { class: kind, "aria-label": kind }, sign),
  );
  return html(
    "table",
    { class: "scorecard" },
    html("tr", {}, html("td"), html("th", {}, "Accuracy"), isRated && html("th", {}, "Plays like"), heads),
    rows,
  );
}

/** What the review says of the move that is shown. The lines that prove it are stepped through on the board. @type {(reviewer: Reviewer, mode: AnalyseMode) => Child} */
export function verdict(reviewer, mode) {
  const [{ desk }, review, move, lines] = [
    mode,
    reviewer.review(),
    reviewer.ofMove(),
    reviewer.lines.fresh(),
  ];
  if (!review || !isMainLine(desk.path)) return false;
  const faults = review.moves.flatMap(({ judgement }, ply) => (judgement ? ply + 1 : []));
  const [from, next] = [desk.path.slice(0, -1), faults.find((ply) => ply > desk.path.length)];
  const name = move?.remark?.split(".")[0] ?? (move?.judgement && capitalised(move.judgement));
  const target = next ?? faults[0];
  const onward =
    target !== undefined &&
    target !== desk.path.length &&
    button(next ? "Next mistake" : "First mistake", () => desk.goTo(mainLine(target)), REPEATS);
  if (!move || !name) return onward && row(onward);
  const { title, gist, claim } = move;
  const [better] = lines?.better ?? [];
  return html(
    "div",
    { id: "verdict" },
    html("p", {}, html("b", { class: toneOf(move) }, `${title} ${name}.`), ` ${gist ?? ""}`),
    row(
      lines &&
        lines.proof.length > 0 &&
        button("Show", () =>
          mode.lookInto(lines.proof, Math.max(1, claim?.ply ?? 1), from, {
            reason: `${title} ${gist}`,
            claim,
          }),
        ),
      lines &&
        better &&
        button(`Better: ${better.san}`, () =>
          mode.lookInto(lines.better, 1, from, { reason: `${better.san} was better than ${title}` }),
        ),
      onward,
    ),
    move.findability && faint(move.findability),
  );
}
