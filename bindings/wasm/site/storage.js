// The library's two files, in the browser's storage if it has any, and else in memory.
//
// One tab at a time may have them open. Each takes them for a moment, and SQLite sees by itself what others have changed.

const NAMES = ["tabiya-library", "tabiya-library-journal"];
/** Milliseconds. */
const LEASE = 150;
const RETRY = 25;
const MOST_TRIES = 200;

/**
 * @typedef {object} File
 * @property {(bytes: Uint8Array, options: {at: number}) => number} read
 * @property {(bytes: Uint8Array, options: {at: number}) => number} write
 * @property {(length: number) => void} truncate
 * @property {() => number} getSize
 * @property {() => void} flush
 * @property {() => void} close
 */

/** @type {(milliseconds: number) => Promise<unknown>} */
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** @returns {File} */
function inMemory() {
  let [contents, size] = [new Uint8Array(), 0];
  return {
    read(bytes, { at }) {
      const part = contents.subarray(at, Math.max(at, Math.min(size, at + bytes.length)));
      bytes.set(part);
      return part.length;
    },
    write(bytes, { at }) {
      size = Math.max(size, at + bytes.length);
      const old = contents;
      if (size > old.length) (contents = new Uint8Array(2 * size)).set(old);
      contents.set(bytes, at);
      return bytes.length;
    },
    truncate: (length) => void contents.fill(0, (size = length)),
    getSize: () => size,
    flush() {},
    close() {},
  };
}

/** A tab that is being closed can have it a little longer than its lock. @type {(handle: any) => Promise<File>} */
async function open(handle) {
  for (let tries = 1; ; tries++) {
    try {
      return await handle.createSyncAccessHandle();
    } catch (error) {
      if (tries === MOST_TRIES) throw error;
      await pause(RETRY);
    }
  }
}

export class Storage {
  #files = NAMES.map(inMemory);
  /** @type {Promise<FileSystemFileHandle[] | null> | undefined} */
  #handles;
  /** @type {Promise<unknown> | undefined} */
  #lease;

  /** There are none in some private windows, or on a page that is not secure. */
  handles() {
    const find = async () => {
      const folder = await navigator.storage.getDirectory();
      return Promise.all(NAMES.map((name) => folder.getFileHandle(name, { create: true })));
    };
    return (this.#handles ??= find().catch(() => null));
  }

  /** The files can be used from when this is fulfilled until the next task. */
  async hold() {
    const handles = await this.handles();
    if (!handles) return;
    await (this.#lease ??= new Promise((granted, failed) => {
      const use = async () => {
        this.#files = [];
        try {
          for (const handle of handles) this.#files.push(await open(handle));
          granted(null);
          await pause(LEASE);
        } finally {
          this.#lease = undefined;
          for (const file of this.#files) file.close();
        }
      };
      navigator.locks.request(NAMES[0], use).catch(failed);
    }));
  }

  /** For `../src/site/storage.rs`. @param {(start: number, length: number) => Uint8Array} bytes */
  imports(bytes) {
    /** @type {(work: (file: File, ...numbers: number[]) => number | void) => (...numbers: number[]) => number} */
    const failing =
      (work) =>
      (file, ...numbers) => {
        try {
          return work(this.#files[file], ...numbers) ?? 0;
        } catch {
          return -1;
        }
      };
    return {
      read: failing((file, start, length, at) => file.read(bytes(start, length), { at })),
      write: failing((file, start, length, at) => file.write(bytes(start, length), { at })),
      truncate: failing((file, length) => file.truncate(length)),
      flush: failing((file) => file.flush()),
      size: failing((file) => file.getSize()),
    };
  }
}
