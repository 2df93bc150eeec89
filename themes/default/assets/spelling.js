// Finds the words that a mistyped one may have meant, as src/site/search/spelling.rs does.

import { byCodePoint } from "./files.js";
import { followedBy, sideBySide } from "./phrase.js";
import { stem } from "./stemmer.js";
import { Join, words } from "./tokens.js";

/** @import { Phrases, Span } from "./phrase.js" */
/** @import { Match } from "./ranking.js" */
/** @import { Term } from "./term.js" */
/** @import { Shards } from "./shards.js" */

const MAX_CORRECTIONS = 3;
const SPELLED = /^(?=.{3,40}$)\p{Alphabetic}+(\d{1,3}\p{Alphabetic}*)?$/u;
const LONG_WORD = 8;
const COMMONER = 20;

/** @type {(shards: Shards, word: string) => Promise<number>} */
const frequency = async (shards, word) => new Set((await shards.postings(stem(word))).map((it) => it.document)).size;

/**
 * Replaces each word that matches nothing, or is doubted, by those that it may have meant.
 * @type {(phrases: Phrases, it: Match, doubted?: string) => Promise<void>}
 */
export async function matchCorrected(phrases, it, doubted) {
  const own = words(it.term.text);
  const each = await phrases.ofEach(own);
  const corrections = [];
  for (const [at, { text }] of own.entries()) {
    if (each[at].length > 0 && text !== doubted) continue;
    const [searched, spans] = await meantBy(phrases, text);
    if (searched.length === 0) continue;
    corrections.push({ typed: text, searched });
    each[at] = spans;
  }
  const spans = sideBySide(own, each);
  if (spans.length === 0 || corrections.length === 0) return;
  it.corrections = corrections;
  phrases.addScores(own, spans, it.scores.fill(0));
}

/**
 * The words near a mistyped one or else, for `basketlimit`, its two halves. With them comes where they stand.
 * @type {(phrases: Phrases, typed: string) => Promise<[string[], Span[]]>}
 */
async function meantBy(phrases, typed) {
  const near = await nearest(phrases.shards, typed);
  const mayBeTwo = near.length === 0 && /^[a-z]+$/.test(typed) && (await phrases.spansOf(typed)).length === 0;
  for (let at = 3; mayBeTwo && at < typed.length - 2; at++) {
    const [start, end] = [typed.slice(0, at), typed.slice(at)];
    const left = await phrases.spansOf(start);
    const together = left.length > 0 ? followedBy(left, await phrases.spansOf(end), Join.hump) : [];
    if (together.length > 0) return [[`${start} ${end}`], together];
  }
  return [near, (await Promise.all(near.map((word) => phrases.spansOf(word)))).flat()];
}

/**
 * The commonest words one edit away or, for a long word with none, two. Each has its first or its last letter.
 * @param {Shards} shards
 * @param {string} typed
 */
async function nearest(shards, typed) {
  if (!SPELLED.test(typed)) return [];
  const letters = [...typed];
  const least = COMMONER * (await frequency(shards, typed));
  for (const edits of letters.length >= LONG_WORD ? [1, 2] : [1]) {
    const lengths = Array.from({ length: 2 * edits + 1 }, (_, at) => letters.length - edits + at);
    const keys = lengths.flatMap((length) => [`<${letters[0]}${length}`, `>${letters.at(-1)}${length}`]);
    const lists = await Promise.all(keys.map((key) => shards.wordsOfLength(least > 0 ? `=${key}` : key)));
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
  const plain = terms.flatMap((term) => words(term.text)).filter((word) => word.parts.length === 0);
  const spelled = plain.map((word) => word.text).filter((word) => SPELLED.test(word));
  const frequencies = await Promise.all(spelled.map((word) => frequency(shards, word)));
  return spelled[frequencies.indexOf(Math.min(...frequencies))];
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
