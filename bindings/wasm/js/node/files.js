// The engine's files, under Node.

import { readFileSync } from "node:fs";

const BUILT_IN = ["chess-small.nnue", "turfwars.nnue", "trid.nnue", "human.model"];

/** @type {(name: string) => URL} */
const packed = (name) => new URL(`../${name}`, import.meta.url);

export const compile = () => WebAssembly.compile(readFileSync(packed("tabiya.wasm")));

/** @type {(name: string) => Uint8Array} */
export const read = (name) => readFileSync(BUILT_IN.includes(name) ? packed(name) : name);
