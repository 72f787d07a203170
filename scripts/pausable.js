// Optimises tabiya's WebAssembly, and lets its jobs be paused: node scripts/pausable.js INPUT OUTPUT
//
// Asyncify slows every function that might reach the stopwatch, and takes any indirect call for a way there. A panic makes
// one, so nearly all would be slowed. It is therefore told which functions never search.

import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";

const [input, output, ...more] = process.argv.slice(2);
const NEVER_SEARCH =
  /panic|_fail|3fmt|fmt\.\.|raw_vec|alloc_error|dlmalloc|rust_(de|re)?alloc|drop_in_place|drop_glue|drop_slow|serde|rusqlite|crossbeam_channel|4Once|once_lock|OnceLock/;
const FEATURES = [
  "simd",
  "bulk-memory",
  "bulk-memory-opt",
  "nontrapping-float-to-int",
  "sign-ext",
  "mutable-globals",
  "reference-types",
  "multivalue",
];

const optimise = (...words) =>
  execFileSync(
    "node_modules/.bin/wasm-opt",
    [input, ...FEATURES.map((name) => `--enable-${name}`), ...words],
    { stdio: "inherit" },
  );

const list = `${output}.names`;
optimise(`--symbolmap=${list}`, "--quiet");
const names = readFileSync(list, "utf8")
  .trim()
  .split("\n")
  .map((line) => line.slice(line.indexOf(":") + 1));
// What is not Rust's is SQLite, or an export.
const isSpared = (name) => (/^_(ZN|R)/.test(name) ? NEVER_SEARCH.test(name) : name !== "work");
writeFileSync(
  list,
  names.filter((name) => !name.includes("embedder9stopwatch") && isSpared(name)).join("\n"),
);
optimise(
  "--asyncify",
  "--pass-arg=asyncify-imports@embedder.stopwatch",
  `--pass-arg=asyncify-removelist@@${list}`,
  "-O2",
  ...more,
  "-o",
  output,
);
rmSync(list);
