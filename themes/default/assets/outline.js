// The headings of a report, as src/site/words/groups.rs has them: by category, and by component within it.

import { byCodePoint } from "./files.js";
import { say } from "./words.js";

/** @import { Change } from "./steps.js" */
/**
 * @typedef {object} Group
 * @property {string} title Empty where the changes need no heading.
 * @property {boolean} isFolded
 * @property {Change[]} changes Those of its inner groups too.
 * @property {Group[]} inner
 */

/**
 * @param {Change[]} changes
 * @param {number} long A group with more changes than this may be folded.
 * @returns {Group[]}
 */
export function outline(changes, long = Number.POSITIVE_INFINITY) {
  const byCategory = [...Map.groupBy(changes, ({ filedUnder }) => filedUnder.rank)].sort(([a], [b]) => a - b);
  const hasSeveral = byCategory.length > 1;
  return byCategory.map(([, members]) => {
    const { name, title } = members[0].filedUnder;
    return {
      title: hasSeveral || name !== "other" ? title : "",
      isFolded: hasSeveral && members.length > long,
      changes: members,
      inner: byComponent(members, hasSeveral ? Number.POSITIVE_INFINITY : long),
    };
  });
}

/** @type {(changes: Change[], long: number) => Group[]} */
function byComponent(changes, long) {
  const byName = [...Map.groupBy(changes, (change) => change.components[0] ?? "")];
  byName.sort(([a], [b]) => Number(a === "") - Number(b === "") || byCodePoint(a, b));
  const hasSeveral = byName.length > 1;
  return byName.map(([name, members]) => ({
    title: name || (hasSeveral ? say("compare.general") : ""),
    isFolded: hasSeveral && members.length > long,
    changes: members,
    inner: [],
  }));
}
