// Looks up the answers that src/answer/ worked out for every release.

/** @import { Release } from "./lineage.js" */
/**
 * @template T
 * @typedef {[start: string, value: T][]} Runs Each value after the version from which it holds, and the first after `""`.
 */

/** @type {<T>(runs: Runs<T>, release: Release) => T} */
export function valueAt(runs, { place, places }) {
  return (runs.findLast(([start]) => (places.get(start) ?? Infinity) <= place) ?? runs[0])[1];
}
