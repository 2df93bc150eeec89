// Matches the words of one term: side by side, completed, corrected, and scored as tantivy scores them.

import { byCodePoint } from "./files.js";
import { stem } from "./stemmer.js";

/** @import { Term } from "./query.js" */
/** @import { Shards } from "./shards.js" */
/** @typedef {{typed: string, searched: string[]}} Correction */

const COMPLETED = 0.01;
const MAX_CORRECTIONS = 3;
const MAX_PHRASE_COMPLETIONS = 50;
const LONG_WORD = 8;

// tantivy computes BM25 in single precision. So does this, or ties would fall differently.
const single = Math.fround;
const K1 = single(1.2);
const B = 0.75;

/**
 * Raises the scores of the documents that have the term's words.
 * @param {Shards} shards
 * @param {Term} term
 * @param {Float32Array} scores
 */
export async function matchWords(shards, term, scores) {
  const last = term.words.at(-1) ?? "";
  const isOpen = term.isOpen && [...last].length > 1 && !/^\d/.test(last);
  const known = Promise.all(term.words.map((word) => shards.postings(stem(word))));
  const [postings, completed] = await Promise.all([known, isOpen ? completions(shards, last) : []]);

  /** @type {Correction[]} */
  const corrections = [];
  /** @type {string[][]} */
  let spellings = [[]];
  const mayCorrect = !term.isExcluded && !term.isQuoted && term.probes.length === 0;
  for (const [at, word] of term.words.entries()) {
    const isUnknown = postings[at].size === 0 && !(at === term.words.length - 1 && completed.length > 0);
    const searched = mayCorrect && isUnknown && spellings.length === 1 ? await nearest(shards, word) : [];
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
  return { corrections, stems: [...spellings.flat(), ...endings] };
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

/**
 * The commonest words one edit away or, for a long word with none, two.
 * @param {Shards} shards
 * @param {string} typed
 */
async function nearest(shards, typed) {
  if (!/^\p{Alphabetic}{3,24}$/u.test(typed)) return [];
  const letters = [...typed];
  for (const edits of letters.length >= LONG_WORD ? [1, 2] : [1]) {
    const lengths = Array.from({ length: 2 * edits + 1 }, (_, at) => letters.length - edits + at);
    const lists = await Promise.all(lengths.map((length) => shards.value(`=${length}`)));
    const known = lists.flatMap((list) => list.split(",").slice(0, -1)).map((entry) => entry.split(" "));
    const near = known.filter(([word]) => isWithin(letters, [...word], edits));
    near.sort((a, b) => Number(b[1]) - Number(a[1]) || byCodePoint(a[0], b[0]));
    if (near.length > 0) return near.slice(0, MAX_CORRECTIONS).map(([word]) => word);
  }
  return [];
}

/**
 * An edit adds, drops or changes a letter, or swaps two neighbours.
 * @type {(a: string[], b: string[], edits: number, i?: number, j?: number) => boolean}
 */
function isWithin(a, b, edits, i = 0, j = 0) {
  if (i >= a.length || j >= b.length) return a.length - i + b.length - j <= edits;
  if (a[i] === b[j]) return isWithin(a, b, edits, i + 1, j + 1);
  if (edits === 0) return false;
  /** @type {(ours: number, theirs: number) => boolean} */
  const after = (ours, theirs) => isWithin(a, b, edits - 1, i + ours, j + theirs);
  return after(1, 0) || after(0, 1) || after(1, 1) || (a[i] === b[j + 1] && a[i + 1] === b[j] && after(2, 2));
}
