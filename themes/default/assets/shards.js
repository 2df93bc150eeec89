// Reads the index that src/site/search/shards.rs writes: sorted trees of small files, fetched as they are needed.

import { byCodePoint, fetchJson, remembering } from "./files.js";
import { unpack } from "./table.js";

/** @import { Names, Probe } from "./identifier.js" */
/** @import { Layout, Row } from "./table.js" */
/** @typedef {[first: string, file: string][]} Tree A file whose name starts with `n` is another tree. */
/**
 * @typedef {object} Contents
 * @property {number} documents
 * @property {number} tokens
 * @property {string[]} categories
 * @property {string} facets A file of `Facets`.
 * @property {Tree} words
 * @property {Tree} terms
 * @property {string} places A file with the tree of the hashes of images.
 * @property {[first: number, file: string][]} rows
 */
/** @typedef {Layout & Names & Contents} Manifest */
/** @typedef {{project: string, stream: string[], component: string[], is: string[]}} Facets */

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
const VALUES = Uint8Array.from({ length: 128 }, (_, code) => DIGITS.indexOf(String.fromCharCode(code)));

export class Shards {
  /**
   * @param {URL} root
   * @param {boolean} passesCache Whether a file that the browser has kept is fetched anew.
   */
  static async open(root, passesCache = false) {
    const manifest = await fetchJson(new URL("search/index.json", root), passesCache ? "reload" : "no-cache");
    return new Shards(root, manifest, passesCache ? "reload" : "default");
  }

  /**
   * @param {URL} root
   * @param {Manifest} manifest
   * @param {RequestCache} [cache]
   */
  constructor(root, manifest, cache) {
    this.manifest = manifest;
    this.file = remembering((name) => fetchJson(new URL(`search/index/${name}.json`, root), cache));
    this.postings = remembering(async (stem) => postings(await this.value(stem)));
    this.wordsOfLength = remembering(async (key) => vocabulary(await this.value(`=${key}`)));
  }

  /**
   * The entries whose keys start with `prefix`, in order.
   * @param {Tree} tree
   * @param {string} prefix
   * @returns {Promise<[key: string, value: string][]>}
   */
  async range(tree, prefix, isWholeKey = false) {
    const first = tree.findLastIndex(([key]) => byCodePoint(key, prefix) <= 0);
    const branches = tree.filter(([key], at) => at === first || (!isWholeKey && key.startsWith(prefix)));
    const parts = branches.map(async ([, name]) => {
      /** @type {Tree} */
      const entries = await this.file(name);
      if (name.startsWith("n")) return this.range(entries, prefix, isWholeKey);
      return entries.filter(([key]) => (isWholeKey ? key === prefix : key.startsWith(prefix)));
    });
    return (await Promise.all(parts)).flat();
  }

  /**
   * The entries that the probes ask for, in the order of the probes.
   * @param {Tree} tree
   * @param {Probe[]} probes
   */
  async matching(tree, probes) {
    const ranges = await Promise.all(probes.map((probe) => this.range(tree, probe.prefix)));
    return ranges.flatMap((range, at) => range.filter(([key]) => key.replace(/!$/, "").endsWith(probes[at].suffix)));
  }

  /**
   * What the tree of words has under exactly this key.
   * @param {string} key
   */
  async value(key) {
    return (await this.range(this.manifest.words, key, true))[0]?.[1] ?? "";
  }

  /**
   * @param {number} document
   * @returns {Promise<Row>}
   */
  async row(document, tree = this.manifest.rows) {
    const [first, file] = tree[tree.findLastIndex(([start]) => start <= document)];
    const entries = await this.file(file);
    return file.startsWith("n") ? this.row(document, entries) : unpack(entries, document - first, this.manifest);
  }
}

/**
 * Five bits to a digit, lowest first. The sixth bit says that more follow.
 * @param {string} encoded
 */
export function numbers(encoded) {
  const decoded = [];
  for (let at = 0, number = 0, scale = 1; at < encoded.length; at++) {
    const digit = VALUES[encoded.charCodeAt(at)];
    number += (digit % 32) * scale;
    scale *= 32;
    if (digit >= 32) continue;
    decoded.push(number);
    number = 0;
    scale = 1;
  }
  return decoded;
}

/**
 * The documents of an identifier.
 * @param {string} encoded
 */
export function documents(encoded) {
  const decoded = numbers(encoded);
  for (let at = 1; at < decoded.length; at++) decoded[at] += decoded[at - 1];
  return decoded;
}

/**
 * Where a word stands, as src/site/search/occurrence.rs marks it.
 * @param {string} encoded
 */
function postings(encoded) {
  const decoded = numbers(encoded);
  /** @type {import("./phrase.js").Span[]} */
  const spans = [];
  for (let at = 0, document = -1, length = 0, start = 0; at < decoded.length; ) {
    const distance = decoded[at++];
    if (distance > 0) [document, length, start] = [document + distance, decoded[at++], 0];
    start += decoded[at] >> 1;
    const mark = decoded[at++] & 1 ? decoded[at++] : 0;
    const end = start + 1 + (mark >> 4);
    spans.push({ document, length, start, end, join: mark & 7, goesOn: (mark & 8) > 0, isAsTyped: true });
  }
  return spans;
}

/**
 * Words with their frequencies, from `crash 12,crate 3,`.
 * @param {string} list
 */
function vocabulary(list) {
  const entries = Array.from(list.matchAll(/([^ ]+) (\d+),/g));
  return entries.map(([, word, frequency]) => ({ word, letters: [...word], frequency: Number(frequency) }));
}
