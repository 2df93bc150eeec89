// Answers a query from the static index, with the answers that src/search/answer.rs gets from tantivy.

import { matchWords } from "./phrase.js";
import { exact, parse } from "./query.js";
import { documents } from "./shards.js";
import { rarestWord } from "./spelling.js";

/** @import { Probe, Term } from "./query.js" */
/** @import { Shards } from "./shards.js" */
/** @typedef {Awaited<ReturnType<typeof search>>} Answer */

const NAMED = 1000;
const MENTIONED = 100;
const MAX_SUGGESTIONS = 5;

/**
 * @param {Shards} shards
 * @param {string} text
 * @param {number} limit
 */
export async function search(shards, text, limit) {
  const query = parse(text, shards.manifest);
  const answer = await run(shards, query, limit);
  const doubted = answer.total === 0 && answer.corrections.length === 0 && (await rarestWord(shards, query.terms));
  const second = doubted ? await run(shards, query, limit, doubted) : answer;
  return second.total > 0 ? second : answer;
}

/**
 * @param {Shards} shards
 * @param {ReturnType<typeof parse>} query
 * @param {number} limit
 * @param {string} [doubted]
 */
async function run(shards, { terms, filters }, limit, doubted) {
  const wanted = terms.filter((term) => !term.isExcluded);
  const isList = wanted.every((term) => term.probes.length > 0);
  const name = exact("c", wanted.flatMap((term) => term.words).join("-"));
  /** @type {(filter: [string, string[]]) => Probe[]} */
  const probesOf = ([kind, values]) => values.map((value) => exact(kind, value));
  const [matches, allowed, named] = await Promise.all([
    Promise.all(terms.map((term) => match(shards, term, isList, doubted))),
    Promise.all([...filters].map((filter) => identifiers(shards, probesOf(filter)))),
    identifiers(shards, isList ? [] : [name]),
  ]);

  /** @param {string} role */
  const scoresOf = (role) => matches.filter((it) => it.role === role).map((it) => it.scores);
  const [required, keys, excluded] = ["required", "key", "excluded"].map(scoresOf);
  // Of several pasted keys, any one will do.
  if (keys.length > 0) required.push(keys.reduce((sum, scores) => sum.map((score, at) => score + scores[at])));
  const found = rank(
    required,
    allowed.map((it) => it.scores),
    excluded,
    named.scores,
  );
  const best = Array.from(found.subarray(Math.max(0, found.length - limit)), (it) => it % 2 ** 28).reverse();
  const absent = matches.filter((it) => it.isAbsent).map((it) => it.term);
  return {
    total: found.length,
    results: await Promise.all(best.map((document) => shards.row(document))),
    absent: absent.map((term) => term.typed),
    suggestions: found.length === 0 && absent.length === 1 ? await longerKeys(shards, absent[0]) : [],
    corrections: matches.flatMap((it) => it.corrections),
    /** The stems to mark in the results. */
    stems: new Set(matches.filter((it) => it.role !== "excluded").flatMap((it) => it.stems)),
  };
}

/**
 * A score for every document, which is 0 where the term does not match.
 * @param {Shards} shards
 * @param {Term} term
 * @param {boolean} isList Whether the query is only identifiers.
 * @param {string} [doubted]
 */
async function match(shards, term, isList, doubted) {
  const { scores, isFound } = await identifiers(shards, term.probes);
  const isOnlyKey = term.isKey && (isList || isFound || term.isExcluded);
  const words = isOnlyKey ? { corrections: [], stems: term.words } : await matchWords(shards, term, scores, doubted);
  const role = term.isExcluded ? "excluded" : isOnlyKey || isList ? "key" : "required";
  return { term, role, scores, isAbsent: role === "key" && isOnlyKey && !isFound, ...words };
}

/**
 * @param {Shards} shards
 * @param {Probe[]} probes
 */
async function identifiers(shards, probes) {
  const ranges = await Promise.all(probes.map((probe) => shards.range(shards.manifest.terms, probe.prefix)));
  const entries = ranges.flatMap((range, at) =>
    range.filter(([key]) => key.replace(/!$/, "").endsWith(probes[at].suffix)),
  );
  const scores = new Float32Array(shards.manifest.documents);
  for (const [key, encoded] of entries) {
    const score = key.endsWith("!") ? NAMED : MENTIONED;
    for (const document of documents(encoded)) scores[document] = Math.max(scores[document], score);
  }
  return { scores, isFound: entries.length > 0 };
}

/**
 * The matches, worst first. Each is one number, its rounded score above its document, so they sort natively.
 * @param {Float32Array[]} required
 * @param {Float32Array[]} allowed
 * @param {Float32Array[]} excluded
 * @param {Float32Array} bonus
 */
function rank(required, allowed, excluded, bonus) {
  const [first, ...others] = [...required, ...allowed];
  const found = [];
  for (let at = 0; first && at < first.length; at++) {
    if (first[at] === 0 || !isIn(others, excluded, at)) continue;
    let score = 0;
    for (const scores of required) score = Math.fround(score + scores[at]);
    found.push(Math.round(Math.fround(Math.fround(score + bonus[at]) * 1000)) * 2 ** 28 + at);
  }
  return Float64Array.from(found).sort();
}

/** @type {(all: Float32Array[], none: Float32Array[], at: number) => boolean} */
const isIn = (all, none, at) => all.every((scores) => scores[at] > 0) && none.every((scores) => scores[at] === 0);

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
