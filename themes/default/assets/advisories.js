// The advisories that a move fixes or opens by their ranges or by bundled versions, as in src/answer/advisories.rs.

import { lineOf } from "./timeline.js";

/** @import { Advisory, Rules } from "./comparison.js" */
/** @import { Release } from "./lineage.js" */
/** @import { Timeline } from "./timeline.js" */
/** @typedef {[label: string, url: string, title: string, Timeline<[exposure: number, through: string | null]>]} Trail */

/**
 * @param {Advisory[]} byChanges Those that the added changes claim to fix.
 * @param {{from: Release, to: Release, releases: Release[], project: string}} move
 * @param {Trail[]} trails
 * @param {Rules} rules
 */
export function shiftedAdvisories(byChanges, { from, to, releases, project }, trails, rules) {
  let fixed = byChanges;
  /** @type {Advisory[]} */
  const opened = [];
  const lines = [from, to].map(lineOf);
  for (const [label, url, title, exposures] of trails) {
    const turns = lines.map((line) => line.find((it) => Object.hasOwn(exposures, it.version)));
    const [[start], [target, through]] = turns.map((turn) => exposures[turn?.version ?? ""]);
    const { shift, doubt, denies_a_fix } = rules.shifts[start][target];
    const release = turns[1] ?? to;
    const marks = [through, doubt].flatMap((mark) => mark ?? []);
    const advisory = { label, url, title, release, place: `releases/${project}/${release.slug}/`, marks };
    if (denies_a_fix) fixed = fixed.filter((it) => it.label !== label);
    if (shift === "fixed" && fixed.every((it) => it.label !== label)) fixed = [...fixed, advisory];
    if (shift === "opened") opened.push(advisory);
  }
  return { advisories: fixed.toSorted((a, b) => releases.indexOf(a.release) - releases.indexOf(b.release)), opened };
}
