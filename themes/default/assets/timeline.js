// Looks up the answers that src/answer/timeline.rs worked out for every release.

/** @import { Release } from "./lineage.js" */
/**
 * @template T
 * @typedef {Record<string, T>} Timeline The answer at each version where it turns, and at the outset under `""`.
 */

/**
 * A release and all that it follows from, newest first.
 * @param {Release} release
 */
export function lineOf(release) {
  const line = [release];
  for (let at = release.parent; at; at = at.parent) line.push(at);
  return line;
}

/**
 * Makes the function that reads any timeline at one release.
 * @param {Release} release
 * @returns {<T>(timeline: Timeline<T>) => T}
 */
export function lookingUpAt(release) {
  const distances = new Map(lineOf(release).map(({ version }, distance) => [version, distance]));
  /** @param {string} version */
  const distanceTo = (version) => distances.get(version) ?? Number.POSITIVE_INFINITY;
  return (timeline) => {
    let nearest = "";
    for (const version of Object.keys(timeline)) {
      if (distanceTo(version) < distanceTo(nearest)) nearest = version;
    }
    return timeline[nearest];
  };
}
