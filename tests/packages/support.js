// A plain file server, as any host of a static site is.

import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { gzipSync } from "node:zlib";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
const PATH = "/some/where/";

export class FileServer {
  folder = mkdtempSync(join(tmpdir(), "tabiya-"));
  port = 0;
  /** The files that were asked for, in order. */
  served = [];

  constructor(root) {
    this.root = root;
  }

  async start() {
    this.server = createServer(({ url }, response) => {
      const name = url.split("?")[0].slice(PATH.length) || "index.html";
      try {
        const file = readFileSync(join(this.root, name));
        this.served.push(name);
        response
          .writeHead(200, { "Content-Type": TYPES[extname(name)] ?? "application/octet-stream" })
          .end(file);
      } catch {
        response.writeHead(url.startsWith(PATH) ? 404 : 204).end();
      }
    }).listen(this.port, "127.0.0.1");
    await once(this.server, "listening");
    this.port = this.server.address().port;
    this.address = `http://127.0.0.1:${this.port}${PATH}`;
    return this;
  }

  compressedBytes() {
    return [...new Set(this.served)].reduce(
      (sum, name) => sum + gzipSync(readFileSync(join(this.root, name))).length,
      0,
    );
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
