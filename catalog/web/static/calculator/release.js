// Reads a release's JSON files, each once.

import { isUsable } from "./contents.js";

const FORMAT = 1;
const VERSION = /^\d{4}\.\d\d\.\d\d\.\d+(-sample)?$/;
const SILENCE_SECONDS = 15;

/** A file did not arrive whole. The message names it and says why. */
export class ReadError extends Error {
  /**
   * @param {string} path
   * @param {string} cause
   * @param {number | null} status the HTTP status, if the server refused
   */
  constructor(path, cause, status = null) {
    super(`Cannot read ${path} (${cause}).`);
    this.path = path;
    this.status = status;
  }
}

/** A link names a release that this site does not have, most likely because it was pruned. */
export class MissingRelease extends Error {}

/**
 * For each download under way, what starts its wait again. Bytes of any file do that for all: on a
 * slow line, a browser holds some requests back until others end.
 * @type {Set<() => void>}
 */
const waits = new Set();

/**
 * A download may take as long as it likes, and is given up only once nothing arrives.
 * @param {string} path
 * @param {RequestInit} [options]
 */
async function download(path, options) {
  const silence = new AbortController();
  let timer;
  const wait = () => {
    clearTimeout(timer);
    timer = setTimeout(() => silence.abort(), 1000 * SILENCE_SECONDS);
  };
  waits.add(wait);
  wait();
  let reply;
  try {
    reply = await fetch(path, { ...options, signal: silence.signal });
    if (reply.ok) {
      const [reader, decoder] = [reply.body?.getReader(), new TextDecoder()];
      let text = "";
      for (;;) {
        for (const again of waits) again();
        const bytes = (await reader?.read())?.value;
        if (!bytes) return text;
        text += decoder.decode(bytes, { stream: true });
      }
    }
  } catch {
    throw new ReadError(path, silence.signal.aborted ? `no answer in ${SILENCE_SECONDS} seconds` : "the connection failed");
  } finally {
    waits.delete(wait);
    clearTimeout(timer);
  }
  throw new ReadError(path, `HTTP ${reply.status}`, reply.status);
}

/**
 * @param {string} folder
 * @param {string} name
 * @param {RequestInit} [options]
 * @returns {Promise<any>}
 */
async function read(folder, name, options) {
  const text = await download(folder + name, options);
  let file;
  try {
    file = JSON.parse(text);
  } catch {
    throw new ReadError(folder + name, "it is not whole JSON");
  }
  if (file?.format > FORMAT) throw new ReadError(folder + name, "it needs a newer copy of this page");
  if (!isUsable(name, file)) throw new ReadError(folder + name, "it is JSON, but not what a release has there");
  return file;
}

/**
 * A file holds one array for each column. This gives one object for each row, with its cloud.
 * @param {{cloud: string, columns: Record<string, any[]>}} file
 * @returns {any[]}
 */
export function rowsOf({ cloud, columns }) {
  const names = Object.keys(columns);
  return columns[names[0]].map((_, at) =>
    Object.fromEntries([["cloud", cloud], ...names.map((name) => [name, columns[name][at]])]),
  );
}

const asItIs = (/** @type {any} */ file) => file;

export class Release {
  /** @type {Map<string, Promise<any>>} */
  #files = new Map();
  /** @type {WeakMap<object, WeakMap<Function, any>>} */
  #prepared = new WeakMap();

  /**
   * The release named, or else the latest. Rejects with MissingRelease, ReadError or Error.
   * @param {string} [named]
   */
  static async open(named) {
    const version = named || (await read("v1/", "latest.json", { cache: "no-cache" })).version;
    if (!VERSION.test(version)) {
      throw new (named ? MissingRelease : Error)(`“${version}” is not the version of a release.`);
    }
    const index = await read(`v1/${version}/json/`, "index.json").catch((error) => {
      // A bucket that may not be listed answers 403 for a file that is not there.
      if (!named || ![403, 404].includes(error.status)) throw error;
      throw new MissingRelease(`Release ${version} is not on this site. ${error.message}`);
    });
    return new Release(`v1/${version}/`, index, Boolean(named));
  }

  /**
   * @param {string} folder the release's address, relative to the page
   * @param {any} index its json/index.json
   * @param {boolean} [isNamed] whether the visitor asked for this version, and so for its prices as they were
   */
  constructor(folder, index, isNamed = false) {
    this.isNamed = isNamed;
    this.folder = folder;
    this.index = index;
  }

  /**
   * A JSON file, by its path in the index. It is fetched once, and each `prepare` runs on it once.
   * Rejects with a ReadError, and a file that failed is asked for again the next time.
   * @template [Prepared=any]
   * @param {string} path
   * @param {(file: any) => Prepared} [prepare]
   * @returns {Promise<Prepared>}
   */
  async file(path, prepare = asItIs) {
    if (!this.#files.has(path)) {
      const reading = read(`${this.folder}json/`, path);
      this.#files.set(path, reading);
      reading.catch(() => this.#files.delete(path));
    }
    const file = await this.#files.get(path);
    const prepared = this.#prepared.get(file) ?? new WeakMap();
    if (!prepared.has(prepare)) this.#prepared.set(file, prepared.set(prepare, prepare(file)));
    return prepared.get(prepare);
  }
}
