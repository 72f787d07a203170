// The coach's page: where a player loses points, and what to work on.

/** @import { CoachMode, Pupil } from "../modes/coach.js" */
/** @import { App } from "../state/app.js" */
/** @import { Example, Group, Period, Priority, Weaknesses } from "../types.js" */
/** @import { Child } from "./dom.js" */
import { Loading } from "../dialogs/loading.js";
import { counted } from "../modes/library.js";
import { capitalised } from "../state/game.js";
import { button, card, faint, primary, progress, select } from "./controls.js";
import { html, svg } from "./dom.js";

const MOST_BARS = 8;
const PLOT = { width: 400, height: 150, left: 38, top: 10, right: 12, bottom: 24 };

/** @type {(pupil: Pupil) => Child} */
export function pupil(pupil) {
  const [name, known] = [pupil.name(), pupil.players.value ?? []];
  /** @type {Map<string, string>} */
  const choices = new Map([
    [name ?? "", name ?? ""],
    ...known.map(({ name, games }) => /** @type {const} */ ([name, `${name} (${games})`])),
  ]);
  return name && select("Player", [...choices], name, (player) => pupil.app.choose({ player }));
}

/** @type {(app: App, mode: CoachMode) => Child[]} */
export function coachPage(app, mode) {
  const [assessment, { done = 0, left = 0, failure = null }] = [mode.assessment.value, mode.progress ?? {}];
  if (mode.pupil.name() === "")
    return [
      html(
        "div",
        { class: "card empty" },
        "Play or import some games, and the coach will find what you keep getting wrong.",
        primary("Import", () => (app.dialog = new Loading(app))),
      ),
    ];
  const waiting = assessment ? assessment.games - assessment.reviewed : 0;
  return [
    html(
      "div",
      { class: "card filters" },
      pupil(mode.pupil),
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
    ...(assessment?.weaknesses ? report(mode, assessment.weaknesses) : []),
  ];
}

/** @type {(mode: CoachMode, weaknesses: Weaknesses) => Child[]} */
function report(
  mode,
  {
    games,
    accuracy,
    looksLike,
    faults,
    priorities,
    conversion,
    trend,
    byMotif,
    byPhase,
    byOpening,
    byColor,
    byClock,
  },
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
      { id: "priorities", class: "cards" },
      priorities.map((one, place) => priority(mode, one, place)),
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
      trend.length > 1 && card("Over time", faint("Accuracy"), plot(trend)),
      rates("By phase", byPhase),
      rates("By colour", byColor),
      rates("By time left", byClock),
      conversion.examples.length > 0 &&
        card("Won positions that slipped", examples(mode, conversion.examples)),
    ),
  ];
}

/** @type {(mode: CoachMode, examples: Example[]) => HTMLElement} */
const examples = (mode, examples) =>
  html(
    "div",
    { class: "forks" },
    examples.map((example) =>
      button(example.title, () => mode.show(example), {
        title: `Lost ${example.loss.toFixed()} points. ${(100 * example.findable).toFixed()}% of your peers would find the best move.`,
      }),
    ),
  );

/** @type {(mode: CoachMode, priority: Priority, place: number) => HTMLElement} */
const priority = (mode, { title, advice, puzzles, examples: moves }, place) =>
  card(
    `${place + 1}. ${title}`,
    html("p", {}, advice),
    examples(mode, moves),
    puzzles.length > 0 &&
      primary("Practise this", () =>
        mode.app.enter("practise").choose({ mistakes: puzzles, early: true }, title),
      ),
  );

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
      mode.opened === key && examples(mode, group.examples),
    ];
  };
  return card(title, faint(unit), html("div", {}, groups.slice(0, MOST_BARS).flatMap(bar)));
}

/** @param {Period[]} periods */
function plot(periods) {
  const { width, height, left, top, right, bottom } = PLOT;
  const values = periods.map(({ accuracy }) => accuracy);
  const [low, high] = [
    5 * Math.floor(Math.min(...values) / 5 - 0.1),
    Math.min(100, 5 * Math.ceil(Math.max(...values) / 5 + 0.1)),
  ];
  const y = (/** @type {number} */ value) => top + ((height - top - bottom) * (high - value)) / (high - low);
  const places = values.map((value, place) => [
    left + ((width - left - right) * place) / (values.length - 1),
    y(value),
  ]);
  const level = (/** @type {number} */ value) => [
    svg("path", { d: `M${left} ${y(value)}H${width - right}` }),
    svg("text", { x: left - 6, y: y(value) + 4, class: "end" }, `${value}%`),
  ];
  return svg(
    "svg",
    { class: "plot", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Accuracy over time" },
    [low, high].flatMap(level),
    svg("polyline", { points: places.join(" ") }),
    places.map(([cx, cy], place) =>
      svg(
        "circle",
        { cx, cy, r: 4 },
        svg("title", {}, `${periods[place].label}: ${values[place].toFixed()}%`),
      ),
    ),
    svg("text", { x: left, y: height - 4 }, periods[0].label),
    svg("text", { x: width - right, y: height - 4, class: "end" }, periods[periods.length - 1].label),
  );
}
