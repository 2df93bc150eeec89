// For themes with scripts of format version 1, which import this from lineage.js. The build appends it there.

/** @import { Release } from "../assets/lineage.js" */
/** @typedef {[versions: string[], reverts: Presence[]]} Presence Where a change is listed, and the same for its reverts. */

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
