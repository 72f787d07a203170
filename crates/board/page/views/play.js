// The panel of Play.

/** @import { PlayMode } from "../modes/play.js" */
/** @import { Commands } from "../state/commands.js" */
/** @import { Game, Play } from "../state/game.js" */
/** @import { Seen } from "../state/scene.js" */
/** @import { OwnRating } from "../types.js" */
/** @import { Child } from "./dom.js" */
import { CLOCKS, STRENGTHS } from "../dialogs/new-game.js";
import { dial } from "../state/clock.js";
import { capitalised, isBlank, nameOf, other, SIDES, UNRATED, VARIANTS } from "../state/game.js";
import { resultText } from "../state/match.js";
import { button, faint, primary, row } from "./controls.js";
import { html } from "./dom.js";
import { choices, REPEATS } from "./game.js";
import { ratingPlot } from "./plot.js";

/** @type {(mode: PlayMode) => string} */
function state({ desk: { game }, interval, live, isStandingBy }) {
  const [ending, picture] = [game.play?.ending ?? interval, live?.picture()];
  if (!game.play) return "This game is not being played";
  if (ending) return ending.reason;
  if (isStandingBy) return "Paused: another tab has this game";
  if (!picture) return "";
  const { scene, chosen, offered, touched } = picture;
  const side = capitalised(scene.placement.turn);
  if (game.play.engines.includes(scene.placement.turn))
    return `${nameOf(game.parts[game.parts.length - 1], scene.placement.turn)} is thinking`;
  if (offered.some(({ kind }) => kind === "kick"))
    return chosen.length > 0 ? `${side} may kick` : `${side} places the ball`;
  if (touched) return `${side} has touched ${touched.replace("@", "the board on ")}`;
  if (!scene.check) return `${side} to move`;
  return scene.placement.ball
    ? `${side} to move. ${capitalised(other(scene.placement.turn))} threatens a goal`
    : `${side} is in check`;
}

/** The score of a match, and the time left in its half. @type {(game: Game) => Child[]} */
export function half(game) {
  if (!game.play?.match) return [];
  const [{ score }, [first, second]] = [game.play.match, SIDES.map((side) => nameOf(game.parts[0], side))];
  const half = score.secondHalf ? "Second half" : "First half";
  const period = score.ending ? "Full time" : game.play.ending ? `Ended in the ${half.toLowerCase()}` : half;
  return [
    html("b", { id: "goals" }, `${first} ${resultText(game.parts)} ${second}`),
    html(
      "span",
      {},
      html("span", { id: "half-name" }, period),
      " ",
      html("b", { id: "half-clock", role: "timer" }, dial(score.left)),
    ),
  ];
}

/** @type {(state: {mode: PlayMode, scene: Seen | null, rating: OwnRating | null, canReview: boolean}, act: Commands) => Child[]} */
export function playStatus({ mode, scene, rating, canReview }, act) {
  const { game } = mode.desk;
  const { play } = game;
  const news = html(
    "p",
    { role: "status", class: "status" },
    html("b", { id: "result" }, play?.ending && resultText(game.parts)),
    " ",
    html("span", { id: "state" }, state(mode)),
  );
  if (!play) return [news, row(primary("Play from here", act.playFromHere))];

  const takeBack = button("Take back", () => mode.takeBack(), {
    disabled: mode.takeBackTo() === null,
    ...REPEATS,
  });
  const isRatable = play.human && play.engines.length === 1;
  const standing =
    isRatable &&
    html("span", { id: "rated" }, play.unrated ? `Unrated: ${UNRATED[play.unrated]}.` : "Rated.");
  if (play.ending) {
    const counted = rating?.history.find(({ id }) => id === game.id);
    const change = counted && counted.after - counted.before;
    return [
      html(
        "div",
        { id: "end" },
        html("h2", {}, headline(play)),
        counted &&
          html(
            "p",
            { id: "rating" },
            "Your rating: ",
            html("b", {}, String(counted.after)),
            ` (${Number(change) < 0 ? "−" : "+"}${Math.abs(Number(change))})`,
          ),
      ),
      news,
      html(
        "div",
        { class: "row", "data-key": "afterward" },
        button("Rematch", act.rematch),
        canReview
          ? primary("Review", () => act.review())
          : primary("Analyse the game", () => act.enter("analyse")),
        button("New game", act.newGame),
      ),
      rating && counted && ratingPlot(rating),
      html("div", { class: "head" }, faint(!counted && standing), takeBack),
    ];
  }

  const name = [
    scene?.opening?.name ?? VARIANTS[mode.desk.part().variant],
    play.tournament && "tournament rules",
  ];
  const about = faint(`${name.filter(Boolean).join(", ")}. `, standing);
  if (isBlank(game) && !play.unrated && !play.clock && !play.tournament && play.engines[0] === "black")
    return [
      news,
      ...lobby(Number(play.level), act),
      faint("Choose a clock, or just make a move. ", standing),
    ];
  const cannot = mode.people().length === 0;
  return [
    news,
    choices(mode.hand()),
    row(
      mode.isStandingBy
        ? primary("Go on here", () => mode.proceed())
        : button("Hint", () => mode.hint(), { disabled: !mode.canHint() }),
      takeBack,
      button("Draw", () => mode.offerDraw(), { disabled: cannot || play.match !== null, class: "apart" }),
      button("Resign", () => mode.resign(), { disabled: cannot }),
    ),
    about,
  ];
}

/** @param {Play} play */
function headline({ ending, engines, match }) {
  if (!ending?.winner) return "A draw";
  if (engines.length === 1) return engines[0] === ending.winner ? "You lost" : "You won";
  return match ? "Full time" : `${capitalised(ending.winner)} won`;
}

/** What a game that has not begun offers. @type {(level: number, act: Commands) => Child[]} */
const lobby = (level, act) => [
  html(
    "div",
    { class: "row", role: "group", "aria-label": "Strength" },
    Object.entries(STRENGTHS).map(([name, rating]) =>
      button(name, () => act.quickStart(rating), { "aria-pressed": String(rating === level) }),
    ),
  ),
  html(
    "div",
    { class: "row", role: "group", "aria-label": "Clock" },
    CLOCKS.map((clock) => button(clock.join("+"), () => act.quickStart(level, clock))),
  ),
];
