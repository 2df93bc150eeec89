// Matches the words of one term: side by side, completed, corrected, and scored as tantivy scores them.

import { byCodePoint } from "./files.js";

/** @import { Term } from "./query.js" */
/** @import { Shards } from "./shards.js" */
/** @typedef {{typed: string, searched: string[]}} Correction */

const COMPLETED = 0.01;
const MAX_PHRASE_COMPLETIONS = 50;

// tantivy computes BM25 in single precision. So does this, or ties would fall differently.
const single = Math.fround;
const K1 = single(1.2);
const B = 0.75;

/**
 * Raises the scores of the documents that have the term's words.
 * @param {Shards} shards
 * @param {Term} term One that is quoted is not corrected.
 * @param {Float32Array} scores
 * @param {string} [doubted] A word to correct even though it matches something.
 */
export async function matchWords(shards, term, scores, doubted) {
  const last = term.words.at(-1) ?? "";
  const isOpen = term.isOpen && [...last].length > 1 && !/^\d/.test(last);
  // A version has nothing to stem.
  const stem = /[a-z]/.test(term.words.join("")) || !term.isQuoted ? (await import("./stemmer.js")).stem : String;
  const known = Promise.all(term.words.map((word) => shards.postings(stem(word))));
  const [postings, completed] = await Promise.all([known, isOpen ? completions(shards, last) : []]);

  /** @type {Correction[]} */
  const corrections = [];
  /** @type {string[][]} */
  let spellings = [[]];
  for (const [at, word] of term.words.entries()) {
    const isUnknown = postings[at].size === 0 && !(at === term.words.length - 1 && completed.length > 0);
    const isSuspect = !term.isQuoted && spellings.length === 1 && (isUnknown || word === doubted);
    const searched = isSuspect ? await (await import("./spelling.js")).nearest(shards, word) : [];
    if (searched.length > 0) corrections.push({ typed: word, searched });
    const stems = (searched.length > 0 ? searched : [word]).map(stem);
    spellings = spellings.flatMap((start) => stems.map((next) => [...start, next]));
  }
  const start = spellings[0].slice(0, -1);
  const endings = start.length > 0 ? completed.slice(0, MAX_PHRASE_COMPLETIONS) : completed;
  await Promise.all([
    ...spellings.map((stems) => sideBySide(shards, stems, scores)),
    ...endings.map((ending) => sideBySide(shards, [...start, ending], scores, COMPLETED)),
  ]);
  return { corrections, stems: [...spellings.flat(), ...endings], stem };
}

/**
 * @param {Shards} shards
 * @param {string[]} stems
 * @param {Float32Array} scores
 * @param {number} [fixedScore]
 */
async function sideBySide(shards, stems, scores, fixedScore) {
  const lists = await Promise.all(stems.map(shards.postings));
  const { documents, tokens } = shards.manifest;
  /** @param {number} size */
  const rarity = (size) => single(Math.log(single(1 + single((documents - size + 0.5) / (size + 0.5)))));
  const weight = single(lists.reduce((sum, list) => single(sum + rarity(list.size)), 0) * single(1 + K1));
  const averageLength = single(single(tokens) / documents);
  const rarest = lists.toSorted((a, b) => a.size - b.size)[0];
  const place = lists.indexOf(rarest);
  rarest?.forEach(({ length, positions }, document) => {
    /** @param {number} position */
    const fits = (position) => lists.every((list, at) => list.get(document)?.positions.includes(position + at - place));
    const times = lists.length === 1 ? positions.length : positions.filter(fits).length;
    if (times === 0) return;
    const norm = single(K1 * single(1 - B + single((B * length) / averageLength)));
    scores[document] = Math.max(scores[document], fixedScore ?? weight * single(times / single(times + norm)));
  });
}

/**
 * The stems of the words that start with `prefix`, in order.
 * @param {Shards} shards
 * @param {string} prefix
 */
async function completions(shards, prefix) {
  const entries = await shards.range(shards.manifest.words, prefix);
  return [...new Set(entries.map(([key]) => key.slice(key.indexOf("=") + 1)))].sort(byCodePoint);
}
