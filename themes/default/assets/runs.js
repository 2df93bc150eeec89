// Looks up the answers that src/answer/ worked out for every release.

/** @import { Release } from "./lineage.js" */
/**
 * @template T
 * @typedef {Record<string, T>} Runs Each value under the version from which it holds, and the first under `""`.
 */

/** @type {<T>(runs: Runs<T>, release: Release) => T} */
export function valueAt(runs, { version, places }) {
  /** @param {string} start */
  const placeOf = (start) => places.get(start) ?? -1;
  let nearest = "";
  for (const start of Object.keys(runs)) {
    if (placeOf(start) > placeOf(nearest) && placeOf(start) <= placeOf(version)) nearest = start;
  }
  return runs[nearest];
}
