// Chooses and orders the results from what each term matches, as src/site/search/ranking.rs does.

import { MENTIONED, NAMED } from "./keys.js";
import { isVersion, isWordlike } from "./term.js";

/**
 * @typedef {object} Match
 * @property {import("./term.js").Term} term
 * @property {Float32Array} scores One for each document, which is 0 where it does not match.
 * @property {boolean} isFound Whether the archive has it as an identifier.
 * @property {boolean} [isExcluded]
 * @property {boolean} [isAskedFor] Whether it is an identifier that the query asks for. Other terms then only order.
 * @property {import("./matching.js").Correction[]} corrections
 * @property {import("./places.js").Place[]} places
 */

const LEAST_SHARE = 0.25;
const WHOLE_SHARE = 0.5;
/** A result is sorted as one number, with its rounded score above its document. */
const DOCUMENTS = 2 ** 25;

// tantivy computes BM25 in single precision. So does this, or ties would fall differently.
export const single = Math.fround;
export const K1 = single(1.2);

/**
 * The most that BM25 gives something which `count` of the documents have.
 * @type {(count: number, documents: number) => number}
 */
export function weight(count, documents) {
  const odds = single((documents - count + 0.5) / (count + 0.5));
  return single(single(Math.log(single(1 + odds))) * single(1 + K1));
}

/**
 * An identifier among other words, as the 12 of "line 12", counts by its rarity as they do.
 * @param {Match} it
 */
export function weighAsWord({ scores }) {
  const most = weight(scores.filter((score) => score > 0).length, scores.length);
  scores.forEach((score, at) => {
    if (score >= MENTIONED) scores[at] = most / (score >= NAMED ? 2 : 4);
  });
}

/** @param {Match} it */
export const isEmpty = (it) => !it.scores.some((score) => score > 0);
/** @param {Match} it */
export const leads = (it) => Boolean(it.term.mayLead && it.isFound && !it.isExcluded);
/** @param {Match} it */
export const isAbsent = (it) => Boolean(it.term.isRequired && !it.isExcluded && isEmpty(it));

/**
 * A query asks for its keys, or for all its terms where each is an identifier. The first key to lead counts double.
 * @param {Match[]} matches
 */
export function markAskedFor(matches) {
  const wanted = matches.filter((it) => !it.isExcluded);
  const isList = wanted.every((it) => it.isFound || !isWordlike(it.term));
  const lead = wanted.find(leads);
  const lacksKey = wanted.some(isAbsent);
  for (const it of wanted) {
    if (lead) it.isAskedFor = leads(it) || isAbsent(it) || (isList && !isVersion(it.term));
    else it.isAskedFor = lacksKey ? isAbsent(it) : isList;
  }
  if (lead) lead.scores = lead.scores.map((score) => score * 2);
}

/**
 * The documents that these terms name, and how many they match in all.
 * @param {Match[]} matches
 */
export function ofKeys(matches) {
  const keys = matches.map((it) => it.scores);
  const named = [];
  let count = 0;
  for (let at = 0; at < keys[0]?.length; at++) {
    if (matching(keys, at) === 0) continue;
    count++;
    if (keys.some((scores) => scores[at] >= NAMED)) named.push(at);
  }
  return { named, count };
}

/**
 * Results have a key that is asked for. Without one they have all the terms or, if nothing does, the most.
 * @param {Match[]} matches
 * @param {Float32Array[]} filters
 * @param {Float32Array} bonus It lifts the component that the words name.
 * @param {boolean} byRarity Whether they are those with the rarest terms instead.
 */
export function rank(matches, filters, bonus, byRarity) {
  /** @param {(it: Match) => unknown} isChosen */
  const scoresOf = (isChosen) => matches.filter(isChosen).map((it) => it.scores);
  const keys = scoresOf((it) => it.isAskedFor);
  const wanted = scoresOf((it) => !it.isExcluded);
  const excluded = scoresOf((it) => it.isExcluded);
  /** @param {(at: number) => boolean} isChosen */
  const allowed = (isChosen) => {
    const found = [];
    for (let at = 0; at < bonus.length && wanted.length + filters.length > 0; at++) {
      if (isChosen(at) && matching(filters, at) === filters.length && matching(excluded, at) === 0) found.push(at);
    }
    return found;
  };
  /** @param {number} at */
  const score = (at) => wanted.reduce((sum, scores) => sum + scores[at], bonus[at]);
  let found = allowed((at) => (keys.length > 0 ? matching(keys, at) > 0 : matching(wanted, at) === wanted.length));
  const withAny =
    keys.length === 0 && (byRarity || found.length === 0) ? allowed((at) => matching(wanted, at) > 0) : [];
  /** @type {(documents: number[], merit: (at: number) => number) => number} */
  const bestOf = (documents, merit) => documents.reduce((best, at) => Math.max(best, merit(at)), 0);
  const isWhole = found.length > 0 && !(byRarity && bestOf(found, score) < WHOLE_SHARE * bestOf(withAny, score));
  if (!isWhole) {
    const quoted = scoresOf((it) => it.term.isQuoted && !it.isExcluded);
    /** @param {number} at */
    const count = (at) => matching(quoted, at) * wanted.length + matching(wanted, at);
    const least = byRarity ? LEAST_SHARE * bestOf(withAny, score) : bestOf(withAny, count);
    found = withAny.filter((at) => (byRarity ? score : count)(at) >= least);
  }
  const worstFirst = Float64Array.from(found, (at) => Math.round(score(at) * 1000) * DOCUMENTS + at).sort();
  return { bestFirst: Array.from(worstFirst.reverse(), (it) => it % DOCUMENTS), isWhole };
}

/**
 * How many of `lists` the document matches.
 * @type {(lists: Float32Array[], document: number) => number}
 */
export function matching(lists, document) {
  let count = 0;
  for (const scores of lists) if (scores[document] > 0) count++;
  return count;
}
