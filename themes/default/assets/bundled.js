// Looks up the bundled versions through which an answer comes.

import { valueAt } from "./runs.js";

/** @import { Lineage, Release } from "./lineage.js" */
/** @import { Runs } from "./runs.js" */
/**
 * @typedef {object} Sources
 * @property {(path: string) => Promise<any>} load
 * @property {(project: string) => Promise<Lineage>} lineageOf
 */
/** @typedef {[upstream: string, Runs<[version: string, release: string | null] | null>]} Slot */

/**
 * The version in each slot, from the one that the release ships itself inwards.
 * @type {(slots: number[], project: string, release: Release | undefined, sources: Sources) => Promise<string[]>}
 */
export async function shippedVersions([place, ...inner], project, release, sources) {
  if (place === undefined || !release) return [];
  /** @type {Slot} */
  const [upstream, versions] = (await sources.load(`compare/${project}/_bundles.json`))[place];
  const [version = "", inArchive] = valueAt(versions, release) ?? [];
  const releases = inner.length > 0 ? (await sources.lineageOf(upstream)).releases : [];
  const shipped = releases.find((it) => it.version === inArchive);
  return [version, ...(await shippedVersions(inner, upstream, shipped, sources))];
}
