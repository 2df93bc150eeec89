// Asks the index that is published now, however long the tab has been open.

import { root } from "./dom.js";
import { search } from "./engine.js";
import { Shards } from "./shards.js";

/** For this long a manifest is trusted with a full answer. For any other it is always checked. */
const FRESH_MS = 30_000;

/** @type {Shards | undefined} */
let shards;
/** @type {Promise<Shards> | undefined} */
let opening;
let checkedAt = 0;

/**
 * The files that were fetched are kept where the manifest is the same.
 * @param {boolean} passesCache
 */
async function open(passesCache) {
  try {
    const latest = await Shards.open(root, passesCache);
    if (!shards || passesCache || JSON.stringify(latest.manifest) !== JSON.stringify(shards.manifest)) shards = latest;
    checkedAt = Date.now();
    return shards;
  } finally {
    opening = undefined;
  }
}

export function currentIndex(passesCache = false) {
  if (!opening || passesCache) opening = open(passesCache);
  return opening;
}

/**
 * @param {string} query
 * @param {number} limit
 * @param {boolean} passesCache
 */
export async function ask(query, limit, passesCache) {
  const known = shards;
  if (!known || passesCache || Date.now() - checkedAt > FRESH_MS) {
    return search(await currentIndex(passesCache), query, limit);
  }
  // A file that has gone may mean a new deployment too. A host that hangs would only hang again.
  const answer = await search(known, query, limit).catch((error) => {
    if (error.name === "AbortError") throw error;
  });
  if (answer?.total && answer.isWhole && answer.absent.length + answer.corrections.length === 0) return answer;
  const current = await currentIndex();
  return current === known && answer ? answer : search(current, query, limit);
}
