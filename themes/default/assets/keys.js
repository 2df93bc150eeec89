// Finds the documents of identifiers and of filters.

import { documents } from "./shards.js";

/** @import { Probe } from "./identifier.js" */
/** @import { Match } from "./ranking.js" */
/** @import { Shards } from "./shards.js" */
/** @import { Term } from "./term.js" */

export const NAMED = 2000;
export const MENTIONED = 200;

/**
 * @param {Shards} shards
 * @param {Probe[]} probes
 */
export async function identifiers(shards, probes) {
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

/** @type {(shards: Shards, term: Term) => Promise<Match>} */
export async function matchIdentifiers(shards, term) {
  return { term, isExcluded: term.isExcluded, corrections: [], ...(await identifiers(shards, term.probes)) };
}
