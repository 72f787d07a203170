// The panel of Play.

/** @import { PlayMode } from "../modes/play.js" */
/** @import { App } from "../state/app.js" */
/** @import { Panel } from "./page.js" */
import { NewGame } from "../dialogs/new-game.js";
import { dial } from "../state/clock.js";
import { capitalised, nameOf, other, SIDES, UNRATED, VARIANTS } from "../state/game.js";
import { resultText } from "../state/match.js";
import { button, faint, primary, row } from "./controls.js";
import { html } from "./dom.js";
import { choices, engine, legend, points, REPEATS, steps } from "./game.js";

/** @type {(app: App) => unknown} */
export const playFromHere = (app) =>
  NewGame.open(app, "hand" in app.mode ? app.mode.hand()?.picture().placement.turn : undefined);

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

/** The score of a match, and the time left in its half. @type {(app: App) => import("./dom.js").Child[]} */
export function half({ desk: { game }, mode }) {
  if (mode.name !== "play" || !game.play?.match) return [];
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

/** @type {(app: App, mode: PlayMode) => Panel} */
export function playPanel(app, mode) {
  const [{ play }, { variant }, opening] = [app.desk.game, app.desk.part(), app.scene.value?.opening];
  const cannot = { disabled: mode.people().length === 0 };
  const takeBack = button("Take back", () => mode.takeBack(), {
    disabled: mode.takeBackTo() === null,
    ...REPEATS,
  });
  const review = () => {
    app.enter("analyse");
    return app.reviewer.start();
  };
  const playing = () =>
    row(
      mode.isStandingBy
        ? primary("Go on here", () => mode.proceed())
        : button("Hint", () => mode.hint(), { disabled: !mode.canHint() }),
      takeBack,
      button("Draw", () => mode.offerDraw(), play?.match ? { disabled: true } : cannot),
      button("Resign", () => mode.resign(), cannot),
    );
  const afterward = () =>
    play
      ? row(
          // A late click on Resign must not land on it.
          takeBack,
          app.reviewer.isPossible()
            ? primary("Review the game", review)
            : primary("Analyse the game", () => app.enter("analyse")),
        )
      : row(primary("Play from here", () => playFromHere(app)));
  return {
    status: [
      faint(
        [opening?.name ?? VARIANTS[variant], play?.tournament && "tournament rules"]
          .filter(Boolean)
          .join(", "),
      ),
      html(
        "p",
        { role: "status", class: "status" },
        html("b", { id: "result" }, play?.ending && resultText(app.desk.game.parts)),
        " ",
        html("span", { id: "state" }, state(mode)),
      ),
      choices(app),
      play?.human &&
        play.engines.length === 1 &&
        html(
          "p",
          { id: "rated", class: "faint" },
          play.unrated ? `Unrated: ${UNRATED[play.unrated]}.` : "Rated.",
        ),
    ],
    engine: engine(app, "evaluate", (plies, shown) => app.enter("analyse").lookOn(plies, shown)),
    record: [points(app)],
    steps: [steps(app), play && !play.ending ? playing() : afterward()],
    aside: [legend(app)],
  };
}
