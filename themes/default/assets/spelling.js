// Finds the words that a mistyped one may have meant, as src/site/search/spelling.rs does.

import { byCodePoint } from "./files.js";
import { stem } from "./stemmer.js";

/** @import { Term } from "./query.js" */
/** @import { Shards } from "./shards.js" */

const MAX_CORRECTIONS = 3;
const SPELLED = /^(?=.{3,40}$)\p{Alphabetic}+(\d{1,3}\p{Alphabetic}*)?$/u;
const LONG_WORD = 8;
const COMMONER = 20;

/** @type {(shards: Shards, word: string) => Promise<number>} */
const frequency = async (shards, word) => (await shards.postings(stem(word))).size;

/**
 * The commonest words one edit away or, for a long word with none, two. Each has its first or its last letter.
 * @param {Shards} shards
 * @param {string} typed
 */
export async function nearest(shards, typed) {
  if (!SPELLED.test(typed)) return [];
  const letters = [...typed];
  const least = COMMONER * (await frequency(shards, typed));
  for (const edits of letters.length >= LONG_WORD ? [1, 2] : [1]) {
    const lengths = Array.from({ length: 2 * edits + 1 }, (_, at) => letters.length - edits + at);
    const keys = lengths.flatMap((length) => [`<${letters[0]}${length}`, `>${letters.at(-1)}${length}`]);
    const lists = await Promise.all(keys.map(shards.wordsOfLength));
    const known = [...new Map(lists.flat().map((it) => [it.word, it])).values()];
    const near = known.filter((it) => it.frequency >= least && isWithin(letters, it.letters, edits));
    near.sort((a, b) => b.frequency - a.frequency || byCodePoint(a.word, b.word));
    if (near.length > 0) return near.slice(0, MAX_CORRECTIONS).map((it) => it.word);
  }
  return [];
}

/**
 * The word to doubt when every word matches something, and nothing matches them all.
 * @param {Shards} shards
 * @param {Term[]} terms Those that may be corrected.
 * @returns {Promise<string | undefined>}
 */
export async function rarestWord(shards, terms) {
  const words = terms.flatMap((term) => term.words.filter((word) => SPELLED.test(word)));
  const frequencies = await Promise.all(words.map((word) => frequency(shards, word)));
  return words[frequencies.indexOf(Math.min(...frequencies))];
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
