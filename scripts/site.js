// Lays out the static site: node scripts/site.js WASM FOLDER

import { Resvg } from "@resvg/resvg-js";
import { build } from "esbuild";
import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

const [wasm, site] = process.argv.slice(2);
const [PAGE, OWN, files] = ["crates/board/page", "bindings/wasm/site", join(site, "files")];
const [FIRST, LATER] = [
  ["chess-small.nnue", "human.model"],
  ["chess.nnue", "turfwars.nnue", "trid.nnue"],
];
const POLICY =
  "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; base-uri 'none'; form-action 'self'";
const ICON_SIZES = [192, 512];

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
cpSync(wasm, `${files}/site.wasm`);
for (const name of [...FIRST, ...LATER]) cpSync(`nets/${name}`, `${files}/${name}`);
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
    <link rel="preload" href="${version}/site.wasm" as="fetch" crossorigin />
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
const kept = names.filter((name) => !LATER.includes(name)).map((name) => `${version}/${name}`);
const worker = readFileSync(`${OWN}/service-worker.js`, "utf8");
writeFileSync(
  join(site, "service-worker.js"),
  worker
    .replace("FOLDER", version)
    .replace("FILES = []", `FILES = ${JSON.stringify([...kept, "manifest.json"])}`),
);
cpSync("LICENSE", join(site, "LICENSE"));
