// Looks for the first release of the target's stream that loses less, as src/answer/losses.rs does.

import { lineOf } from "./lineage.js";
import { valueAt } from "./runs.js";
import { readStep } from "./steps.js";

/** @import { Trail } from "./advisories.js" */
/** @import { Sources } from "./bundled.js" */
/** @import { Rules } from "./comparison.js" */
/** @import { Release } from "./lineage.js" */
/** @import { Runs } from "./runs.js" */

/**
 * `atRisk` are the presences of the changes that the move to the target may take away. A later release may take away
 * others, so the steps up to a candidate are read before it is believed.
 * @param {{project: string, from: Release, to: Release, atRisk: Runs<number>[]}} move
 * @param {Sources} sources
 * @returns {Promise<{withoutLoss?: Release, withLeastLoss?: Release}>}
 */
export async function betterTarget({ project, from, to, atRisk }, { load, lineageOf }) {
  /** @type {[Rules, Trail[]]} */
  const [rules, trails] = await Promise.all([load("compare/_rules.json"), load(`compare/${project}/_advisories.json`)]);
  const { releases } = await lineageOf(project);
  const ofTarget = new Set(lineOf(to));
  const lastShared = lineOf(from).find((it) => ofTarget.has(it));
  const later = releases.slice(to.place + 1).filter((it) => it.stream && it.stream === to.stream);
  const others = later.filter((it) => it.isFinal && (!lastShared || lineOf(it).includes(lastShared)));
  /** @type {(changes: Runs<number>[], release: Release) => number} */
  const countAmong = (changes, release) =>
    changes.filter((runs) => rules.outcomes[valueAt(runs, from)][valueAt(runs, release)][3]).length;
  /** @type {Runs<number>[]} */
  const undoneSince = [];
  let least = { release: to, losses: Infinity };
  for (const release of [to, ...others]) {
    const opened = trails.filter(([, , , runs]) => rules.shifts[valueAt(runs, from)[0]][valueAt(runs, release)[0]][2]);
    // An advisory weighs more than any number of changes.
    const losses = opened.length * (atRisk.length + 1) + countAmong(atRisk, release);
    if (losses < least.losses) least = { release, losses };
    if (losses > 0) continue;
    const unread = later.splice(0, later.indexOf(release) + 1);
    const steps = await Promise.all(unread.map((it) => readStep(project, it, load)));
    undoneSince.push(...steps.flatMap((step) => step.undone ?? []));
    if (countAmong(undoneSince, release) === 0) return { withoutLoss: release };
  }
  return least.release === to ? {} : { withLeastLoss: least.release };
}
