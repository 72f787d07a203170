// The engine on a thread of Node's.

import { parentPort } from "node:worker_threads";
import { serve } from "../serve.js";
import { compile, read } from "./files.js";

parentPort?.on(
  "message",
  serve(
    compile(),
    read,
    (message) => parentPort?.postMessage(message),
    () => process.exit(),
  ),
);
