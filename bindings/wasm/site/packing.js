// The site's large files, which scripts/site.js packs. A plain file server would send them uncompressed.

/** The network whose king buckets are much alike, and the inputs in each. */
const BUCKETED = { name: "chess-small.nnue", buckets: 8, inputs: 768 };

/** Where the first layer starts and how long a bucket is, in 16-bit numbers. `docs/formats.md` has the header. @param {Uint8Array} network */
function layoutOf(network) {
  const header = new DataView(network.buffer, network.byteOffset);
  return { start: 20 + 8 * header.getUint32(36, true), size: BUCKETED.inputs * header.getUint32(48, true) };
}

/**
 * Turns a network into bytes that gzip well: the differences between its buckets, as small positive numbers, with the low
 * bytes before the high ones. Any other file stays as it is.
 * @type {(name: string, bytes: Uint8Array) => Uint8Array}
 */
export function filtered(name, bytes) {
  if (name !== BUCKETED.name) return bytes;
  const [weights, { start, size }] = [new Int16Array(new Uint8Array(bytes).buffer), layoutOf(bytes)];
  const [planes, count] = [new Uint8Array(bytes), weights.length - start];
  for (let place = 0; place < count; place++) {
    const isAlike = place >= size && place < BUCKETED.buckets * size;
    const change = ((weights[start + place] - (isAlike ? weights[start + place - size] : 0)) << 16) >> 16;
    const zigzag = (change << 1) ^ (change >> 15);
    planes[2 * start + place] = zigzag;
    planes[2 * start + count + place] = zigzag >> 8;
  }
  return planes;
}

/** @type {(name: string, planes: Uint8Array<ArrayBuffer>) => Uint8Array<ArrayBuffer>} */
function unfiltered(name, planes) {
  if (name !== BUCKETED.name) return planes;
  const [weights, { start, size }] = [new Int16Array(planes.slice().buffer), layoutOf(planes)];
  const count = weights.length - start;
  for (let place = 0; place < count; place++) {
    const zigzag = planes[2 * start + place] | (planes[2 * start + count + place] << 8);
    const isAlike = place >= size && place < BUCKETED.buckets * size;
    weights[start + place] = ((zigzag >> 1) ^ -(zigzag & 1)) + (isAlike ? weights[start + place - size] : 0);
  }
  return new Uint8Array(weights.buffer);
}

/** @type {(name: string, folder: string | URL) => Promise<Uint8Array<ArrayBuffer>>} */
export async function fetchPacked(name, folder) {
  const address = new URL(`${name}.packed`, folder);
  // A worker that started before the service worker does not go through it.
  const response = (await globalThis.caches?.match(address).catch(() => undefined)) ?? (await fetch(address));
  if (!response.ok) throw new Error(`${name} cannot be fetched`);
  const unpacked = new Response(response.body?.pipeThrough(new DecompressionStream("gzip")));
  return unfiltered(name, new Uint8Array(await unpacked.arrayBuffer()));
}
