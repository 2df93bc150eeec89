// Looks up the advisories that a move fixes or opens, in what src/site/data/advisories.rs writes.

import { shippedVersions } from "./bundled.js";
import { byRelease, lineOf } from "./lineage.js";
import { valueAt } from "./runs.js";
import { say } from "./words.js";

/** @import { Advisory, Rules } from "./comparison.js" */
/** @import { Release } from "./lineage.js" */
/** @import { Sources } from "./bundled.js" */
/** @import { Runs } from "./runs.js" */
/** @import { Change } from "./steps.js" */
/** @typedef {[label: string, url: string, title: string, Runs<[exposure: number, words: string[], slots: number[]]>]} Trail */

/**
 * @param {{project: string, from: Release, route: Release[], added: Change[]}} move
 * @param {Sources} sources
 */
export async function shiftedAdvisories({ project, from, route, added }, sources) {
  /** @type {[Rules, Trail[]]} */
  const [rules, trails] = await Promise.all([
    sources.load("compare/_rules.json"),
    sources.load(`compare/${project}/_advisories.json`),
  ]);
  const to = route[route.length - 1];
  const news = Map.groupBy(
    added.filter((it) => it.isNews),
    (it) => it.release,
  );
  /** @type {Record<string, Advisory[]>} */
  const shifted = { fixed: [], opened: [] };
  for (const [label, url, title, exposures] of trails) {
    const [[start], [target]] = [valueAt(exposures, from), valueAt(exposures, to)];
    const [shift, doubt] = rules.shifts[start][target];
    if (!shift) continue;
    /** @param {Release} release */
    const at = (release) => valueAt(exposures, release)[0];
    /** @param {Release} stop */
    const differs = (stop) => at(stop) !== target && !(rules.hasTheFix[at(stop)] && rules.hasTheFix[target]);
    const stop = route[route.findLastIndex(differs) + 1];
    const release = lineOf(stop).find(({ parent }) => parent && at(parent) !== at(stop)) ?? stop;
    const change = news.get(release)?.find((it) => it.advisories.includes(label));
    const [, words, slots] = valueAt(exposures, release);
    const versions = await shippedVersions(slots, project, release, sources);
    const through = versions.map((version, at) => words[at] + version).join("");
    const place = change?.url ?? `releases/${project}/${release.slug}/`;
    const marks = [through, doubt ?? ""].filter(Boolean);
    const where = shift === "opened" ? say("compare.opened_note", { version: release.version }) : release.version;
    shifted[shift].push({ label, url, title, release, where, place, marks, change });
  }
  return { advisories: shifted.fixed.sort(byRelease), opened: shifted.opened };
}
