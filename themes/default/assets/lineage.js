// A project's releases and what each follows from, as src/archive/lineage.rs knows them.

import { fetchJson } from "./files.js";

/**
 * @typedef {object} Release
 * @property {string} version
 * @property {string} slug
 * @property {string} gap The predecessor that the archive lacks, if any.
 * @property {string} status Why it has not shipped, if it has not.
 * @property {Release} [parent]
 */
/** @typedef {[versions: string[], reverts: Presence[]]} Presence Where a change is listed, and the same for its reverts. */

/**
 * Oldest first.
 * @param {URL} root
 * @param {string} project
 */
export async function loadReleases(root, project) {
  /** @type {[version: string, back: number, gap: string, status: string, slug: string][]} */
  const rows = await fetchJson(new URL(`compare/${project}/index.json`, root), "no-cache");
  /** @type {Release[]} */
  const releases = rows.map(([version, , gap, status, slug]) => ({ version, gap, status, slug: slug || version }));
  for (const [at, [, back]] of rows.entries()) releases[at].parent = back === 0 ? undefined : releases[at - back];
  return releases;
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
  if (wanted === "latest") return releases.findLast((it) => !it.status && !/[a-z]/i.test(it.version.split("+")[0]));
  return (
    releases.find((it) => it.version.toLowerCase() === wanted) ??
    releases.find((it) => short(it.version) === short(wanted))
  );
}

/** A release with all that it follows from. */
export class Ancestry {
  /** @param {Release} release */
  constructor(release) {
    /** @type {Release[]} Newest first. */
    this.releases = [];
    for (let at = /** @type {Release | undefined} */ (release); at; at = at.parent) this.releases.push(at);
    this.versions = new Set(this.releases.map((it) => it.version));
  }

  /** @type {(change: Presence) => boolean} */
  contains = ([versions]) => versions.some((version) => this.versions.has(version));

  /** @type {(change: Presence) => boolean} */
  isInForce = (change) => this.contains(change) && !change[1].some(this.isInForce);

  /** @type {(family: Presence[]) => boolean} */
  hasInAnyForm = (family) => family.some(this.isInForce);
}
