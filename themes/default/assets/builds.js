// Finds a release by the version that it is a build of, as 1.28.3+r1 is of 1.28.3.

import { findRelease } from "./lineage.js";

/** @import { Release } from "./lineage.js" */

/**
 * That release, or else the only build of that version.
 * @param {Release[]} releases
 * @param {string} typed
 */
export function releaseOrOnlyBuild(releases, typed) {
  const builds = buildsOf(releases, typed);
  return findRelease(releases, typed) ?? (builds.length === 1 ? builds[0] : undefined);
}

/**
 * A sentence that lists the builds, where there are several.
 * @param {Release[]} releases
 * @param {string} typed
 */
export function severalBuilds(releases, typed) {
  const names = buildsOf(releases, typed).map((it) => it.version);
  return names.length > 1 ? `${typed} has several builds: ${new Intl.ListFormat("en-GB").format(names)}.` : undefined;
}

/** @type {(releases: Release[], typed: string) => Release[]} */
function buildsOf(releases, typed) {
  return releases.filter((it) => it.buildOf && findRelease([{ ...it, version: it.buildOf }], typed));
}
