// A project's releases and what each follows from, as src/site/render/data.rs writes them.

import { fetchJson } from "./files.js";

/**
 * @typedef {object} Release
 * @property {string} version
 * @property {string} slug
 * @property {string} gap The predecessor that the archive lacks, if any.
 * @property {number} gapRank Orders the gaps of a project.
 * @property {boolean} isLatest
 * @property {string} status Why it has not shipped, if it has not.
 * @property {boolean} entersByGuess Whether it begins its stream, and its predecessor is a guess.
 * @property {boolean} isOnlyProse
 * @property {boolean} isRequiredStop
 * @property {boolean} isTagOnly
 * @property {string} buildOf The version that it is a build of, if any.
 * @property {string} stream
 * @property {Map<string, number>} places That of each version of its project, oldest first.
 * @property {Release} [parent]
 */

/**
 * Oldest first.
 * @param {URL} root
 * @param {string} project
 * @param {RequestCache} cache
 */
export async function loadReleases(root, project, cache = "no-cache") {
  /** @type {[version: string, back: number, gap: string, status: string, slug: string, latest: number, gapRank: number, flags: string, buildOf: string, stream: string][]} */
  const rows = await fetchJson(new URL(`compare/${project}/index.json`, root), cache);
  const places = new Map(rows.map(([version], at) => [version, at]));
  /** @type {Release[]} */
  const releases = rows.map(([version, , gap, status, slug, latest, gapRank, flags, buildOf, stream]) => ({
    version,
    stream,
    places,
    buildOf,
    gap,
    gapRank,
    status,
    slug: slug || version,
    isLatest: latest === 1,
    entersByGuess: flags.includes("g"),
    isOnlyProse: flags.includes("p"),
    isRequiredStop: flags.includes("r"),
    isTagOnly: flags.includes("t"),
  }));
  for (const [at, [, back]] of rows.entries()) releases[at].parent = back === 0 ? undefined : releases[at - back];
  return releases;
}

/**
 * Orders what releases of one project bring, oldest first.
 * @type {(a: {release: Release}, b: {release: Release}) => number}
 */
export const byRelease = ({ release: a }, { release: b }) =>
  (a.places.get(a.version) ?? 0) - (b.places.get(b.version) ?? 0);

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
 * The release of a version as people type it: with a `v`, in any case, `rc1` for `-rc.1`, or `2.4` for `2.4.0`.
 * @param {Release[]} releases
 * @param {string} typed
 */
export function findRelease(releases, typed) {
  const wanted = typed
    .trim()
    .toLowerCase()
    .replace(/^v(?=\d)/, "");
  /** @param {string} version */
  const short = (version) =>
    version
      .toLowerCase()
      .replace(/[-._]?([a-z]+)[-._]?/g, "$1")
      .replace(/^([\d.]*?)(\.0)*(?![\d.])/, "$1");
  if (wanted === "latest") return releases.find((it) => it.isLatest);
  return (
    releases.find((it) => it.version.toLowerCase() === wanted) ??
    releases.find((it) => short(it.version) === short(wanted))
  );
}
