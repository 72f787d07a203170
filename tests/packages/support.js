// A plain file server, as any host of a static site is.

import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { gzipSync } from "node:zlib";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
const PIECE = 1 << 15;
const PATH = "/some/where/";

export class FileServer {
  folder = mkdtempSync(join(tmpdir(), "tabiya-"));
  port = 0;
  /** The files that were asked for, in order. */
  served = [];

  bytes = 0;
  #free = 0;

  /** With a speed, in bytes a second, it compresses each file beforehand, and sends them in turn. */
  constructor(root, speed) {
    [this.root, this.speed] = [root, speed];
    const names = speed ? readdirSync(root, { recursive: true }).filter((name) => name.includes(".")) : [];
    this.packed = new Map(names.map((name) => [name, gzipSync(readFileSync(join(root, name)))]));
  }

  async #send(name, response) {
    const file = this.packed.get(name) ?? readFileSync(join(this.root, name));
    const type = TYPES[extname(name)] ?? "application/octet-stream";
    this.served.push(name);
    if (!this.speed) return response.writeHead(200, { "Content-Type": type }).end(file);
    response.writeHead(200, {
      "Content-Type": type,
      "Content-Encoding": "gzip",
      "Cache-Control": "max-age=600",
    });
    for (let place = 0; place < file.length; place += PIECE) {
      const piece = file.subarray(place, place + PIECE);
      this.#free = Math.max(this.#free, performance.now() - 2) + (1000 * piece.length) / this.speed;
      await setTimeout(this.#free - performance.now());
      this.bytes += piece.length;
      response.write(piece);
    }
    response.end();
  }

  async start() {
    this.server = createServer(({ url }, response) =>
      this.#send(url.split("?")[0].slice(PATH.length) || "index.html", response).catch(() =>
        response.writeHead(url.startsWith(PATH) ? 404 : 204).end(),
      ),
    ).listen(this.port, "127.0.0.1");
    await once(this.server, "listening");
    this.port = this.server.address().port;
    this.address = `http://127.0.0.1:${this.port}${PATH}`;
    return this;
  }

  async kill() {
    const closed = new Promise((resolve) => this.server.close(resolve));
    this.server.closeAllConnections();
    await closed;
  }

  async stop() {
    await this.kill();
    rmSync(this.folder, { recursive: true });
  }
}
