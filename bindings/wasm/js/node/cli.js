#!/usr/bin/env node
// The `tabiya` command, which speaks UCI.

import { createInterface } from "node:readline";
import { serve } from "../serve.js";
import { compile, read } from "./files.js";

const receive = serve(
  compile(),
  read,
  (line) => process.stdout.write(`${line}\n`),
  () => process.stdout.write("", () => process.exit()),
);
// Whoever closed the pipe has heard enough.
process.stdout.on("error", () => process.exit());
createInterface({ input: process.stdin })
  .on("line", receive)
  .on("close", () => receive(null));
