// Answers a query from the static index, step for step as src/site/search/answer.rs does. Most queries are a key
// alone, so the code for anything else is loaded when it is needed.

import { identifiers, matchIdentifiers } from "./keys.js";
import { parse } from "./query.js";
import { isAbsent, leads, markAskedFor, ofKeys, rank, weighAsWord } from "./ranking.js";
import { documents } from "./shards.js";
import { isCorrectable, isVersion } from "./term.js";

/** @import { Matcher, Spelling } from "./matching.js" */
/** @import { Query } from "./query.js" */
/** @import { Match } from "./ranking.js" */
/** @import { Shards } from "./shards.js" */
/** @import { Term } from "./term.js" */
/** @typedef {Awaited<ReturnType<typeof search>>} Answer */
/** @typedef {{version: Match, projects: string[]}} Question Does that version have the issues among the results? */

/** So few results of a key are all in view, and the words around the key need not order them. */
const FEW = 10;
const MAX_SUGGESTIONS = 5;

/**
 * @param {Shards} shards
 * @param {string} text
 * @param {number} limit
 */
export async function search(shards, text, limit) {
  const query = await parse(text, shards.manifest);
  const answer = await run(shards, query, limit, query.isPaste ? undefined : {});
  const correctable = query.isPaste ? [] : query.terms.filter(isCorrectable);
  if (answer.isWhole || answer.corrections.length + answer.absent.length > 0 || correctable.length === 0) return answer;
  const doubted = await (await import("./spelling.js")).rarestWord(shards, correctable);
  const second = doubted ? await run(shards, query, limit, { doubted }) : answer;
  return second.isWhole ? second : answer;
}

/**
 * @param {Shards} shards
 * @param {Query} query
 * @param {number} limit
 * @param {Spelling} spelling
 */
async function run(shards, query, limit, spelling) {
  const { terms, filters } = query;
  const { matches, matcher } = await matchTerms(shards, terms, spelling);
  const keys = matches.filter((it) => it.isAskedFor);
  const [{ allowed, corrections }, { scores: bonus }] = await Promise.all([
    filters.size > 0
      ? import("./filters.js").then((it) => it.matchFilters(shards, filters, ofKeys(keys).named))
      : { allowed: [], corrections: [] },
    identifiers(shards, keys.length === 0 && matcher ? [matcher.asComponent(matches)] : []),
  ]);
  const byRarity = query.isPaste || Boolean(matcher?.hasCode(matches));
  const ranked = rank(matches, allowed, bonus, byRarity);
  const unfiltered = filters.size > 0 ? rank(matches, [], bonus, byRarity) : ranked;

  /** @param {(match: Match) => unknown} isChosen */
  const typed = (isChosen) => matches.filter(isChosen).map((it) => it.term.typed);
  const results = await Promise.all(
    ranked.bestFirst.slice(0, limit).map(async (at) => {
      const lacks = typed((it) => keys.length === 0 && !it.isExcluded && !it.scores[at]);
      const row = { ...(await shards.row(at)), lacks };
      // A release that was found by the hash of an image stands for that image.
      const place = matches.flatMap((it) => it.places).find((it) => it.document === at);
      return place ? { ...row, kind: "image", text: place.text, url: `${row.page}#${place.anchor}` } : row;
    }),
  );
  const total = ranked.bestFirst.length;
  const absent = matches.filter(isAbsent);
  const hasOtherWords = matches.some((it) => !it.isAskedFor && !it.isExcluded);
  const asked = question(query, matches, shards.manifest.projects);
  const kinds = filters.get("is") ?? [];
  return {
    total,
    results,
    absent: absent.map((it) => it.term.typed),
    suggestions: total === 0 && absent.length === 1 ? await longerKeys(shards, absent[0].term) : [],
    corrections: [...(query.isPaste ? [] : matches.flatMap((it) => it.corrections)), ...corrections],
    foundBy: typed((it) => hasOtherWords && it.isAskedFor && it.isFound),
    leftOut: results[0]?.lacks ?? [],
    excluded: typed((it) => it.isExcluded).map((it) => it.replace(/^-+/, "")),
    filteredOut: unfiltered.bestFirst.filter((at) => allowed.some((scores) => !scores[at])).length,
    unknownFilters: kinds.filter((it) => !shards.manifest.categories.includes(it)).map((it) => `is:${it}`),
    replies: asked ? await (await import("./question.js")).replies(results, asked) : [],
    keyCount: query.terms.filter((it) => it.isKey).length,
    hasFilters: filters.size > 0,
    isWhole: ranked.isWhole || unfiltered.isWhole,
    /** The words of each result's text that the query has. */
    marks: results.map((row) => matcher?.marksIn(row.text) ?? []),
  };
}

/**
 * Beside a key that the archive has, words are only read if they are needed to order its results.
 * @type {(shards: Shards, terms: Term[], spelling: Spelling) => Promise<{matches: Match[], matcher?: Matcher}>}
 */
async function matchTerms(shards, terms, spelling) {
  const byIdentifier = await Promise.all(terms.map((term) => matchIdentifiers(shards, term)));
  const hasLead = byIdentifier.some(leads);
  const { named, count } = ofKeys(byIdentifier.filter(leads));
  const needsWords = !hasLead || named.length > 1 || count > FEW;
  const toRead = byIdentifier.filter((it) => {
    const hasWords = it.term.text || (it.term.instead && !it.isFound);
    return hasWords && (needsWords || leads(it) || it.isExcluded || it.term.isRequired);
  });
  const matcher = toRead.length > 0 ? new (await import("./matching.js")).Matcher(shards) : undefined;
  /** @param {Match} it */
  const read = async (it) => (matcher && toRead.includes(it) ? matcher.read(it, hasLead ? undefined : spelling) : it);
  const matches = (await Promise.all(byIdentifier.map(read))).flat();
  markAskedFor(matches);
  for (const it of matches) if (it.isFound && !it.isAskedFor) weighAsWord(it);
  return { matches, matcher };
}

/** @type {(query: Query, matches: Match[], projects: string[]) => Question | undefined} */
function question({ terms, filters, isQuestion }, matches, projects) {
  const versions = matches.filter((it) => isVersion(it.term) && !it.isExcluded && (it.isFound || isQuestion));
  if (versions.length !== 1 || !matches.some(leads)) return undefined;
  const named = terms.map((it) => it.typed.toLowerCase()).filter((it) => isQuestion && projects.includes(it));
  return { version: versions[0], projects: [...(filters.get("project") ?? []), ...named] };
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
