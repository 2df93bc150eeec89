// A project's releases and what each follows from, as src/site/data/lineage.rs writes them.

import { fetchJson } from "./files.js";

/**
 * @typedef {object} Release
 * @property {string} version
 * @property {string} slug
 * @property {string} gap The predecessor that the archive lacks, if any.
 * @property {number} gapRank Orders the gaps of a project.
 * @property {boolean} isLatest
 * @property {boolean} isFinal Whether it has shipped, and is no pre-release.
 * @property {string} status Why it has not shipped, if it has not.
 * @property {boolean} entersByGuess Whether it begins its stream, and its predecessor is a guess.
 * @property {boolean} isOnlyProse
 * @property {boolean} isRequiredStop
 * @property {boolean} isTagOnly
 * @property {string} buildOf The version that it is a build of, if any.
 * @property {string} stream
 * @property {number} place Among the releases of its project, oldest first.
 * @property {Map<string, number>} places That of each version of its project.
 * @property {Release} [parent]
 */
/** @typedef {{ignored: string[], openings: Record<string, string[]>}} Spellings */
/** @typedef {[entrance: number, firstTarget: number, endOfTargets: number, at: number]} Stop Each is a release's place. */
/** @typedef {{names: [name: string, title: string], releases: Release[], spellings: Spellings, stops?: Stop[], hasRegressions?: boolean}} Lineage Oldest first. */
/** @typedef {[flags: string, status: string, slug: string, buildOf: string, gap: string, gapRank: number]} Rare */
/** @typedef {[version: string, back: number, Rare?]} Packed */

/** @type {Rare} */
const USUAL = ["", "", "", "", "", 0];

/** @type {(root: URL, project: string, cache?: RequestCache) => Promise<Lineage>} */
export async function loadLineage(root, project, cache = "no-cache") {
  /** @type {{names: Lineage["names"], streams: [name: string, count: number][], releases: Packed[], spellings: Spellings}} */
  const { streams, releases: rows, ...rest } = await fetchJson(new URL(`compare/${project}/index.json`, root), cache);
  const places = new Map(rows.map(([version], place) => [version, place]));
  const streamNames = streams.flatMap(([name, count]) => Array(count).fill(name));
  /** @type {Release[]} */
  const releases = rows.map(([version, , [flags, status, slug, buildOf, gap, gapRank] = USUAL], place) => ({
    version,
    stream: streamNames[place] ?? "",
    place,
    places,
    buildOf,
    gap,
    gapRank,
    status,
    slug: slug || version,
    entersByGuess: flags.includes("g"),
    isLatest: flags.includes("l"),
    isFinal: !status && !flags.includes("c"),
    isOnlyProse: flags.includes("p"),
    isRequiredStop: flags.includes("r"),
    isTagOnly: flags.includes("t"),
  }));
  for (const [at, [, back]] of rows.entries()) releases[at].parent = back === 0 ? undefined : releases[at - back];
  return { releases, ...rest };
}

/**
 * Orders what releases of one project bring, oldest first.
 * @type {(a: {release: Release}, b: {release: Release}) => number}
 */
export const byRelease = (a, b) => a.release.place - b.release.place;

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
 * The releases to stop at, ending with the target.
 * @type {(lineage: Lineage, from: Release, to: Release) => Release[]}
 */
export function routeOf({ releases, stops = [] }, from, to) {
  const onTheWay = stops.filter(
    ([entrance, first, end]) => from.place < entrance && first <= to.place && to.place < end,
  );
  const places = new Set(onTheWay.map(([, , , at]) => at));
  return [...releases.slice(from.place + 1, to.place).filter((it) => places.has(it.place)), to];
}
