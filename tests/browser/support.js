// A real server and a real Chromium, and a player's ways of using the page.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";

const BINARY = process.env.TABIYA ?? "target/release/tabiya";

export const launchBrowser = () =>
  chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });

export async function startServer(port = 0) {
  const child = spawn(BINARY, ["play", "--no-open", "--port", port, "--library", `${process.env.TMPDIR ?? "/tmp"}/tabiya-${process.pid}.sqlite`], { stdio: ["ignore", "pipe", "ignore"] });
  const address = String((await once(child.stdout, "data"))[0]).trim();
  const stop = () => child.kill() && once(child, "exit");
  return { address, port: new URL(address).port, pid: child.pid, stop };
}

export class Player {
  constructor(page) {
    this.page = page;
    this.errors = [];
    page.setDefaultTimeout(30_000);
    page.on("console", (message) => message.type() === "error" && this.errors.push(message.text()));
    page.on("pageerror", (error) => this.errors.push(error.stack));
  }

  static async arrive(context, address) {
    const player = new Player(await context.newPage());
    await player.page.goto(address);
    await player.reads("#state", "White to move");
    return player;
  }

  at(target) {
    return this.page.locator(`[data-square="${target}"], [data-target="${target}"]`);
  }

  /** An open dialog covers the rest of the page. */
  async press(name) {
    const button = (scope) => this.page.locator(scope).getByRole("button", { name, exact: true });
    await button("dialog[open], body:not(:has(dialog[open]))").click();
  }

  async click(...targets) {
    for (const target of targets) await this.at(target).click();
  }

  plies() {
    return this.page.getByRole("log").getByRole("button").allTextContents();
  }

  /** Each move is its squares joined by "-". */
  async play(moves) {
    for (const move of moves.split(" ")) {
      const count = (await this.plies()).length;
      await this.click(...move.split("-"));
      await this.hasPlies(count + 1);
    }
  }

  hasPlies(count) {
    return this.page.locator(`#moves > :nth-child(${count})`).waitFor({ state: "attached" });
  }

  async reads(selector, text) {
    try {
      await this.page.locator(selector).filter({ hasText: text }).waitFor();
    } catch {
      assert.fail(`${selector} reads "${await this.page.locator(selector).textContent()}", not "${text}"`);
    }
  }

  /** Waits for squares to have these accessible names. */
  async sees(...labels) {
    for (const label of labels) await this.page.getByRole("button", { name: label, exact: true }).waitFor();
  }

  async marks(kind) {
    const marks = await this.page
      .locator(`.spot.${kind}`)
      .evaluateAll((all) => all.map((mark) => mark.dataset.mark));
    return marks.sort().join(" ");
  }

  async paste(text) {
    await this.press("Load");
    await this.page.getByLabel("PGN or FEN").fill(text);
    await this.press("Load");
  }

  async load(text) {
    await this.paste(text);
    await this.page.locator("#loading").waitFor({ state: "hidden" });
  }

  /** `choices` are the labels to tick, and `fields` those to fill in. */
  async start(choices, fields = {}) {
    const id = () => JSON.parse(sessionStorage.tabiya).id;
    const [form, old] = [this.page.locator("#new-game"), await this.page.evaluate(id)];
    if (!(await form.isVisible())) await this.press("New game");
    for (const label of choices) await form.getByLabel(label, { exact: typeof label === "string" }).check();
    for (const [label, value] of Object.entries(fields))
      await form.getByLabel(label, { exact: true }).fill(value);
    await this.press("Start");
    await this.page.waitForFunction((old) => JSON.parse(sessionStorage.tabiya).id !== old, old);
  }

  async saved(kind) {
    await this.press("Save");
    await this.page.locator("#saving").waitFor();
    const text = await this.page.locator(`#saved-${kind}`).inputValue();
    await this.press("Close");
    return text;
  }
}

/** Returns a way to declare tests, each with a fresh browser profile, that fail on any console error. */
export function withBrowser() {
  let browser, server;
  before(async () => ([browser, server] = await Promise.all([launchBrowser(), startServer()])));
  after(() => Promise.all([browser.close(), server.stop()]));
  return (name, body, options = {}) =>
    test(name, async (t) => {
      const context = await browser.newContext(options);
      t.after(() => context.close());
      const player = await Player.arrive(context, server.address);
      await body(player, { context, server, t });
      assert.deepEqual(player.errors, []);
    });
}
