// Lays out the static site: node scripts/site.js BOARD_WASM LIBRARY_WASM FOLDER

import { Resvg } from "@resvg/resvg-js";
import { build } from "esbuild";
import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { constants, crc32, gzipSync } from "node:zlib";
import { filtered } from "../bindings/wasm/site/packing.js";

const [board, library, site] = process.argv.slice(2);
const [PAGE, OWN, files] = ["crates/board/page", "bindings/wasm/site", join(site, "files")];
/** These are not kept for use offline until they are first used. */
const LATER = ["chess.nnue", "turfwars.nnue", "trid.nnue"];
/** The model of people's weights are rounded to this, which halves it once it is compressed. */
const STEP = 0.04;
const POLICY =
  "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; base-uri 'none'; form-action 'self'";
const ICON_SIZES = [192, 512];

/** `docs/formats.md` has its layout. */
function coarse(model) {
  for (let start = 20; start < model.length;) {
    const [rows, width] = [model.readUInt32LE(start), model.readUInt32LE(start + 4)];
    const [scales, weights] = [start + 8, start + 8 + 4 * rows];
    // The small layers cost little, and every move goes through all of their rows.
    for (let row = 0; rows > 1000 && row < rows; row++) {
      const scale = model.readFloatLE(scales + 4 * row);
      const numbers = new Int8Array(model.buffer, model.byteOffset + weights + row * width, width);
      if (scale > STEP) continue;
      numbers.set(numbers.map((number) => Math.round((number * scale) / STEP)));
      model.writeFloatLE(STEP, scales + 4 * row);
    }
    start = weights + rows * width;
  }
  model.writeUInt32LE(crc32(model.subarray(16)), 12);
  return model;
}

/** Weights repeat only by chance, so a search for repeats can make them larger. */
function pack(name, bytes) {
  const ways = [constants.Z_DEFAULT_STRATEGY, constants.Z_RLE].map((strategy) =>
    gzipSync(filtered(name, bytes), { level: 9, memLevel: 9, strategy }),
  );
  writeFileSync(`${files}/${name}.packed`, ways.sort((one, other) => one.length - other.length)[0]);
}

rmSync(site, { recursive: true, force: true });
mkdirSync(files, { recursive: true });
const transport = {
  name: "transport",
  setup: (build) =>
    build.onResolve({ filter: /\/transport\.js$/ }, () => ({ path: resolve(OWN, "transport.js") })),
};
const packing = { bundle: true, minify: true, target: "es2022" };
await build({
  ...packing,
  entryPoints: [`${PAGE}/main.js`],
  outfile: `${files}/page/main.js`,
  format: "esm",
  plugins: [transport],
});
await build({ ...packing, entryPoints: [`${OWN}/worker.js`], outfile: `${files}/worker.js` });
await build({ ...packing, entryPoints: [`${PAGE}/styles/*.css`], outdir: `${files}/page/styles` });
cpSync(`${PAGE}/icon.svg`, `${files}/page/icon.svg`);
pack("board.wasm", readFileSync(board));
pack("library.wasm", readFileSync(library));
pack("human.model", coarse(readFileSync("nets/human.model")));
for (const name of ["chess-small.nnue", ...LATER]) pack(name, readFileSync(`nets/${name}`));
for (const size of ICON_SIZES) {
  const icon = new Resvg(readFileSync(`${PAGE}/icon.svg`), { fitTo: { mode: "width", value: size } });
  writeFileSync(`${files}/icon-${size}.png`, icon.render().asPng());
}

const names = readdirSync(files, { recursive: true })
  .filter((name) => name.includes("."))
  .sort();
const page = readFileSync(`${PAGE}/index.html`, "utf8");
const hash = names.reduce(
  (hash, name) => hash.update(readFileSync(join(files, name))),
  createHash("sha256").update(page),
);
const version = `files-${hash.digest("hex").slice(0, 12)}`;
renameSync(files, join(site, version));

const head = `<meta http-equiv="Content-Security-Policy" content="${POLICY}" />
    <link rel="manifest" href="manifest.json" />
    <link rel="apple-touch-icon" href="${version}/icon-192.png" />
    <link rel="preload" href="${version}/board.wasm.packed" as="fetch" crossorigin />
    <title>`;
writeFileSync(
  join(site, "index.html"),
  page.replace(/ (href|src)="/g, ` $1="${version}/page/`).replace("<title>", head),
);
const icons = ICON_SIZES.map((size) => ({
  src: `${version}/icon-${size}.png`,
  sizes: `${size}x${size}`,
  type: "image/png",
}));
writeFileSync(
  join(site, "manifest.json"),
  JSON.stringify({ name: "tabiya", start_url: ".", display: "standalone", icons }),
);
const kept = names
  .filter((name) => !LATER.includes(name.replace(".packed", "")))
  .map((name) => `${version}/${name}`);
const worker = readFileSync(`${OWN}/service-worker.js`, "utf8");
writeFileSync(
  join(site, "service-worker.js"),
  worker
    .replace("FOLDER", version)
    .replace("FILES = []", `FILES = ${JSON.stringify([...kept, "manifest.json"])}`),
);
cpSync("LICENSE", join(site, "LICENSE"));
