// The coach's page: where a player loses points, and what to work on.

/** @import { CoachMode, Pupil } from "../modes/coach.js" */
/** @import { Commands } from "../state/commands.js" */
/** @import { Seen } from "../state/scene.js" */
/** @import { Example, Group, OwnRating, Priority, Weaknesses } from "../types.js" */
/** @import { Child } from "./dom.js" */
import { diagram } from "../board/diagram.js";
import { ME } from "../modes/coach.js";
import { counted } from "../modes/library.js";
import { address } from "../state/address.js";
import { capitalised } from "../state/game.js";
import { button, card, faint, primary, progress, select } from "./controls.js";
import { html } from "./dom.js";
import { plot, ratingPlot } from "./plot.js";

const MOST_BARS = 8;

/** @type {(pupil: Pupil, act: Commands) => Child} */
export function pupil(pupil, act) {
  const [name, known] = [pupil.name(), pupil.players.value ?? []];
  /** @type {Map<string, string>} */
  const choices = new Map([
    [name ?? "", name ?? ""],
    [ME, "Me, under any of my names"],
    ...known.map(({ name, games }) => /** @type {const} */ ([name, `${name} (${games})`])),
  ]);
  return name && select("Player", [...choices], name, (player) => act.choose({ player }));
}

/** @type {(mode: CoachMode, rating: OwnRating | null, act: Commands) => Child[]} */
export function coachPage(mode, rating, act) {
  const [assessment, { done = 0, left = 0, failure = null }] = [mode.assessment.value, mode.progress ?? {}];
  if (mode.pupil.name() === "")
    return [
      html(
        "div",
        { class: "card empty" },
        "Play or import some games, and the coach will find what you keep getting wrong.",
        primary("Import", act.load),
      ),
    ];
  const waiting = assessment ? assessment.games - assessment.reviewed : 0;
  const [priorities, scenes] = [assessment?.weaknesses?.priorities ?? [], mode.diagrams.fresh()];
  return [
    priorities.length > 0 &&
      html(
        "div",
        { id: "priorities", class: "cards" },
        priorities.map((one, place) => finding(one, place, scenes?.[place], act)),
      ),
    html(
      "div",
      { class: "card filters" },
      pupil(mode.pupil, act),
      html(
        "p",
        { id: "reviewed" },
        assessment &&
          `${assessment.reviewed.toLocaleString("en")} of ${counted(assessment.games, "game")} of chess reviewed`,
      ),
      left > 0
        ? progress(`Reviewing: ${counted(left, "game")} left`, done / (done + left), () => mode.stop())
        : waiting > 0 && primary(`Review ${counted(waiting, "game")}`, () => mode.reviewAll()),
      failure && html("p", { class: "flaw" }, failure),
    ),
    rating && rating.games > 0 && card(`Your rating is ${rating.rating}`, ratingPlot(rating)),
    ...(assessment?.weaknesses ? report(mode, assessment.weaknesses) : []),
  ];
}

/** @type {(mode: CoachMode, weaknesses: Weaknesses) => Child[]} */
function report(
  mode,
  { games, accuracy, looksLike, faults, conversion, trend, byMotif, byPhase, byOpening, byColor, byClock },
) {
  const figures = {
    Accuracy: `${accuracy.toFixed()}%`,
    "Plays like, in Lichess rapid": String(looksLike ?? "–"),
    "Blunders a game": (faults[2] / games).toFixed(1),
    "Mistakes a game": (faults[1] / games).toFixed(1),
    "Won positions won": `${conversion.converted} of ${conversion.won}`,
  };
  const rates = (/** @type {string} */ title, /** @type {Group[]} */ groups) =>
    groups.length > 0 &&
    bars(mode, title, "Points lost in 100 moves", groups, ({ per100Moves }) => per100Moves);
  return [
    html(
      "dl",
      { class: "card figures" },
      Object.entries(figures).map(([name, figure]) =>
        html("div", {}, html("dt", {}, name), html("dd", {}, figure)),
      ),
    ),
    html(
      "div",
      { class: "cards" },
      bars(
        mode,
        "By motif",
        `Points of winning chances lost, summed over ${counted(games, "game")}`,
        byMotif,
        ({ points }) => points,
      ),
      byOpening.length > 0 &&
        bars(mode, "By opening", "Points lost in all such games", byOpening, ({ points }) => points),
      trend.length > 1 &&
        card(
          "Accuracy over time",
          plot(
            "Accuracy",
            trend.map(({ accuracy }) => accuracy),
            { step: 5, unit: "%", most: 100, ends: [trend[0].label, trend[trend.length - 1].label] },
          ),
        ),
      rates("By phase", byPhase),
      rates("By colour", byColor),
      rates("By time left", byClock),
      conversion.examples.length > 0 && card("Won positions that slipped", examples(conversion.examples)),
    ),
  ];
}

/** @type {(example: Example) => string} */
const linkTo = ({ game, ply, color }) => address("analyse", { game, ply, side: color });

/** @type {(example: Example) => Child[]} */
const caption = ({ title, opponent, date }) => [
  html("b", {}, title),
  ` against ${opponent === "?" ? "an unnamed player" : opponent}`,
  date && `, ${date}`,
];

/** @type {(examples: Example[]) => HTMLElement} */
function examples(examples) {
  const cost = (/** @type {Example} */ { loss, findable }) =>
    loss > 0 &&
    html(
      "small",
      {},
      `It lost ${loss.toFixed()} points. ${(100 * findable).toFixed()}% of your peers would find the best move.`,
    );
  return html(
    "div",
    { class: "examples" },
    examples.map((example) =>
      html("a", { href: linkTo(example) }, html("span", {}, caption(example)), cost(example)),
    ),
  );
}

/** @type {(priority: Priority, place: number, scene: Seen | null | undefined, act: Commands) => HTMLElement} */
function finding({ title, advice, puzzles, examples: [example] }, place, scene, act) {
  const picture =
    example &&
    html(
      "a",
      { href: linkTo(example) },
      scene && diagram(scene, example.color === "black"),
      html("small", {}, caption(example)),
    );
  return html(
    "section",
    { class: "card finding", "aria-label": title },
    html("h2", {}, `${place + 1}. ${title}`),
    picture,
    html("p", {}, advice),
    puzzles.length > 0 &&
      primary("Practise this", () => act.practise({ mistakes: puzzles, early: true }, title)),
  );
}

/** Each bar opens its examples. @type {(mode: CoachMode, title: string, unit: string, groups: Group[], size: (group: Group) => number) => HTMLElement} */
function bars(mode, title, unit, groups, size) {
  const longest = Math.max(...groups.map(size), 1);
  const bar = (/** @type {Group} */ group) => {
    const key = `${title}: ${group.name}`;
    const length = html("span", { class: "length", style: { width: `${(100 * size(group)) / longest}%` } });
    const parts = [
      html("span", {}, capitalised(group.name), group.games !== null && ` (${counted(group.games, "game")})`),
      html("span", {}, length),
      html("b", {}, size(group).toFixed()),
    ];
    const toggle = () => (mode.opened = mode.opened === key ? "" : key);
    return [
      button(parts, toggle, { class: "bar", "aria-expanded": String(mode.opened === key) }),
      mode.opened === key && examples(group.examples),
    ];
  };
  return card(title, faint(unit), html("div", {}, groups.slice(0, MOST_BARS).flatMap(bar)));
}
