// How questions reach `tabiya play`. The static site has another file in this one's place, which asks workers.

/** @typedef {Pick<WebSocket, "onopen" | "onmessage" | "onclose" | "send">} Channel */

/** The library's secret is the folder that the page stands in. */
export const hasLibrary = () => location.pathname !== "/";

/** What the user should know of where their games are kept. */
export const storageWarning = async () =>
  hasLibrary()
    ? ""
    : "Games are not kept at this address. For the library, open the whole one that tabiya play printed.";

/** @type {(path: string, body?: Blob | string, signal?: AbortSignal) => Promise<Response>} */
export const post = (path, body, signal) =>
  fetch(`api/${path}`, { method: "POST", headers: { "Content-Type": "application/json" }, body, signal });

/** For the stream of analysis. @returns {Channel} */
export const connect = () => new WebSocket(new URL("api/analysis", location.href.replace("http", "ws")));
