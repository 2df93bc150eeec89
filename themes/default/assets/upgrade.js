// Looks up the release to move to, as src/cli/ask/upgrade.rs does.

import { absentPoint, isBefore, pointOfRelease } from "./versions.js";

/** @import { Lineage } from "./lineage.js" */
/** @import { Timeline } from "./verdicts.js" */
/** @import { Point } from "./versions.js" */
/** @typedef {{sure?: string, likely?: string}} Upgrade `likely` is there only where no release is sure to do. */

/**
 * The lowest final release above `start` that has every fix which any such release has.
 * @type {(timelines: Timeline[], start: Point, lineage: Lineage) => Upgrade}
 */
export function upgrade(timelines, start, lineage) {
  const finals = lineage.releases.filter((it) => it.isFinal).map(pointOfRelease);
  const declared = [...new Set(timelines.flatMap((it) => it.absentFixes))].flatMap(
    (it) => absentPoint(lineage, it) ?? [],
  );
  const targets = [...finals, ...declared].filter((it) => byOrder(it, start) > 0).sort(byOrder);
  /** @param {(string | undefined)[]} answers */
  const lowestWith = (answers) => {
    /** @type {(timeline: Timeline, point: Point) => boolean} */
    const hasFix = (timeline, point) => answers.includes(timeline.at(point)?.answer);
    const fixable = timelines.filter((timeline) => targets.some((it) => hasFix(timeline, it)));
    /** @param {Point} point */
    const hasAll = (point) => fixable.every((it) => hasFix(it, point));
    return hasAll(start) ? undefined : targets.find(hasAll)?.version;
  };
  const sure = lowestWith(["yes"]);
  return sure ? { sure } : { likely: lowestWith(["yes", "likely"]) };
}

/** @type {(a: Point, b: Point) => number} */
const byOrder = (a, b) =>
  a.place - b.place || Number(isBefore(b.numbers, a.numbers)) - Number(isBefore(a.numbers, b.numbers));
