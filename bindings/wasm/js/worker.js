// The engine as a Web Worker. It is packed as `tabiya.js`, and finds its other files beside that.

import { serve } from "./serve.js";

/** A worker may wait for a request, and the engine cannot go on without the file. @param {string} name */
function read(name) {
  const request = new XMLHttpRequest();
  request.open("GET", name, false);
  request.responseType = "arraybuffer";
  request.send();
  if (request.status !== 200) throw new Error(`${name} cannot be fetched: status ${request.status}`);
  return new Uint8Array(request.response);
}

// Compiling as it streams would need the server to know the file's type.
const module = fetch("tabiya.wasm")
  .then((response) => response.arrayBuffer())
  .then(WebAssembly.compile);
const receive = serve(
  module,
  read,
  (message) => postMessage(message),
  () => close(),
);
onmessage = ({ data }) => receive(data);
// The page hears of an error, but not of a promise that fails.
onunhandledrejection = ({ reason }) => reportError(reason);
