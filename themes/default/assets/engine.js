// Answers a query from the static index, step for step as src/site/search/answer.rs does. Most queries are a key
// alone, so the code for anything else is loaded when it is needed.

import { exact } from "./identifier.js";
import { parse } from "./query.js";
import { giveParts, isLiteral, isWordlike, NAMED, ofKeys, rank } from "./ranking.js";
import { documents } from "./shards.js";
import { fold, words } from "./tokens.js";

/** @import { Probe } from "./identifier.js" */
/** @import { Correction } from "./phrase.js" */
/** @import { Place } from "./places.js" */
/** @import { Term } from "./query.js" */
/** @import { Match } from "./ranking.js" */
/** @import { Shards } from "./shards.js" */
/** @typedef {Awaited<ReturnType<typeof search>>} Answer */

const MENTIONED = 100;
/** So few results of a key are all in view, and the words around the key need not order them. */
const FEW = 10;
const MAX_SUGGESTIONS = 5;

/** @param {Term} term */
const isCorrectable = (term) => !term.isExcluded && !isLiteral(term) && isWordlike(term);

/**
 * @param {Shards} shards
 * @param {string} text
 * @param {number} limit
 */
export async function search(shards, text, limit) {
  const query = parse(text, shards.manifest);
  const answer = await run(shards, query, limit);
  const correctable = query.terms.filter(isCorrectable);
  if (answer.isWhole || answer.corrections.length + answer.absent.length > 0 || correctable.length === 0) return answer;
  const doubted = await (await import("./spelling.js")).rarestWord(shards, correctable);
  const second = doubted ? await run(shards, query, limit, doubted) : answer;
  return second.isWhole ? second : answer;
}

/**
 * @param {Shards} shards
 * @param {ReturnType<typeof parse>} query
 * @param {number} limit
 * @param {string} [doubted] A word to correct even though it matches something.
 */
async function run(shards, { terms, filters }, limit, doubted) {
  /** @type {(Match & {places: Place[]})[]} */
  const matches = await Promise.all(
    terms.map(async (term) => ({
      term,
      part: term.isExcluded ? "excluded" : "wanted",
      ...(await identifiers(shards, term.probes)),
    })),
  );
  giveParts(matches);
  const keys = ofKeys(matches);
  const needsOrder = keys.named.length > 1 || keys.count > FEW;
  const name = terms.flatMap((term) => (term.isExcluded ? [] : term.words)).join("-");
  const [worded, allowed, component] = await Promise.all([
    Promise.all(matches.map((match) => byWords(shards, match, needsOrder, doubted))),
    Promise.all([...filters.keys()].map((name) => filter(shards, filters, name, keys.named))),
    identifiers(shards, matches.some((it) => it.part === "key") ? [] : [exact("c", name)]),
  ]);
  const { best, ...counts } = rank(matches, allowed, component.scores, limit);

  /** @param {(match: Match) => boolean} isWanted */
  const termsOf = (isWanted) => matches.filter(isWanted).map((it) => it.term);
  /** @param {(match: Match) => boolean} isWanted */
  const typed = (isWanted) => termsOf(isWanted).map((term) => term.typed);
  const results = await Promise.all(
    best.map(async (at) => {
      const row = { ...(await shards.row(at)), lacks: typed((it) => it.part === "wanted" && !it.scores[at]) };
      // A release that was found by the hash of an image stands for that image.
      const place = matches.flatMap((it) => it.places).find((it) => it.document === at);
      return place ? { ...row, kind: "image", text: place.text, url: `${row.page}#${place.anchor}` } : row;
    }),
  );
  const isEmpty = counts.total === 0;
  const absent = termsOf(
    (it) => it.term.isKey && !it.isFound && (it.part === "key" || (it.part === "required" && isEmpty)),
  );
  const kinds = filters.get("is") ?? [];
  return {
    ...counts,
    results,
    absent: absent.map((term) => term.typed),
    suggestions: isEmpty && absent.length === 1 ? await longerKeys(shards, absent[0]) : [],
    corrections: worded.flatMap((it) => it.corrections),
    foundBy: matches.some((it) => it.part === "ordering") ? typed((it) => it.part === "key" && it.isFound) : [],
    leftOut: results[0]?.lacks ?? [],
    hasFilters: filters.size > 0,
    unknownFilters: kinds.filter((it) => !shards.manifest.categories.includes(it)).map((it) => `is:${it}`),
    /** The stems to mark in the results, and the forms that they have there. */
    stems: new Set(worded.flatMap(({ stems, stem }) => [...stems, ...(stem ? formsIn(results, stems, stem) : [])])),
  };
}

