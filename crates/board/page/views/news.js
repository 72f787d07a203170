// What is heard: sounds, which are made here, and each move in words for a screen reader.

/** @import { Seen } from "../state/scene.js" */
import { part } from "./dom.js";

/** Each note has its pitch in hertz, and its start and length in seconds. A short one is heard as a knock. @type {Record<string, [number, number, number][]>} */
const SOUNDS = {
  move: [[260, 0, 0.07]],
  capture: [
    [330, 0, 0.05],
    [190, 0.045, 0.11],
  ],
  check: [
    [260, 0, 0.07],
    [880, 0.05, 0.2],
  ],
  "low time": [
    [1180, 0, 0.12],
    [1180, 0.18, 0.12],
  ],
  end: [
    [523, 0, 0.3],
    [659, 0.12, 0.3],
    [784, 0.24, 0.6],
  ],
};
const LOUDNESS = 0.3;
/** @type {Record<string, string>} */
const WORDS = {
  "O-O-O": "castles long",
  "O-O": "castles short",
  K: "king",
  Q: "queen",
  R: "rook",
  B: "bishop",
  N: "knight",
  x: "takes",
  "=": "promotes to",
  "+": "check",
  "#": "and wins",
};

/** @type {AudioContext | undefined} */
let speaker;

/** @param {string} name */
function sound(name) {
  if (!navigator.userActivation?.hasBeenActive) return;
  speaker ??= new AudioContext();
  for (const [frequency, delay, length] of SOUNDS[name]) {
    const [start, tone, volume] = [
      speaker.currentTime + delay,
      new OscillatorNode(speaker, { type: "triangle", frequency }),
      new GainNode(speaker),
    ];
    volume.gain.setValueAtTime(LOUDNESS, start).exponentialRampToValueAtTime(0.001, start + length);
    tone.connect(volume).connect(speaker.destination);
    tone.start(start);
    tone.stop(start + length);
  }
}

/** @type {(scene: Seen) => string} */
function inWords({ arrival, placement }) {
  const move = arrival?.san.replace(/O-O-O|O-O|[KQRBNx=+#]/g, (sign) => ` ${WORDS[sign]} `);
  return move ? `${placement.turn === "white" ? "Black" : "White"}: ${move.replace(/ +/g, " ").trim()}` : "";
}

/** @typedef {{scene?: Seen, game: string, isOver: boolean, isShortOfTime: boolean}} News */

/** @type {News | undefined} */
let last;

/** @type {(news: News, hasSound: boolean) => void} */
export function tell(news, hasSound) {
  const [old, { scene }] = [last, news];
  last = news;
  if (!old) return;
  const [before, now] = [old.scene?.played.moves, scene?.played.moves];
  const isStep = before && now?.length === before.length + 1 && String(now.slice(0, -1)) === String(before);
  if (scene && String(now) !== String(before)) part("spoken").textContent = inWords(scene);
  const isSameGame = news.game === old.game;
  const heard = [
    isStep && (scene?.check ? "check" : scene?.arrival?.taken ? "capture" : "move"),
    isSameGame && news.isShortOfTime && !old.isShortOfTime && "low time",
    isSameGame && news.isOver && !old.isOver && "end",
  ];
  // The first sound takes a while to set up, and the frame must not wait for it.
  for (const name of heard) if (name && hasSound) requestAnimationFrame(() => setTimeout(() => sound(name)));
}
