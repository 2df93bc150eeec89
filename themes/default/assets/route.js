// Names the bundled versions through which an answer comes, as src/answer/route.rs does.

import { valueAt } from "./runs.js";

/** @import { Release } from "./lineage.js" */
/** @import { Runs } from "./runs.js" */
/**
 * @typedef {object} Sources
 * @property {(path: string) => Promise<any>} load
 * @property {(project: string) => Promise<Release[]>} releasesOf
 */
/** @typedef {[words: string[], slots: number[]]} AlongRoute The version in each slot follows the words of its place. */
/** @typedef {[upstream: string, Runs<[version: string, release: string | null] | null>]} Slot */

/** @type {(route: AlongRoute, project: string, release: Release | undefined, sources: Sources) => Promise<string>} */
export async function inWords([[opening = "", ...words], [place, ...inner]], project, release, sources) {
  if (place === undefined || !release) return opening;
  /** @type {Slot} */
  const [upstream, versions] = (await sources.load(`compare/${project}/_bundles.json`))[place];
  const [version, inArchive] = valueAt(versions, release) ?? [];
  const releases = inner.length > 0 ? await sources.releasesOf(upstream) : [];
  const shipped = releases.find((it) => it.version === inArchive);
  return opening + version + (await inWords([words, inner], upstream, shipped, sources));
}
