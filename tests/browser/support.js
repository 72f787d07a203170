// A real server and a real browser, and a player's ways of using the page.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { chromium, firefox } from "playwright-core";

export const BINARY = process.env.TABIYA ?? "target/release/tabiya";
/** Milliseconds. */
const PATIENCE = Number(process.env.PATIENCE ?? 30_000);

/** Firefox is driven as Debian ships it, over WebDriver BiDi. Playwright after 1.57 asks more of that than it has. */
export const launchBrowser = (name = "chromium") =>
  name === "firefox"
    ? firefox.launch({
        channel: "moz-firefox",
        executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr",
      })
    : chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });

/** Firefox cannot yet be told the size of its screen. */
export const CONTEXTS = { chromium: { viewport: { width: 1280, height: 800 } }, firefox: { viewport: null } };

/** With a library of its own, which lasts through restarts. */
export class Server {
  folder = mkdtempSync(join(tmpdir(), "tabiya-"));
  library = join(this.folder, "library.sqlite");
  port = 0;

  async start(variables = {}) {
    const options = ["play", "--no-open", "--port", this.port, "--library", this.library];
    this.child = spawn(BINARY, options, {
      stdio: ["ignore", "pipe", "ignore"],
      env: { ...process.env, ...variables },
    });
    this.address = String((await once(this.child.stdout, "data"))[0]).trim();
    this.port = new URL(this.address).port;
    return this;
  }

  async kill() {
    if (this.child.kill("SIGKILL")) await once(this.child, "exit");
  }

  async stop() {
    await this.kill();
    rmSync(this.folder, { recursive: true });
  }

