// Keeps the site for use offline. scripts/site.js fills in the two constants.
//
// A version's files lie in a folder of its own, and its page names no others, so two versions never mix. A new one takes
// over once every tab of the old one is closed.

const VERSION = "FOLDER";
/** The other networks are kept when they are first used. @type {string[]} */
const FILES = [];

const worker = /** @type {any} */ (globalThis);
const PREFIX = `tabiya ${worker.registration.scope} `;
const cache = () => caches.open(PREFIX + VERSION);

async function install() {
  const page = await fetch("./", { cache: "reload" });
  if (!(await page.clone().text()).includes(VERSION)) throw new Error("the page is of another version");
  await (await cache()).addAll(FILES);
  await (await cache()).put("./", page);
}

async function activate() {
  const old = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== PREFIX + VERSION);
  await Promise.all(old.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @type {(request: Request, name: string) => Promise<Response>} */
async function answer(request, name) {
  const kept = await (await cache()).match(name === "" || name === "index.html" ? "./" : request);
  if (kept) return kept;
  const response = await fetch(request);
  // Without room for it, it is fetched again the next time.
  if (response.ok && name.startsWith(VERSION)) (await cache()).put(request, response.clone()).catch(() => {});
  return response;
}

worker.oninstall = (/** @type {any} */ event) => event.waitUntil(install());
worker.onactivate = (/** @type {any} */ event) => event.waitUntil(activate());
worker.onfetch = (/** @type {any} */ event) => {
  const [{ request }, { scope }] = [event, worker.registration];
  if (request.method === "GET" && request.url.startsWith(scope))
    event.respondWith(answer(request, request.url.slice(scope.length).split(/[?#]/)[0]));
};