/** @type {(rows: {text: string}[], stems: string[], stem: (word: string) => string) => string[]} */
function formsIn(rows, stems, stem) {
  const wanted = new Set(stems);
  return rows.flatMap((row) => words(fold(row.text))).filter((word) => wanted.has(stem(word)));
}

/**
 * Raises the scores of a term by its words.
 * @param {Shards} shards
 * @param {Match} match
 * @param {boolean} needsOrder
 * @param {string} [doubted]
 * @returns {Promise<{corrections: Correction[], stems: string[], stem?: (word: string) => string}>}
 */
async function byWords(shards, { term, part, scores, isFound }, needsOrder, doubted) {
  const isOnlyKey = term.isKey && (isFound || part !== "required");
  if (isOnlyKey || (part === "ordering" && !needsOrder)) return { corrections: [], stems: [] };
  const { matchWords } = await import("./phrase.js");
  const isAsTyped = !isCorrectable(term) || isFound || part === "ordering";
  const matched = await matchWords(shards, { ...term, isQuoted: isAsTyped }, scores, doubted);
  return part === "excluded" ? { ...matched, stems: [] } : matched;
}

/**
 * @param {Shards} shards
 * @param {Map<string, string[]>} filters
 * @param {string} name
 * @param {number[]} named
 */
async function filter(shards, filters, name, named) {
  const probes = (filters.get(name) ?? []).map((value) => exact(name, value));
  const { scores } = await identifiers(shards, probes);
  if (name === "stream" && named.length > 0) {
    const { inStreams } = await import("./streams.js");
    for (const document of await inStreams(shards, filters, named)) scores[document] = NAMED;
  }
  return scores;
}

/**
 * @param {Shards} shards
 * @param {Probe[]} probes
 */
async function identifiers(shards, probes) {
  const isHash = probes.some((probe) => probe.prefix.startsWith("h:"));
  const [entries, places] = await Promise.all([
    shards.matching(shards.manifest.terms, probes),
    isHash ? import("./places.js").then((it) => it.placesOf(shards, probes)) : [],
  ]);
  const scores = new Float32Array(shards.manifest.documents);
  /** @type {(term: string, document: number) => void} */
  const raise = (term, document) => {
    scores[document] = Math.max(scores[document], term.endsWith("!") ? NAMED : MENTIONED);
  };
  for (const [term, encoded] of entries) for (const document of documents(encoded)) raise(term, document);
  for (const { term, document } of places) raise(term, document);
  return { scores, places, isFound: entries.length + places.length > 0 };
}

/**
 * The keys of the same tracker whose numbers start with that of an absent one.
 * @param {Shards} shards
 * @param {Term} term
 */
async function longerKeys(shards, term) {
  const [, start, tracker] = /^(n:\d{3,}) (\w+) $/.exec(term.probes[0].prefix) ?? [];
  const entries = start ? await shards.range(shards.manifest.terms, start) : [];
  const keys = entries.filter(([key]) => key.endsWith(` ${tracker} !`)).slice(0, MAX_SUGGESTIONS);
  return Promise.all(keys.map(([, encoded]) => shards.row(documents(encoded)[0])));
}