  async ask(route, question) {
    const body = typeof question === "string" ? question : JSON.stringify(question);
    return fetch(`${this.address}api/${route}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body,
    });
  }

  /** The whole library, as PGN on one line. */
  async games() {
    return (await (await this.ask("library/export", {})).text()).replace(/\s+/g, " ");
  }

  /** The same without notes. A review starts when a game ends, and adds its own in its own time. */
  async moves() {
    return (await this.games()).replace(/ ({[^}]*}|\$\d+|\d+\.\.\.)/g, "");
  }
}

/** Waits for a check to pass. */
export async function eventually(check) {
  for (const deadline = Date.now() + PATIENCE; ; await new Promise((resolve) => setTimeout(resolve, 50))) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export class Player {
  constructor(page) {
    this.page = page;
    this.errors = [];
    page.setDefaultTimeout(PATIENCE);
    // A server that a test has killed refuses connections.
    const isFault = (text) => !/ERR_CONNECTION|ERR_EMPTY|WebSocket|ws:\/\//.test(text);
    page.on(
      "console",
      (message) => message.type() === "error" && isFault(message.text()) && this.errors.push(message.text()),
    );
    page.on("pageerror", (error) => this.errors.push(error.stack));
  }

  /** The engine analyses, or takes its time, only in the tests that switch that on. */
  static async arrive(context, address) {
    const player = new Player(await context.newPage());
    await player.page.addInitScript(
      () => location.host && (localStorage["tabiya.settings"] ??= '{"analyse": false, "unhurried": false}'),
    );
    await player.page.goto(address);
    await player.reads("#state", "White to move");
    return player;
  }

  at(target) {
    return this.page.locator(`#board :is([data-square="${target}"], [data-target="${target}"])`);
  }

  /** An open dialog covers the rest of the page. */
  button(name) {
    return this.page
      .locator("dialog[open], body:not(:has(dialog[open]))")
      .getByRole("button", { name, exact: true })
      .first();
  }

  async press(...names) {
    for (const name of names) {
      // On a small screen the header's buttons are in a menu.
      const inMenu = this.page.locator("body:not(:has(dialog[open])) #menu").getByText(name, { exact: true });
      // Just after a load, neither has been drawn.
      await inMenu.or(this.button(name)).first().waitFor({ state: "attached" });
      if ((await inMenu.count()) > 0 && (await inMenu.isHidden())) await this.button("Menu").click();
      await this.button(name).click();
    }
  }

  /** Two quick clicks in one place would be a double click. */
  async click(...targets) {
    for (const target of targets) {
      if (target === this.clicked) await this.page.waitForTimeout(400);
      await this.at((this.clicked = target)).click();
    }
  }

  plies() {
    return this.page.locator("#moves button").allTextContents();
  }

  /** Each move is its squares joined by "-", and is new. */
  async play(moves) {
    for (const move of moves.split(" ")) {
      const [count, targets] = [(await this.plies()).length, move.split("-")];
      await this.at(targets[0]).and(this.page.locator(".live, .handle")).waitFor();
      await this.click(...targets);
      await this.hasPlies(count + 1);
    }
  }

  /** A move is listed before the next turn begins, and until then no clock runs. */
  hasTurn() {
    return this.page.locator(".live").first().waitFor();
  }

  hasPlies(count) {
    return this.page
      .locator("#moves button")
      .nth(count - 1)
      .waitFor({ state: "attached" });
  }

  async reads(selector, text) {
    try {
      await this.page.locator(selector).filter({ hasText: text }).first().waitFor();
    } catch {
      assert.fail(
        `${selector} reads "${await this.page.locator(selector).allTextContents()}", not "${text}"`,
      );
    }
  }

  /** Waits for squares to have these accessible names. */
  async sees(...labels) {
    for (const label of labels) await this.page.locator(`#board [aria-label="${label}"]`).waitFor();
  }

  async marks(kind) {
    const marks = await this.page
      .locator(`#board .spot.${kind}`)
      .evaluateAll((all) => all.map((mark) => mark.dataset.mark));
    return marks.sort().join(" ");
  }

  async paste(text) {
    await this.press("Load");
    // In Firefox, `fill` would type it letter by letter.
    await this.page.getByLabel("PGN or FEN").evaluate((field, text) => {
      field.value = text;
      field.dispatchEvent(new Event("input"));
    }, text);
    await this.press("Load");
  }

  async load(text) {
    await this.paste(text);
    await this.page.locator("#dialog").waitFor({ state: "hidden" });
  }

  /** `choices` are the labels to tick, and `fields` those to fill in. */
  async start(choices, fields = {}) {
    const form = this.page.locator("#dialog");
    if (!(await form.isVisible())) await this.press("New game");
    for (const label of choices) await form.getByLabel(label, { exact: typeof label === "string" }).check();
    for (const [label, value] of Object.entries(fields))
      await form.getByLabel(label, { exact: true }).fill(value);
    await this.press("Start");
    await form.waitFor({ state: "hidden" });
  }

  /** A game between two people, from a position. */
  async startAt(fen, choices = [], fields = {}) {
    await this.load(fen);
    await this.start(["Two people", "Start from the position on the board", ...choices], fields);
  }

  /** The file that a button saves. */
  async download(name) {
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.press(name)]);
    return { name: file.suggestedFilename(), buffer: readFileSync(await file.path()) };
  }

  async saved(kind) {
    await this.press("Save");
    const text = await this.page.locator(`#saved-${kind}`).inputValue();
    await this.press("Close");
    return text.replace(/\s+/g, " ");
  }
}

/** Returns a way to declare tests, each with a fresh profile and library, that fail on any console error. */
export function withBrowser(name = "chromium", Host = Server) {
  let browser;
  before(async () => (browser = await launchBrowser(name)));
  after(() => browser.close());
  return (title, body, options = {}) =>
    test(`${name}: ${title}`, async (t) => {
      const context = await browser.newContext({ ...CONTEXTS[name], ...options });
      const server = await new Host(context).start();
      t.after(() => server.stop().then(() => context.close()));
      const players = [];
      const arrive = async (address = server.address) =>
        players[players.push(await Player.arrive(context, address)) - 1];
      await body(await arrive(), { server, arrive });
      assert.deepEqual(
        players.flatMap(({ errors }) => errors),
        [],
      );
    });
}
