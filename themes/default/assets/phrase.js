// Finds words that stand side by side, however they are joined, and scores them, as src/site/search/phrase.rs does.

import { byCodePoint } from "./files.js";
import { K1, single, weight } from "./ranking.js";
import { isCode, Join } from "./tokens.js";

/** @import { Shards } from "./shards.js" */
/** @import { Word } from "./tokens.js" */
/**
 * @typedef {object} Span A run of words in a document.
 * @property {number} document
 * @property {number} length That of the document.
 * @property {number} start
 * @property {number} end
 * @property {number} join What stands before it.
 * @property {boolean} goesOn Whether more of the same name follows.
 * @property {boolean} isAsTyped Whether its words are joined to each other as they were typed.
 */

/** How near a span comes to what was typed. */
export const Likeness = { sameWords: 0, inLongerName: 1, exact: 2 };
const AS_A_PART = 0.5;
const POSITIONS = 2 ** 24;

const B = 0.75;

/** @type {(span: Span, typed: number) => number} */
export function likeness({ isAsTyped, join, goesOn }, typed) {
  if (!isAsTyped || (typed !== Join.none && typed !== join)) return Likeness.sameWords;
  const isTight = join === Join.hump || join === Join.hyphen || join === Join.underscore;
  return goesOn || isTight ? Likeness.inLongerName : Likeness.exact;
}

/**
 * The spans of `left` that one of `right` follows, each taken to the end of that one.
 * @type {(left: Span[], right: Span[], typed: number) => Span[]}
 */
export function followedBy(left, right, typed) {
  const byStart = new Map(right.map((it) => [it.document * POSITIONS + it.start, it]));
  return left.flatMap((first) => {
    const next = byStart.get(first.document * POSITIONS + first.end);
    if (!next) return [];
    const isAsTyped = first.isAsTyped && next.isAsTyped && next.join === typed;
    return { ...first, end: next.end, goesOn: next.goesOn, isAsTyped };
  });
}

/** @type {(words: Word[], spans: Span[][]) => Span[]} */
export function sideBySide(words, [first = [], ...rest]) {
  return rest.reduce((left, right, at) => followedBy(left, right, words[at + 1].join), first);
}

/** Looks words up for one query, and remembers their stems, so that the page can mark them. */
export class Phrases {
  /** @type {Set<string>} */
  stems = new Set();
  /** @type {(word: string) => string} */
  stem = String;

  /** @param {Shards} shards */
  constructor(shards) {
    this.shards = shards;
  }

  /**
   * Where a word stands, by its parts or whole.
   * @param {Word} word
   * @param {boolean} isOpen Whether its end may be the start of a longer word.
   */
  async ofWord({ text, parts }, isOpen = false) {
    const ofParts = parts.map((part, at) => this.spansOf(part, isOpen && at === parts.length - 1));
    const [whole, first = [], ...rest] = await Promise.all([this.spansOf(text, isOpen), ...ofParts]);
    if (parts.length === 0) return whole;
    const byParts = rest.reduce((left, right) => followedBy(left, right, Join.hump), first);
    return [...whole.map((it) => ({ ...it, isAsTyped: false })), ...byParts];
  }

  /** @param {Word[]} words */
  ofEach(words) {
    return Promise.all(words.map((word) => this.ofWord(word)));
  }

  /** @param {Word[]} words */
  async ofAll(words) {
    return sideBySide(words, await this.ofEach(words));
  }

  /**
   * Those of a folded word in any form or, with `isOpen`, of every word that starts so.
   * @param {string} word
   */
  async spansOf(word, isOpen = false) {
    // A version has nothing to stem.
    if (/[a-z]/.test(word)) this.stem = (await import("./stemmer.js")).stem;
    const stems = isOpen && [...word].length > 1 ? await this.completions(word) : [this.stem(word)];
    for (const stem of stems) this.stems.add(stem);
    const postings = await Promise.all(stems.map(this.shards.postings));
    // `flat` is several times slower, which a prefix of two letters would show.
    return /** @type {Span[]} */ ([]).concat(...postings);
  }

  /**
   * The stems that start with `prefix`, and those of the words that do, in order.
   * @param {string} prefix
   */
  async completions(prefix) {
    const entries = await this.shards.range(this.shards.manifest.words, prefix);
    return [...new Set(entries.map(([key]) => key.slice(key.indexOf("=") + 1)))].sort(byCodePoint);
  }

  /**
   * Adds the BM25 of the spans of `words` to the scores. For code, each step of likeness adds more than BM25 can.
   * @param {Word[]} words
   * @param {Span[]} spans
   * @param {Float32Array} scores
   */
  addScores(words, spans, scores) {
    /** @type {Map<number, {times: number, best: number, length: number}>} */
    const byDocument = new Map();
    for (const span of spans) {
      const { times = 0, best = 0 } = byDocument.get(span.document) ?? {};
      const ours = likeness(span, words[0].join);
      byDocument.set(span.document, { times: times + 1, best: Math.max(best, ours), length: span.length });
    }
    const isName = words.some(isCode);
    const all = [...byDocument.values()];
    const { documents, tokens } = this.shards.manifest;
    const weights = [0, 1, 2].map((least) => weight(all.filter((it) => !isName || it.best >= least).length, documents));
    const averageLength = single(single(tokens) / documents);
    byDocument.forEach(({ times, best, length }, document) => {
      const norm = single(K1 * single(1 - B + single((B * length) / averageLength)));
      const bm25 = single(weights[best] * single(times / single(times + norm)));
      if (isName) scores[document] += single(bm25 + best * weights[best]);
      else scores[document] += best === Likeness.exact ? bm25 : bm25 * AS_A_PART;
    });
  }
}
