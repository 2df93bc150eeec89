// Chooses and orders the results from what each term matches, as src/site/search/ranking.rs does.

/** @import { Term } from "./query.js" */
/**
 * @typedef {object} Match
 * @property {Term} term
 * @property {"key" | "ordering" | "required" | "wanted" | "excluded"} part
 * @property {Float32Array} scores One for each document, which is 0 where it does not match.
 * @property {boolean} isFound Whether the archive has it as an identifier.
 */

export const NAMED = 1000;
/** A result is sorted as one number, with its rounded score above its document. */
const DOCUMENTS = 2 ** 28;

/**
 * Whether it is a word unless the archive has it as a key, as with `ipv6`.
 * @param {Term} term
 */
export const isWordlike = (term) => !term.isKey && term.probes.every((it) => it.prefix.startsWith("k:"));

/**
 * Whether a result without it, or with something like it, would mislead.
 * @param {Term} term
 */
export const isLiteral = (term) => term.isKey || term.isQuoted || /^[A-Z]+(-?\d{2,}|-\d)$/.test(term.typed);

/**
 * The first key to lead counts double, so that it comes before any other that its title quotes.
 * @param {Match[]} matches
 */
export function giveParts(matches) {
  const asked = matches.filter((it) => it.part !== "excluded");
  const isList = asked.every((it) => it.isFound || !isWordlike(it.term));
  const lead = asked.find((it) => it.term.mayLead && it.isFound);
  for (const it of asked) {
    if (isList || (lead && it.term.mayLead && (it.isFound || it.term.isKey))) it.part = "key";
    else if (lead) it.part = "ordering";
    else if (isLiteral(it.term)) it.part = "required";
  }
  if (lead) lead.scores = lead.scores.map((score) => score * 2);
}

/**
 * The documents that the keys name, and how many they match in all.
 * @param {Match[]} matches
 */
export function ofKeys(matches) {
  const keys = withPart(matches, "key");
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
 * @param {Match[]} matches
 * @param {Float32Array[]} filters
 * @param {Float32Array} component The one that the words name, which comes first.
 * @param {number} limit
 */
export function rank(matches, filters, component, limit) {
  const [keys, required, wanted, excluded] = ["key", "required", "wanted", "excluded"].map((it) =>
    withPart(matches, it),
  );
  const isOnlyFilters = excluded.length === matches.length;
  const end = isOnlyFilters && filters.length === 0 ? 0 : component.length;
  let most = keys.length + required.length === 0 && wanted.length > 0 ? 1 : 0;
  /** @type {number[]} */
  let candidates = [];
  for (let at = 0; at < end; at++) {
    const count = matching(wanted, at);
    if (count < most || (keys.length > 0 && matching(keys, at) === 0)) continue;
    if (matching(required, at) < required.length || matching(excluded, at) > 0) continue;
    if (count > most) [most, candidates] = [count, []];
    candidates.push(at);
  }
  const found = candidates.filter((at) => matching(filters, at) === filters.length);
  const worstFirst = Float64Array.from(found, (at) => {
    const score = matches.reduce((sum, it) => Math.fround(sum + it.scores[at]), component[at]);
    return Math.round(Math.fround(score * 1000)) * DOCUMENTS + at;
  }).sort();
  return {
    best: Array.from(worstFirst.subarray(Math.max(0, found.length - limit)), (it) => it % DOCUMENTS).reverse(),
    total: found.length,
    filteredOut: isOnlyFilters ? 0 : candidates.length - found.length,
    isWhole: most === wanted.length && candidates.length > 0,
  };
}

/** @type {(matches: Match[], part: string) => Float32Array[]} */
const withPart = (matches, part) => matches.filter((it) => it.part === part).map((it) => it.scores);

/**
 * How many of `lists` the document matches.
 * @type {(lists: Float32Array[], document: number) => number}
 */
function matching(lists, document) {
  let count = 0;
  for (const scores of lists) if (scores[document] > 0) count++;
  return count;
}
